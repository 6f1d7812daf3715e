"""CSV, TSV, XLSX, JSON, JSON Lines and Parquet, all as rows of text by lower-case column name."""

import datetime
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from subevent import progress
from subevent.errors import InputError
from subevent.files import original_cell
from subevent.ingest.readers.delimited import SAMPLE_ROWS, Cells, bare_name, column_name, delimited_cells, find_header
from subevent.ingest.readers.json_rows import json_values
from subevent.ingest.readers.records import Report
from subevent.ingest.readers.sources import Allowance, Source, open_sources

Row = tuple[int, dict[str, str]]

_FORMATS = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".tab": "delimited",
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".parquet": "parquet",
}
_JSON_START = re.compile(r'(\[\s*)?\{\s*"')
_SURROGATE = re.compile("[\ud800-\udfff]")
_DEEPEST_FIELD = 4
_PARQUET_BATCH = 1024
_SHEET_ROWS = 1 << 20  # the most that the format allows


def read_table(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), encoding: str | None = None
) -> Iterator[Row]:
    """Each row with its line number. An `optional` column that the file lacks is not in a row, but reads as "".

    These files hold a user's decisions, so a malformed row is an error and is not skipped.
    """
    report = Report()
    required = [column_name(name) for name in required]
    known = [*required, *map(column_name, optional)]
    for source in open_sources(Path(path), encoding):
        for line, row in table_rows(source, known, report, [required]):
            if report.skipped:
                break
            yield line, defaultdict(str, row)
        if report.skipped:
            raise InputError(f"{report.skipped[0]}.")


def table_format(source: Source) -> str | None:
    """Which kind of table a file is, by its extension or else its first characters. CSV is known by extension only."""
    if source.suffix in _FORMATS:
        return _FORMATS[source.suffix]
    if source.sample.startswith(b"PAR1"):
        return "parquet"
    if not source.suffix and source.sample.startswith(b"PK\x03\x04") and b"xl/" in source.sample:
        return "xlsx"
    return "json" if _JSON_START.match(source.head) else None


def table_rows(
    source: Source, known: Collection[str], report: Report, needs: Sequence[Sequence[str]], main: Collection[str] = ()
) -> Iterator[Row]:
    """Non-empty rows. The `known` names help to find the header, which must have one of the sets in `needs`.

    The `main` names, by default those needed, tell the wanted sheet or list from others in the file.
    """
    kind, main = table_format(source), main or list(chain(*needs))
    if kind == "json":
        rows = _records(source, json_values(source, known, main, report), report)
    elif kind == "parquet":
        rows = _records(source, enumerate(_parquet_records(source), 1), report)
    else:
        for cells in _sheets(source, known, main) if kind == "xlsx" else [delimited_cells(source, known, report)]:
            yield from _under_header(source, cells, known, needs, report)
        return
    first = list(islice(rows, SAMPLE_ROWS))
    if first:
        _require(source, dict.fromkeys(name for _, row in first for name in row), needs)
    yield from chain(first, rows)


def list_columns(names: Collection[str]) -> str:
    return ", ".join(repr(name[:30]) for name in islice(filter(None, names), 20))


def _require(source: Source, names: Collection[str], needs: Sequence[Sequence[str]]) -> None:
    if not any(set(need).issubset(names) for need in needs):
        missing = " or ".join(repr(name) for name in needs[0] if name not in names)
        raise InputError(f"{source.name} has no column {missing}; its header has {list_columns(names)}.")


def _under_header(
    source: Source, rows: Iterator[Cells], known: Collection[str], needs: Sequence[Sequence[str]], report: Report
) -> Iterator[Row]:
    first = list(islice(rows, SAMPLE_ROWS))
    if not first:
        if report.skipped and report.skipped[-1].file == source.name:
            return
        raise InputError(f"{source.name} is empty.")
    header, _ = find_header(first, known)
    names = [column_name(cell) for cell in first[header][1]]
    _require(source, names, needs)
    if twice := [name for name in known if names.count(name) > 1]:
        raise InputError(f"{source.name} has two columns named {twice[0]!r}; rename or delete one.")
    for line, cells in chain(first[header + 1 :], rows):
        if any(map(str.strip, cells[len(names) :])):
            report.skip(source.name, line, f"{len(cells)} cells under a header of {len(names)}; is a quote missing?")
        elif cells != first[header][1]:  # concatenated exports repeat their header
            values = [original_cell(cell).strip() for cell in cells] + [""] * len(names)
            yield line, {name: value for name, value in zip(names, values, strict=False) if name}


