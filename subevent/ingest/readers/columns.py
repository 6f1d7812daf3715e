"""Documents from the rows of a table, whose text, id, title and date columns are named or found."""

import re
from collections.abc import Iterator, Sequence

from subevent.ingest.readers.cells import without_printed_list
from subevent.ingest.readers.column_choice import (
    KNOWN,
    USUAL,
    document_sheets,
    find_column,
    prose_columns,
    text_columns,
    usual_columns,
)
from subevent.ingest.readers.delimited import column_name, has_header
from subevent.ingest.readers.input_file import InputFile
from subevent.ingest.readers.markup import field_text
from subevent.ingest.readers.prose import is_prose
from subevent.ingest.readers.records import Entry, RawDocument, ReadOptions, Report
from subevent.ingest.readers.tables import Table, list_columns, open_tables
from subevent.ingest.readers.tokenised import without_trees

_ROLES = ("id", "title", "date")
_NO_TEXT = ("", "[removed]", "[deleted]")
_CUT_SHORT = re.compile(r"(?:…|\.\.\.) ?(?:https?://\S+|\[\+\d+ chars\])?$")


def starts_as_table(file: InputFile, options: ReadOptions) -> bool:
    """Whether a text has a header, which alone tells a piped table, or one saved as `.txt`, from plain text."""
    if options.text:
        return has_header(file, options.text, 1)
    return not options.lines and has_header(file, KNOWN, 2)


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    named = [*options.text, *options.keep, *filter(None, (getattr(options, role) for role in _ROLES))]
    main = [part for name in options.text for part in (name, name.rpartition(".")[2])] or USUAL["text"]
    tables = open_tables(file, {*map(column_name, named), *KNOWN}, main, report, of_documents=True)
    return table_entries(file, tables, options, report)


def table_entries(file: InputFile, tables: Sequence[Table], options: ReadOptions, report: Report) -> Iterator[Entry]:
    """Yield a document for each row of a file's table, or of those of its sheets that hold documents."""
    tables = [table for table in tables if table.sample]
    if not tables:
        return
    chosen = document_sheets(tables, options.text) if len(tables) > 1 else tables
    needed = [*options.text, *filter(None, (getattr(options, role) for role in _ROLES))]
    # A record may be the first with a field to keep long after the sample, so that is looked for to the end.
    unseen = [name for name in options.keep if not any(find_column(table.columns, name) for table in chosen)]
    missing = [name for name in needed if not any(find_column(table.columns, name) for table in chosen)]
    if missing := missing + unseen * chosen[0].has_header:
        raise chosen[0].lacks(missing)
    for table in tables:
        if table not in chosen:
            report.notice(file.name, f"left out the sheet {table.sheet!r}; --text names a column of it to read.")
            continue
        for entry in _entries(table, options, report):
            unseen = [name for name in unseen if not entry.document.columns[name]]
            yield entry
    if unseen:
        raise chosen[0].lacks(unseen)


def _entries(table: Table, options: ReadOptions, report: Report) -> Iterator[Entry]:
    given = [found for name in options.text if (found := find_column(table.columns, name))]
    texts = given or text_columns(table)
    roles = [_role_columns(table, role, getattr(options, role)) for role in _ROLES]
    kept = {name: find_column(table.columns, name) or column_name(name) for name in options.keep}
    _announce(table, given, texts, [*(name for each in roles for name in each[:1]), *kept.values()], report)
    seen = {name for _, row in table.sample for name, value in row.items() if value}.union(texts, kept.values())
    for line, row in table.rows({*KNOWN, *texts, *kept.values()}):
        read = given or _filled(table, row, texts)
        if not given and (late := [name for name in row.keys() - seen if name not in read and is_prose(row[name])]):
            _announce_prose(table, sorted(late), report)
            seen.update(late)
        if not any(name in row for name in read or texts):
            report.skip(table.name, line, f"the record has no field {texts[0]!r}")
            continue
        key, title, date = (next(filter(None, map(row.get, choices)), "") for choices in roles)
        cells = (row[name] for name in read if row.get(name, "") not in _NO_TEXT)
        text = "\n\n".join(without_trees(field_text(without_printed_list(cell), report.dropped)) for cell in cells)
        columns = {name: row.get(column) for name, column in kept.items()}
        yield Entry(line, RawDocument(key, without_trees(title), date, text, columns))


def _role_columns(table: Table, role: str, given: str | None) -> list[str]:
    return [find_column(table.columns, given) or given] if given else usual_columns(table.columns, role)


def _filled(table: Table, row: dict[str, str], texts: list[str]) -> list[str]:
    """Return the one column that has a record's text, or none.

    Where the text is cut short, as a long tweet's is, a field that goes on from there takes its place.
    """
    name = next((name for name in texts if row.get(name, "") not in _NO_TEXT), None)
    if name is None:  # a late record may have a field that none in the sample had
        return [name for name in usual_columns(row, "text") if name not in table.columns][:1]
    text = row[name]
    if (cut := _CUT_SHORT.search(text[-100:])) and len(ending := text.removesuffix(cut[0]).rstrip()[-40:]) > 10:
        fuller = [each for each, value in row.items() if ending in value and not _CUT_SHORT.search(value[-100:])]
        name = max(fuller, key=lambda each: len(row[each]), default=name)
    return [name]


def _announce(table: Table, given: list[str], texts: list[str], used: list[str], report: Report) -> None:
    """Name the column of text if it was a guess, and the columns that are left out."""
    if not given and texts[0] not in usual_columns(table.columns, "text")[:1]:
        report.notice(table.name, f"reading the column {texts[0]!r} as the text; --text names another.")
    unread: set[str] = set()
    for _, row in table.sample:
        read = [texts[0], *used, *(given or _filled(table, row, texts))]
        unread.update(name for name, value in row.items() if value and name not in read)
    if not given and (prose := [name for name in prose_columns(table) if name in unread]):
        _announce_prose(table, prose, report)
    if left := [name for name in table.columns if name in unread]:
        report.notice(table.name, f"left out the columns {list_columns(left)}; `ingest --keep COLUMN` keeps one.")


def _announce_prose(table: Table, columns: list[str], report: Report) -> None:
    report.notice(table.name, f"the prose in {list_columns(columns)} is not read; repeat --text to read several.")
