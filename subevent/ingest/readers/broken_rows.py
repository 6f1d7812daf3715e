"""Rows of a CSV file whose text was written without quotes, so that its line breaks and separators moved the cells."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from statistics import median_low

from subevent.ingest.layout import runs_on
from subevent.ingest.readers.delimited import Cells, bare_name
from subevent.ingest.readers.prose import is_clause, is_finished, is_prose
from subevent.ingest.readers.records import Report

_KEY = re.compile(r"[^\s\d]*\d\S*(?<![.!?])(?: [\d:]+(?: [AP]M)?)?")
"""A number, a code with a digit, or a date with its time."""
_KEY_NAME = re.compile(r"(?:id|no|number|ref|key|date)$|^$")
_ROW_IN_CELL = re.compile(r"[\r\n]([\w./-]*\d)([,;|\t])(?![\d ])([^\r\n]*)")
_ADVICE = "put quotes around a cell that has a line break or a separator"


class BrokenRows:
    """What the first rows of a table of documents say about a whole row, and so about a broken one."""

    def __init__(
        self, file: str, names: list[str], sample: Sequence[Cells], main: Collection[str], report: Report
    ) -> None:
        self._file, self._names, self._report = file, names, report
        rows = [row for _, row in sample] or [[""]]
        starts = rows[:1] + [row for row in rows[1:] if len(row) >= len(names)]
        words = [sum(len(row[i].split()) for row in starts if i < len(row)) for i in range(len(names))]
        bare = set(map(bare_name, main))
        self._text = max(range(len(names)), key=lambda i: (bare_name(names[i]) in bare and words[i] > 0, words[i]))
        self._width = max(len(names), median_low(map(len, starts)))
        is_key = [bool(_KEY.fullmatch(row[0].strip())) for row in starts]
        is_named = bool(_KEY_NAME.search(names[0]))
        self._has_keys = (2 * sum(is_key) > len(is_key) or (is_key[0] and is_named)) and self._text > 0

    def mended(self, rows: Iterable[Cells]) -> Iterator[Cells]:
        """Yield the rows, joined where a line plainly goes on with a cell. One that is in doubt is reported."""
        for line, last_line, row in self._joined(rows):
            if fault := self._fault(row):
                span = f", up to line {last_line}" * (last_line > line)
                self._report.skip(self._file, line, f"{fault}{span}; {_ADVICE}")
                continue
            if last_line > line:
                self._report.notice(self._file, "joined the lines of cells that have a line break and no quotes.")
            if len(row) <= self._text and " " in row[0].strip():
                self._report.notice(self._file, "left out a line of a few words that is no row, such as a total.")
            yield line, row

    def _joined(self, rows: Iterable[Cells]) -> Iterator[tuple[int, int, list[str]]]:
        """Yield each row after the lines on which its first and last pieces start."""
        first, last, cells = 0, 0, list[list[str]]()
        for (line, row), (following, _) in pairwise(chain(rows, [(0, [])])):
            if cells and self._goes_on(len(cells) - 1, cells[-1][-1], row, is_last=not following):
                cells[-1] += ["\n" * min(2, line - last), row[0]]
                cells += ([cell] for cell in row[1:])
                last = line
            else:
                if cells:
                    yield first, last, list(map("".join, cells))
                first, last, cells = line, line, [[cell] for cell in row]
        if cells:
            yield first, last, list(map("".join, cells))

    def _goes_on(self, column: int, cell: str, row: list[str], is_last: bool) -> bool:
        """Whether `row` is the rest of the row before it, which broke off with `cell` in `column`."""
        start, cell = row[0].strip(), cell.strip()
        is_open, in_text = column < len(self._names) - 1, column == self._text or " " in cell
        if not (start and in_text) or (_KEY.fullmatch(start) and (len(row) > 1 or start.isdigit())):
            return False
        in_sentence = not is_finished(cell) and runs_on(cell, start)
        if not self._has_keys:  # a row may start with words, and in text without capitals any line seems to run on
            return in_sentence and not cell.islower() and (is_open or len(row) < len(self._names))
        if len(row) >= len(self._names):
            return " " in cell and (is_clause(start) or (" " in start and (in_sentence or row[1][:1].islower())))
        is_footer = is_last and not (is_open or in_sentence or is_finished(start) or is_clause(start))
        return not is_footer

    def _fault(self, row: list[str]) -> str | None:
        count = f"{len(row)} cell{'s' * (len(row) > 1)} under a header of {len(self._names)}"
        if any(map(str.strip, row[len(self._names) :])):
            return count
        if len(row) <= self._text:
            return count if any(is_clause(cell) or (" " in cell and is_finished(cell)) for cell in row) else None
        if len(row) < len(self._names) and self._has_keys and is_prose(row[0]):
            return count
        text, after = row[self._text], "".join(row[self._text + 1 : self._text + 2]).strip()
        has_room = len(row) > self._width or self._names[self._text + 1 : self._text + 2] == [""]
        if has_room and not is_finished(text) and re.search(r"[a-z][ .!?]", after):
            return f"the text seems to go on in the next cell ({after[:30]!r})"
        if self._has_keys and any(map(self._holds_a_row, row)):
            return "a stray quote seems to join this row to the next"
        return None

    def _holds_a_row(self, cell: str) -> bool:
        """Whether a quoted cell's last line starts as a row does, with a key and a separator."""
        return "\n" in cell and bool(_ROW_IN_CELL.match(cell, cell.rindex("\n")))
