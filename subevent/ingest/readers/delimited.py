"""CSV and TSV as people save them: any usual separator, with title rows above the header."""

import csv
import io
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from statistics import median_high
from typing import Any

from subevent.ingest.readers import limits
from subevent.ingest.readers.input_file import InputFile
from subevent.ingest.readers.records import Report

Cells = tuple[int, list[str]]
"""A line number and the cells of the row that starts there."""

SAMPLE_ROWS = 50
PROSE_WORDS = 4
_LONGEST_NAME = 500
_DIALECTS: list[dict[str, Any]] = [
    {"delimiter": ",", "skipinitialspace": True},
    {"delimiter": ";", "skipinitialspace": True},
    {"delimiter": "\t"},
    {"delimiter": "\t", "quoting": csv.QUOTE_NONE},
    {"delimiter": "|", "skipinitialspace": True},
]


def column_name(cell: str) -> str:
    return " ".join(cell.lower().split())


@lru_cache(maxsize=1 << 12)
def bare_name(cell: str) -> str:
    """Return a column's name without case, spaces, hyphens and underscores."""
    return column_name(cell).replace(" ", "").replace("_", "").replace("-", "")


def find_header(rows: Sequence[Cells], known: Collection[str]) -> tuple[int, int]:
    """Return the index of the header among non-empty rows, and how many `known` names it has.

    It is the first row with the most such names, and a row as wide as the table goes before a title. Failing any,
    it is the first that is about as full as most rows.
    """
    bare = set(map(bare_name, known))
    matches = [_header_names(cells, bare) for _, cells in rows]
    filled = [[i for i, cell in enumerate(cells) if cell.strip()] for _, cells in rows]
    if max(matches) > 0:
        last = median_high(each[-1] for each in filled)
        header = max(range(len(rows)), key=lambda i: (matches[i], filled[i][-1] >= last))
        return header, matches[header]
    usual = median_high(map(len, filled))
    return next(i for i, each in enumerate(filled) if 2 * len(each) > usual), 0


def _header_names(cells: Sequence[str], bare: set[str]) -> int:
    """Count a row's known names. Data may hold such words too ("Article"), so a sentence counts against the row."""
    names = {cell: bare_name(cell[:_LONGEST_NAME]) for cell in cells}
    has_prose = any(cell.strip().count(" ") >= PROSE_WORDS for cell, name in names.items() if name not in bare)
    return len(bare.intersection(names.values())) - has_prose


def delimited_cells(file: InputFile, known: Collection[str], report: Report) -> Iterator[Cells]:
    dialect = max(_DIALECTS, key=lambda dialect: _fit(file, dialect, known))
    return _split(file.name, file.lines(report), dialect, report)


def has_header(file: InputFile, known: Collection[str], least: int) -> bool:
    """Whether a text starts as a table does, under a header with at `least` so many `known` names."""
    matches, _, fitting = max(_fit(file, dialect, known) for dialect in _DIALECTS)
    return matches >= least and fitting > 0.5


def _fit(file: InputFile, dialect: dict[str, Any], known: Collection[str]) -> tuple[int, int, float]:
    """Score a dialect on the start of the file: known names, a steady width, and the share of rows that fit."""
    faults = Report()
    lines = enumerate(io.StringIO(file.head, newline=""))
    rows = list(islice(_split(file.name, lines, dialect, faults), SAMPLE_ROWS))
    if not rows:
        return 0, 0, 0.0
    header, matches = find_header(rows, known)
    width = len(rows[header][1])
    fitting = sum(len(cells) == width for _, cells in rows[header:]) / (len(rows) - header + len(faults.skipped))
    quotes_left = sum(cell.startswith('"') and cell.endswith('"') for _, cells in rows for cell in cells)
    return matches, width if fitting > 0.5 or matches else 0, fitting - quotes_left / (len(rows) * width)


def _split(name: str, lines: Iterable[tuple[int, str]], dialect: dict[str, Any], report: Report) -> Iterator[Cells]:
    """Yield the non-empty rows. The lines that an unclosed quote swallowed are read again, so it costs one row."""
    unread = iter(lines)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    retried = -1

    def take() -> str | None:
        line = again.popleft() if again else next(unread, None)
        if line is None:
            return None
        taken.append(line)
        return line[1]

    while True:
        try:
            reader = csv.reader(iter(take, None), strict=True, **dialect)
            while (cells := _next_row(reader)) is not None:
                if any(map(str.strip, cells)):
                    yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            (first, _), (last, _) = taken[0], taken[-1]
            if dialect["delimiter"] == "\t" and (first > retried or first == last):
                yield first, taken[0][1].rstrip("\r\n").split("\t")  # many TSV files quote nothing
            else:
                lost = f", up to line {last}" if first < last and first <= retried else ""
                report.skip(name, first, f"a quote is out of place or never closed{lost}")
            if first > retried:
                again.extend(taken[1:])
                retried = last
            taken.clear()


def _next_row(reader: Iterator[list[str]]) -> list[str] | None:
    """Read one row. The csv module's limit on a cell is process-wide, so it is raised only meanwhile."""
    earlier = csv.field_size_limit(limits.RECORD_CHARACTERS)
    try:
        return next(reader, None)
    finally:
        csv.field_size_limit(earlier)
