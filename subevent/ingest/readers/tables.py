"""CSV, TSV, XLSX, JSON, JSON Lines and Parquet, all as rows of text by lower-case column name."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from subevent.errors import InputError
from subevent.files import original_cell
from subevent.ingest.readers.archives import open_files, package_kind
from subevent.ingest.readers.broken_rows import BrokenRows
from subevent.ingest.readers.cells import fields
from subevent.ingest.readers.delimited import SAMPLE_ROWS, Cells, column_name, delimited_cells, find_header
from subevent.ingest.readers.input_file import InputFile
from subevent.ingest.readers.json_rows import ASSIGNMENT, json_values
from subevent.ingest.readers.prose import is_prose
from subevent.ingest.readers.records import Report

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
_JSON_START = re.compile(rf'(?:{ASSIGNMENT.pattern})?(?:(\[\s*)?\{{\s*"|\[[\s\[]*"(?:[^"\\]|\\.)*+"\s*,\s*")')
_PARQUET_BATCH = 1024


@dataclass
class Table:
    """A file's rows, or one sheet's, of which the first few have been read."""

    name: str
    """Its name in messages."""
    columns: list[str]
    """The header, or the fields of the first records. Later records may have more."""
    sample: list[Row]
    rest: Iterator[Row]
    has_header: bool = True
    sheet: str = ""

    @classmethod
    def of_records(cls, name: str, rows: Iterator[Row]) -> "Table":
        sample = list(islice(rows, SAMPLE_ROWS))
        return cls(name, list(dict.fromkeys(field for _, row in sample for field in row)), sample, rows, False)

    def rows(self, wanted: Collection[str]) -> Iterator[Row]:
        """Return all the rows, unless one of the `wanted` columns is there twice."""
        if twice := [name for name in wanted if self.columns.count(name) > 1]:
            raise InputError(f"{self.name} has two columns named {twice[0]!r}; rename or delete one.")
        return chain(self.sample, self.rest)

    def lacks(self, names: Sequence[str]) -> InputError:
        """Return the error for columns that the table does not have."""
        missing = " or ".join(map(repr, names))
        return InputError(f"{self.name} has no column {missing}; its header has {list_columns(self.columns)}.")


def read_table(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), encoding: str | None = None
) -> Iterator[Row]:
    """Yield each row with its line. An `optional` column that the file lacks is not in a row, but reads as "".

    These files hold a user's decisions, so a malformed row is an error and is not skipped.
    """
    report = Report()
    required = [column_name(name) for name in required]
    known = [*required, *map(column_name, optional)]
    for file in open_files(Path(path), encoding):
        for line, row in table_rows(file, known, report, [required]):
            if report.skipped:
                break
            yield line, defaultdict(str, row)
        if report.skipped:
            raise InputError(f"{report.skipped[0]}.")


def table_format(file: InputFile) -> str | None:
    """Return the kind of table that a file is, by its content or extension. CSV is known by its extension only."""
    if package_kind(file) == "xlsx":
        return "xlsx"
    if file.suffix in _FORMATS:
        return _FORMATS[file.suffix]
    if file.sample.startswith(b"PAR1"):
        return "parquet"
    return "json" if _JSON_START.match(file.head) else None


def table_rows(
    file: InputFile, known: Collection[str], report: Report, needs: Sequence[Sequence[str]]
) -> Iterator[Row]:
    """Yield the non-empty rows of each table in a file that has one of the sets of columns in `needs`."""
    tables = [table for table in open_tables(file, known, list(chain(*needs)), report) if table.columns]
    fitting = [table for table in tables if any(set(need).issubset(table.columns) for need in needs)]
    if tables and not fitting:
        nearest = max(tables, key=lambda table: len(set(known).intersection(table.columns)))
        raise nearest.lacks([name for name in needs[0] if name not in nearest.columns])
    for table in tables:
        if table in fitting:
            yield from table.rows(known)
        else:
            report.notice(file.name, f"left out the sheet {table.sheet!r}, which has other columns.")


def open_tables(
    file: InputFile, known: Collection[str], main: Collection[str], report: Report, of_documents: bool = False
) -> list[Table]:
    """Return a file's one table, or its sheets.

    The `known` names help to find the header, and the `main` ones to tell the records in JSON from other lists.
    In a table `of_documents` they name the text, which may have broken its row.
    """
    kind = table_format(file)
    if kind == "json":
        return [Table.of_records(file.name, _records(file, json_values(file, known, main, report), report))]
    if kind == "parquet":
        return [Table.of_records(file.name, _records(file, enumerate(_parquet_records(file), 1), report))]
    if kind == "xlsx":
        from subevent.ingest.readers.workbooks import sheets  # openpyxl is slow to load

        found = list(sheets(file, report))
    else:
        found = [("", delimited_cells(file, known, report))]
    texts = main if of_documents and kind != "xlsx" else None
    tables = [table for sheet, cells in found if (table := _under_header(file, sheet, cells, known, report, texts))]
    if not tables and not (report.skipped and report.skipped[-1].file == file.name):
        raise InputError(f"{file.name} is empty.")
    return tables


def list_columns(names: Collection[str]) -> str:
    listed = [repr(name[:50]) for name in names if name]
    return ", ".join(listed[:20]) + (f" and {len(listed) - 20} more" if len(listed) > 20 else "")


def _under_header(
    file: InputFile,
    sheet: str,
    cells: Iterator[Cells],
    known: Collection[str],
    report: Report,
    texts: Collection[str] | None = None,
) -> Table | None:
    """Return the table that some rows make, if there are any. With the names for `texts`, broken rows are mended."""
    first = list(islice(cells, SAMPLE_ROWS))
    if not first:
        return None
    index, _ = find_header(first, known)
    header = first[index][1]
    names = [column_name(cell) for cell in header]
    with_prose = {i for _, row in first[index + 1 :] for i, cell in enumerate(row) if is_prose(cell)}
    if sheet:
        names += [""] * (max(with_prose, default=0) + 1 - len(names))
    names = [f"column {i + 1}" if not name and i in with_prose else name for i, name in enumerate(names)]
    if any(is_prose(cell) for _, row in first[:index] for cell in row):
        report.notice(file.name, "left out the text above its header.")
    # Concatenated exports repeat their header.
    body: Iterator[Cells] = (each for each in chain(first[index + 1 :], cells) if each[1] != header)
    if texts is not None:
        body = BrokenRows(file.name, names, first[index + 1 :], texts, report).mended(body)

    def rows() -> Iterator[Row]:
        for line, row in body:
            # In a sheet, a note beside the table is in no column, and cannot have shifted the others.
            if not sheet and any(map(str.strip, row[len(names) :])):
                report.skip(file.name, line, f"{len(row)} cells under a header of {len(names)}; is a quote missing?")
            elif any(row[: len(names)]):
                values = [original_cell(cell).strip() for cell in row] + [""] * len(names)
                yield line, {name: value for name, value in zip(names, values, strict=False) if name}

    rest = rows()
    return Table(file.name, names, list(islice(rest, SAMPLE_ROWS)), rest, sheet=sheet)


def _records(file: InputFile, values: Iterator[tuple[int, Any]], report: Report) -> Iterator[Row]:
    for number, value in values:
        is_text = isinstance(value, str) or (isinstance(value, list) and all(isinstance(each, str) for each in value))
        if is_text or isinstance(value, dict):
            row = dict(fields({"text": value} if is_text else value))
            if any(row.values()):
                yield number, row
        else:
            report.skip(file.name, number, "a record must be a JSON object")


def _parquet_records(file: InputFile) -> Iterator[dict[str, Any]]:
    import polars as pl

    try:
        with file.seekable() as stream:
            for batch in pl.scan_parquet(stream).collect_batches(chunk_size=_PARQUET_BATCH):
                yield from batch.iter_rows(named=True, buffer_size=16)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{file.name} is not a readable Parquet file ({str(error).splitlines()[0]}).") from error
