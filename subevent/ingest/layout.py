"""Which line breaks mean something. Those of hard wrapping do not; those after headings and list items do."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

_LINE = re.compile(r"[^\r\n]+")
_LONE_BREAK = re.compile(r"\n(?<!\n\n)(?!\n)|\r")
_BULLET = re.compile(r"[•◦▪●#]|[-=*_]{3}")
_OPEN_END = re.compile(r"(?:,|\w-|\b(?:the|a|an|of|and|or|to|for|with|from|by|at|that|his|her|their))$")
_OPEN_END_IN_CAPITALS = re.compile(rf"{_OPEN_END.pattern}|(?:\b(?:not|never|no|was|were|during|in|on)|n't)$", re.I)
_STOP = re.compile(r"""[.!?:]["'”’)\]]*$""")
_WIDEST_WRAP = 200
_NARROWEST_WRAP = 30


def passage_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the stretches of text that no sentence crosses. They may still hold blank lines.

    A text counts as wrapped if many of its lines plainly run on. Its lines are then joined, except after one that
    had room for the next word. In any other text each line stands alone.
    """
    if not _LONE_BREAK.search(text):
        yield 0, len(text)
        return
    lines = [line for line in _LINE.finditer(text) if not line[0].isspace()]
    breaks = [
        (first[0].strip(), second[0].strip(), first.end())
        for first, second in pairwise(lines)
        if text[first.end() : second.start()] in ("\n", "\r\n", "\r")
    ]
    unfinished = [(first, second) for first, second, _ in breaks if not _STOP.search(first[-12:])]
    widths = [len(first) for first, second in unfinished if runs_on(first, second)]
    width = median(widths) if widths and 4 * len(widths) >= len(unfinished) else None
    if width is None and text.isupper():
        width = _steady_width([len(first) for first, _ in unfinished], text)
    start = 0
    for first, second, end in breaks:
        if not _joins(first, second, width):
            yield start, end
            start = end
    yield start, len(text)


def _steady_width(widths: list[int], text: str) -> float | None:
    """Return the width at which text in capitals is wrapped: it has stops, but its lines end alike without them."""
    if not widths or not _STOP.search(text.rstrip()[-12:]):
        return None
    width = median(widths)
    steady = sum(abs(each - width) <= 0.15 * width for each in widths) >= 0.75 * len(widths)
    return width if steady and width >= 2 * _NARROWEST_WRAP else None


def runs_on(first: str, second: str) -> bool:
    """Whether a line plainly goes on in the next, by how the one ends or the other starts."""
    if second[0].islower() or _OPEN_END.search(first[-12:]):
        return True
    in_capitals = len(first) >= _NARROWEST_WRAP and first.isupper() and second.isupper()
    return in_capitals and bool(_OPEN_END_IN_CAPITALS.search(first[-12:]))


def _joins(first: str, second: str, width: float | None) -> bool:
    if _BULLET.match(second) or (first.count("\t") > 1 and second.count("\t") > 1) or first.endswith("|"):
        return False
    if runs_on(first, second) and not _STOP.search(first[-12:]):
        return True
    if width is None:
        return first.endswith(("Mr.", "Mrs.", "Ms.", "Dr."))
    return 0.9 * width <= len(first) + 1 + len(second.split(maxsplit=1)[0]) and len(first) <= max(_WIDEST_WRAP, width)
