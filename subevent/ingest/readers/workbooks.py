"""The sheets of an Excel workbook, as rows of cells."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from subevent.ingest.readers.cells import as_text
from subevent.ingest.readers.delimited import Cells
from subevent.ingest.readers.input_file import InputFile, reading_as
from subevent.ingest.readers.records import Report

_SHEET_ROWS = 1 << 20  # the most that the format allows


def sheets(file: InputFile, report: Report) -> Iterator[tuple[str, Iterator[Cells]]]:
    """Yield the title and the non-empty rows of each visible sheet."""
    content = file.whole_bytes()
    # openpyxl warns about styles and extensions that it would not save.
    with reading_as("XLSX", file.name), warnings.catch_warnings(action="ignore"):
        file.count_members(zipfile.ZipFile(io.BytesIO(content)))
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _rows(file, sheet)
        else:
            report.notice(file.name, f"left out the hidden sheet {sheet.title!r}.")


def _rows(file: InputFile, sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # some writers state a wrong size
    with reading_as("XLSX", file.name):
        for line, values in enumerate(islice(sheet.iter_rows(values_only=True), _SHEET_ROWS), 1):
            if values.count(None) == len(values):  # formatting alone can make each row 16,384 cells wide
                continue
            # Excel stores a carriage return as _x000D_.
            cells = [as_text(unescape(value) if isinstance(value, str) else value) for value in values]
            if any(cells):
                yield line, cells
