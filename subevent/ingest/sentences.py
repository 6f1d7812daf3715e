"""Splitting text into sentences by rule, which is far cheaper than parsing, and naming each by its text."""

import hashlib
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator

from subevent.ingest.layout import passage_spans

TITLES = frozenset(
    "mr mrs ms dr prof sen sens rep reps gov gen lt col maj sgt capt cpl pvt pfc cmdr adm brig rev hon pres supt "
    "det insp msgr fr spc sqn ldr cdr cllr amb atty asst const ofc lieut messrs mme mlle ssgt".split()
)
"""The short forms that stand before a person's name."""
_ABBREVIATIONS = TITLES | frozenset(
    "st mt vs v cf ca c approx dept univ ave blvd rd fig vol pp p ed eds al jan feb aug sep sept oct nov dec".split()
)
# These often end a sentence too, so they do when the next word is one that opens sentences.
_FINAL_ABBREVIATIONS = frozenset(
    "inc corp co ltd bros jr sr etc no nos mar apr jun jul calif fla ill mass mich minn pa va wash wis tenn ft "
    "lb lbs".split()
)
_OPENERS = frozenset(
    "the a an it he she they we i you this that these those there but and in on at as after before during "
    "however when while if his her their its some many for by with".split()
)
_SURE_OPENERS = frozenset("the it he she they we there however".split())  # where letter case tells nothing
_STOP = r"""([.!?…](?<![.!?…]{2})[.!?…]*+)["'”’)\]]*+"""
_NOTE = r"(?:(?:\[[\w ]{1,24}\])++|(?<=[a-z]{3}\.)\d{1,3}(?:[,–-]\d{1,3})*+)?"  # "war.[3]" and "war.12"
_LOST_SPACE = r"(?<=[a-z]{3}\.)(?=[A-Z][A-Za-z]*+,? )"  # "left.The"
_OPENING = r"""["'“‘`(\[]*+"""
_BOUNDARY = re.compile(rf"{_STOP}(?:{_NOTE}\s++|{_LOST_SPACE})(?={_OPENING}([^\W_a-zß-ÿ]\w*))")
_LOWER_CASE_BOUNDARY = re.compile(rf"{_STOP}{_NOTE}\s++(?={_OPENING}(\w+))")
_LAST_WORD_REVERSED = re.compile(r"[\w.]*")
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\r[ \t]*\r|\u2029")
_WRAPPED_HYPHEN = re.compile(r"-(?<=\w-)[\r\n]\s*+(?=\w)")
_LOOKALIKE = re.compile(r"[\x00-\x1f\x7f-\x9f\u00ad\u200b-\u2060\ufeff]")
_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛′", "'")
    | dict.fromkeys("“”„‟″", '"')
    | dict.fromkeys("\u2010\u2011", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")
    | dict.fromkeys([*map(chr, range(32)), *map(chr, range(127, 160))], " ")
)


def normalise(text: str) -> str:
    """One spelling for the same words: compatible Unicode forms, straight quotes and single spaces."""
    if not (text.isascii() and text.isprintable()):
        text = _LOOKALIKE.sub(lambda found: found[0].translate(_PLAIN), _WRAPPED_HYPHEN.sub("-", text))
        text = " ".join(unicodedata.normalize("NFKC", text).split())
    elif "  " in text:
        text = " ".join(text.split())
    return text.strip().replace("``", '"').replace("''", '"')


def written_offset(sentence: str, offset: int) -> int:
    """Return the place in a sentence of a character of its normalised form."""
    return bisect_right(range(len(sentence) + 1), offset, key=lambda cut: len(normalise(sentence[:cut]))) - 1


def sentence_id(normalised: str) -> str:
    return hashlib.blake2b(normalised.encode(errors="replace"), digest_size=8).hexdigest()


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Each sentence's character offsets, end exclusive. A blank line always ends one; a line break does not."""
    start = 0
    for gap in (*_PARAGRAPH_BREAK.finditer(text), None):
        end = gap.start() if gap else len(text)
        boundaries = _LOWER_CASE_BOUNDARY if text[start:end].islower() else _BOUNDARY
        for boundary in boundaries.finditer(text, start, end):
            if _ends_sentence(text, boundary):
                yield from _trimmed(text, start, boundary.end())
                start = boundary.end()
        yield from _trimmed(text, start, end)
        start = gap.end() if gap else end


def document_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the sentence spans of a user's document, where a heading or a list item ends with its line."""
    for offset, end in passage_spans(text):
        for start, stop in sentence_spans(text[offset:end]):
            yield offset + start, offset + stop


def split_sentences(text: str) -> list[str]:
    """The normalised sentences of a document."""
    return [sentence for start, end in document_spans(text) if (sentence := normalise(text[start:end]))]


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    piece = text[start:end]
    if piece.strip():
        yield end - len(piece.lstrip()), start + len(piece.rstrip())


def _ends_sentence(text: str, boundary: re.Match[str]) -> bool:
    if boundary[1] != ".":
        return not boundary[2].islower() or boundary[0].strip() in ("?", "!")
    stop = boundary.start()
    word = _LAST_WORD_REVERSED.match(text[max(0, stop - 12) : stop][::-1])[0][::-1].lower()  # type: ignore[index]
    initials = (len(word) == 1 and word.isalpha()) or ("." in word and word.replace(".", "").isalpha())
    if initials or word in _FINAL_ABBREVIATIONS:
        opens = boundary[2].lower() in _OPENERS and (boundary[2].istitle() or boundary[2].lower() in _SURE_OPENERS)
        return opens and not text.startswith(".", boundary.end(2))
    return word not in _ABBREVIATIONS
