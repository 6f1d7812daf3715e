"""Undoing what storage and typesetting did to a text: entities, wrong decodings, page breaks and broken words."""

import re
from collections import Counter

import ftfy

from subevent.ingest.readers.markup import without_markup
from subevent.ingest.readers.pages import without_page_breaks
from subevent.ingest.readers.prose import is_english
from subevent.ingest.sentences import normalise

# What is switched off here is done to each sentence by `normalise`.
_FIXES = ftfy.TextFixerConfig(
    unescape_html=True,
    fix_latin_ligatures=False,
    fix_character_width=False,
    uncurl_quotes=False,
    fix_line_breaks=False,
    remove_control_chars=False,
    normalization=None,
    explain=False,
)
_WRONGLY_DECODED = re.compile(r"[^\0-\x7f](?:[^\0-\x19\x1b->@-\x7f]|(?<=[\x80-\x9fÂÃÅÎÐÙĂВГ√\ud800-\udfff]))")
"""A character read in the wrong encoding becomes two or more, of which a space or a "?" may have replaced the last."""
_OTHER_BACKSLASH = re.compile(r"""\\(?![nrt'"]|u[0-9a-fA-F]{4}|x[0-9a-f]{2})""")
# A negation is lost with its apostrophe, which may be mistyped, replaced, doubled for SQL or half escaped.
_BROKEN_NEGATION = re.compile(r"(n)(?:[´`ʼ\ufffd?]|\ufffd{3}|\?{3}|''|['’] | ?&?#39;?)(?=t\b(?![-='’]))", re.IGNORECASE)
_HYPHEN_AT_LINE_END = re.compile(r"([-\u00ad\u2010])[ \t]*(\r\n|\r|\n)[ \t]*([^\W\d_]+(?:['’]t)?)")
_LAST_WORD = re.compile(r"(?<!\S)\S*?([^\W\d_]+)$")
_PREFIXES = frozenset("anti co de e ex in mid multi neo no non off on post pre pro re semi up x".split())
_LONGEST_WORD = 60
_LONGEST_LABEL = 500


def mend(text: str, dropped: Counter[str]) -> str:
    """Return a document's text as it was written. Clean text comes back unchanged."""
    if "\\" in text and not _OTHER_BACKSLASH.search(text):  # a string that was written as JSON twice
        text = ftfy.fixes.decode_escapes(text)
    text = _BROKEN_NEGATION.sub(r"\1'", mend_characters(text.replace("_x000D_", "")))  # Excel's carriage return
    return join_broken_words(without_page_breaks(without_markup(text, dropped)))


def mend_characters(text: str) -> str:
    """Return a text without HTML entities, terminal colour codes, and the traces of a wrong decoding."""
    return "\n".join(ftfy.fix_text(line, _FIXES) if _is_mendable(line) else line for line in text.split("\n"))


def _is_mendable(line: str) -> bool:
    """Whether ftfy may change a line. It is slow, and most lines with a curly quote or an accent need nothing."""
    return ("&" in line and ";" in line) or "\x1b" in line or bool(not line.isascii() and _WRONGLY_DECODED.search(line))


def label(text: str | None) -> str | None:
    """Return an id or a title on one line, and of a bounded length."""
    return normalise(text[:_LONGEST_LABEL]) or None if text else None


def join_broken_words(text: str) -> str:
    """Return a text with each word that was broken at a line's end put whole on the second line."""
    if "\n" not in text and "\r" not in text:
        return text
    pieces, position = [], 0
    spellings: set[str] = set()
    for found in _HYPHEN_AT_LINE_END.finditer(text):
        hyphen, line_end, second = found.groups()
        first = _LAST_WORD.search(text, max(0, found.start() - _LONGEST_WORD), found.start())
        if not first:
            continue
        spellings = spellings or set(re.findall(r"\b(?=(\w+(?:-\w+)?))", text.lower()))
        if hyphen == "\u00ad" or _is_one_word(first[1], second, spellings):
            start = max(position, first.start())
            before = text[position:start].rstrip(" ")
            on_new_line = bool(before) and before[-1] not in "\r\n"
            pieces += [before, line_end if on_new_line else "", text[start : found.start()]]
            position = found.start(3)
    return "".join([*pieces, text[position:]])


def _is_one_word(first: str, second: str, spellings: set[str]) -> bool:
    """Whether two parts are those of one word ("pro", "test"), and not of a compound ("long", "term").

    How the same text spells them elsewhere counts first, and then the dictionary.
    """
    if not (second.islower() or (first + second).isupper()):
        return False
    first, second = first.lower(), second.lower().replace("’", "'")
    if f"{first}-{second}" in spellings:
        return False
    if first + second in spellings or is_english(first + second):
        return True
    starts_compound = first in _PREFIXES or (len(first) > 2 and is_english(first))
    return not (starts_compound and len(second) > 1 and is_english(second))
