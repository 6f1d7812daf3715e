"""Which sentences are English prose. The rest would cost parsing time and add junk pairs."""

import re
from collections.abc import Sequence
from functools import lru_cache

from subevent import wordnet
from subevent.ingest.readers import limits
from subevent.phrase import PERSONAL_PRONOUNS, PREPOSITIONS

TOO_LONG = "too long"
NOT_ENGLISH = "not English"
TABLE = "flattened table"
UNPUNCTUATED = "unpunctuated"
CODE = "block of code"

# Frequent in English and words of no other major language, unlike "in", "a", "was", "to" and "of".
_MARKS = "the and that with from this were they their which who his she been would said during after".split()
_ENGLISH_MARK = re.compile(f" (?:{'|'.join(_MARKS)}) ")
_NOT_IN_WORDNET = frozenset(_MARKS).union(
    PREPOSITIONS,
    PERSONAL_PRONOUNS,
    "its your our these those than what when where how whom whose could should shall cannot because whether".split(),
    "something anything everything someone anyone everyone others itself else unless although nor among".split(),
)
_WORD = re.compile(r"[^\W\d_]+(?:'t)?")
_NUMBER = re.compile(r"(?<!\S)[-+($£€]?\d[\d.,:/%)-]*(?<![,])(?!\S)")
_NUMBER_RUN = re.compile(r"\d%? (?:[-+$]?\d[\d.,]*(?<=\d)%? ){3}")
_PAUSE = re.compile(r"[,;:.!?] ")
_LONGEST_CLAUSE = 75
_UNKNOWN_SHARE = 0.5
_LONGEST_LABEL = 14
_SHORTEST_SENTENCE = 4
_FUNCTION_WORDS = _NOT_IN_WORDNET.union("a an is was are be had has have not but or so then there".split())
_FUNCTION_SHARE = 0.1


def is_prose(text: str) -> bool:
    """Whether a cell or paragraph looks like a sentence or more, and not like a label, a name or a heading."""
    words = text[:500].lower().split()
    if is_finished(text):
        return len(words) >= _SHORTEST_SENTENCE
    return len(words) > _LONGEST_LABEL and not _FUNCTION_WORDS.isdisjoint(words) and " " in text[:500]


def is_clause(text: str) -> bool:
    """Whether a text is prose, or a few words with some grammar and no stop, as in "Fell from ladder during repair"."""
    return is_prose(text) or (len(text[:500].split()) >= _SHORTEST_SENTENCE and has_function_word(text))


def has_function_word(text: str) -> bool:
    return not _FUNCTION_WORDS.isdisjoint(text[:500].lower().split())


def is_finished(text: str) -> bool:
    """Whether a text ends as a sentence does."""
    return text.rstrip(" \t\r\n\"'”’)]").endswith((".", "!", "?", "…"))


def drop_reasons(sentences: Sequence[str], written: Sequence[str]) -> list[str | None]:
    """Return, for each normalised sentence of a document, why it is not English prose, or None if it is.

    `written` has the same sentences with their tabs and spacing. In a mostly foreign document, a sentence that is too
    short to judge is taken to be foreign as well.
    """
    reasons = list(map(_reason, sentences, written))
    if 2 * reasons.count(NOT_ENGLISH) > len(reasons):
        return [
            reason or (None if _is_plainly_english(sentence) else NOT_ENGLISH)
            for sentence, reason in zip(sentences, reasons, strict=True)
        ]
    return reasons


def _reason(sentence: str, written: str) -> str | None:
    finished = sentence.rstrip("\"')]")[-1:] in ".!?"
    too_long = len(sentence) > limits.SENTENCE_CHARACTERS
    if (not finished or len(sentence) > limits.SENTENCE_CHARACTERS // 2) and _runs_on(sentence):
        if _mostly_numbers(sentence):
            return TABLE
        if too_long or not _has_grammar(sentence):
            return UNPUNCTUATED
    if too_long:
        return TOO_LONG
    if sentence.count("|") > 1 or _NUMBER_RUN.search(sentence):
        return TABLE
    marked = _ENGLISH_MARK.search(sentence)
    if marked and finished:
        return None
    if (not finished and _has_columns(written)) or _mostly_numbers(sentence):
        return TABLE
    return NOT_ENGLISH if not marked and _is_foreign(sentence) else None


def _runs_on(sentence: str) -> bool:
    """Whether there are far more words between pauses than writing has. Text without sentence case needs fewer."""
    uncased = sentence[:1].islower() or sentence.isupper()
    longest = _LONGEST_CLAUSE // 3 if uncased else _LONGEST_CLAUSE
    return sentence.count(" ") >= longest * (1 + len(_PAUSE.findall(sentence)))


def _has_grammar(sentence: str) -> bool:
    """Whether a run of words has the articles and prepositions of English, which a list of keywords lacks."""
    words = sentence.lower().split()
    return sum(word in _FUNCTION_WORDS for word in words) >= _FUNCTION_SHARE * len(words)


def _has_columns(written: str) -> bool:
    return len(re.findall(r"\S(?: *\t| {3})", written)) > 1


def _mostly_numbers(sentence: str) -> bool:
    words = sentence.count(" ") + 1
    return words >= 8 and 3 * len(_NUMBER.findall(sentence)) > words


def _is_foreign(sentence: str) -> bool:
    """Whether a sentence is in another script or has mostly unknown words, names and very short ones aside."""
    words = _WORD.findall(sentence)
    if not sentence.isascii() and 2 * sum(len(word) for word in words if max(word) > "\u036f") > sum(map(len, words)):
        return True
    known = _known(words)
    return known.count(False) >= max(2, _UNKNOWN_SHARE * len(known))


def _is_plainly_english(sentence: str) -> bool:
    known = _known(_WORD.findall(sentence))
    return bool(_ENGLISH_MARK.search(sentence)) or (len(known) > 1 and all(known))


def _known(words: list[str]) -> list[bool]:
    return [is_english(word) for word in words if len(word) > 2 and word.islower()]


@lru_cache(maxsize=1 << 16)
def is_english(word: str) -> bool:
    """Whether a lower-case word, in any of its inflections, is in the dictionary."""
    return bool(
        word in _NOT_IN_WORDNET
        or word.endswith("n't")
        or wordnet.senses(wordnet.noun_lemma(word), "n")
        or wordnet.senses(wordnet.verb_lemma(word, inflected=True), "v")
        or any(wordnet.senses(form, "a") for form in (word, word.removesuffix("er"), word.removesuffix("est")))
        or wordnet.senses(word, "r")
    )
