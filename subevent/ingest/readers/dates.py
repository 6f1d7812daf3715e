"""Dates in ISO form, where they have only one reading."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache

_MONTHS = ["january", "february", "march", "april", "may", "june", "july", "august", "september", "october"]
_MONTHS += ["november", "december"]
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})\.?"
_WORDED = [re.compile(rf"\b{a}[ -]+{b}[, -]+(?P<year>\d{{4}})\b") for a, b in ((_DAY, _MONTH), (_MONTH, _DAY))]
_UNIX_TIME = re.compile(r"(1\d{9}|[1-9]\d{8}(?=\d{3}$))(\d{3}|\.\d+)?")
_TIME_BEFORE_YEAR = re.compile(r" \d\d:\d\d:\d\d(?: [-+]\d{4}| [a-z]{3,4})?(?= \d{4}$)")
_LONGEST = 100


@lru_cache(maxsize=1 << 12)
def iso_date(text: str) -> str:
    """Return `YYYY-MM-DD`, or the text as written if it is no date or has two readings, as `01/02/2024` has."""
    text = text.strip()[:_LONGEST]
    if seconds := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(seconds[1]), UTC).date().isoformat()
    days = set()
    for reading in _readings(_TIME_BEFORE_YEAR.sub("", text.lower())):
        with suppress(ValueError):
            days.add(date(*map(int, reading)))
    return days.pop().isoformat() if len(days) == 1 else text


def is_date(line: str) -> bool:
    """Whether a line of a heading is a date, perhaps with its weekday and time, and little else."""
    return len(line) <= 60 and not line.endswith(".") and bool(_readings(line.lower()))


def _readings(text: str) -> list[tuple[str | int, ...]]:
    """Return each possible reading as year, month and day."""
    if parts := _YEAR_FIRST.match(text):
        return [tuple(filter(None, parts.groups()))]
    if parts := _YEAR_LAST.match(text):
        return [(parts[3], parts[2], parts[1]), (parts[3], parts[1], parts[2])]
    return [
        (parts["year"], number, parts["day"])
        for form in _WORDED
        if (parts := form.search(text))
        for number, month in enumerate(_MONTHS, 1)
        if month.startswith(parts["month"])
    ]