def _records(source: Source, values: Iterator[tuple[int, Any]], report: Report) -> Iterator[Row]:
    for number, value in values:
        if isinstance(value, dict | str):
            row = dict(_fields({"text": value} if isinstance(value, str) else value))
            if any(row.values()):
                yield number, row
        else:
            report.skip(source.name, number, "a record must be a JSON object")


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Nested fields get dotted names."""
    for name, value in record.items():
        if not isinstance(value, dict):
            yield prefix + column_name(name), _as_text(value)
        elif prefix.count(".") < _DEEPEST_FIELD:
            yield from _fields(value, f"{prefix}{column_name(name)}.")


def _as_text(value: Any) -> str:
    """A typed value as it would stand in a CSV file; a list as paragraphs."""
    if isinstance(value, str):
        try:
            value.isascii() or value.encode()
        except UnicodeEncodeError:  # JSON can spell half of a character, as in a text cut inside an emoji
            return _SURROGATE.sub("\ufffd", value).strip()
        return value.strip()
    if isinstance(value, list):
        return "\n\n".join(_as_text(item) for item in value if not isinstance(item, list | dict))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    if isinstance(value, datetime.date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def _parquet_records(source: Source) -> Iterator[dict[str, Any]]:
    import polars as pl

    try:
        with source.binary() as file:
            on_disk = file.seekable() and not source.member
            table = pl.scan_parquet(file if on_disk else io.BytesIO(source.whole_bytes()))
            for batch in table.collect_batches(chunk_size=_PARQUET_BATCH):
                yield from batch.iter_rows(named=True, buffer_size=16)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{source.name} is not a readable Parquet file ({str(error).splitlines()[0]}).") from error


def _sheets(source: Source, known: Collection[str], main: Collection[str]) -> Iterator[Iterator[Cells]]:
    """The rows of the visible sheet with the likeliest header, and of others with the same `main` columns."""
    import openpyxl

    content = source.whole_bytes()
    with _reading_workbook(source):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            Allowance(source.name, len(content)).spend_on(archive)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that it would not save
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = []
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible" and (first := list(islice(_sheet_rows(source, sheet), SAMPLE_ROWS))):
            header, matches = find_header(first, known)
            names = set(map(bare_name, filter(None, first[header][1])))
            telling = names.intersection(map(bare_name, main))
            sheets.append(((bool(telling) and matches > 1, matches), telling or names, len(first[header][1]), sheet))
    if not sheets:
        raise InputError(f"{source.name} is empty.")
    wanted = max(sheets, key=lambda each: each[0])[1]
    for _, names, width, sheet in sheets:
        if names == wanted:
            yield _sheet_rows(source, sheet, width)
        else:
            progress.log.info("Left out the sheet %r of %s, which has other columns.", sheet.title, source.name)


def _sheet_rows(source: Source, sheet: Any, width: int | None = None) -> Iterator[Cells]:
    """A note beyond the table's `width` is in no column, and cannot have shifted the others."""
    from openpyxl.utils.escape import unescape  # Excel stores a carriage return as _x000D_

    sheet.reset_dimensions()  # some writers state a wrong size
    with _reading_workbook(source):
        for line, values in enumerate(islice(sheet.iter_rows(values_only=True), _SHEET_ROWS), 1):
            cells = [_as_text(unescape(value) if isinstance(value, str) else value) for value in values[:width]]
            if any(cells):
                yield line, cells


@contextmanager
def _reading_workbook(source: Source) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(f"{source.name} is not a readable XLSX file ({error}); save it again, or as CSV.") from error
