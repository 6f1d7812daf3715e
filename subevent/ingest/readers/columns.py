"""Documents from the rows of a table, whose text, id, title and date columns are named or found."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from subevent import progress
from subevent.errors import InputError
from subevent.ingest.readers.delimited import PROSE_WORDS, SAMPLE_ROWS, bare_name, column_name, has_header
from subevent.ingest.readers.markup import field_text
from subevent.ingest.readers.records import Entry, RawDocument, ReadOptions, Report
from subevent.ingest.readers.sources import Source
from subevent.ingest.readers.tables import Row, list_columns, table_rows

# In order of preference, and spelt without the spaces, hyphens and underscores that a header may have.
_TEXT = "text fulltext maintext body bodytext articletext articlebody content contents article story document"
_TEXT += " paragraphs paragraph sentences sentence"
# These mark a header, but may be beside a fuller text.
_PERHAPS_TEXT = ["narrative", "notes", "abstract", "description", "summary", "message", "html"]
_USUAL = {
    "text": _TEXT.split(),
    "id": ["id", "docid", "documentid", "articleid", "docno", "uuid", "guid", "key", "url"],
    "title": ["title", "headline", "heading", "subject"],
    "date": [
        *("date", "published", "publishedat", "publisheddate", "publishdate", "datepublished", "pubdate"),
        *("publicationdate", "eventdate", "created", "createdat", "datetime", "timestamp"),
    ],
}
_KNOWN = frozenset([*_PERHAPS_TEXT, *chain(*_USUAL.values())])
_CODE = re.compile(r"[!-~]+(?<![.!?])")


def starts_as_table(source: Source, options: ReadOptions) -> bool:
    """Only its header tells a piped table, or one that a spreadsheet saved as `.txt`, from plain text."""
    if options.text:
        return has_header(source, options.text, 1)
    return not options.lines and has_header(source, _KNOWN, 2)


def table_entries(source: Source, options: ReadOptions, report: Report) -> Iterator[Entry]:
    text_columns = [column_name(name) for name in options.text]
    named = {role: column_name(name) for role in ("id", "title", "date") if (name := getattr(options, role))}
    wanted = [*text_columns, *named.values()]
    rows = table_rows(source, {*wanted, *_KNOWN}, report, [wanted], text_columns or _USUAL["text"])
    first = list(islice(rows, SAMPLE_ROWS))
    if not first:
        return
    names = list(dict.fromkeys(name for _, row in first for name in row))
    # The records of a JSON file may differ, so each takes the first of these columns that it has.
    usual = [name for name in _usual(names, "text") if not _holds_codes(first, name)]
    usual = text_columns or usual or [_wordiest(source, first, names)]
    others = [[named[role]] if role in named else _usual(names, role) for role in ("id", "title", "date")]
    for line, row in chain(first, rows):
        columns = [name for name in usual if name in row]
        if not columns:
            report.skip(source.name, line, f"the record has no field {usual[0]!r}")
            continue
        parts = [row[name] for name in (columns if text_columns else columns[:1])]
        key, title, date = (next(filter(None, map(row.get, choices)), "") for choices in others)
        yield Entry(line, RawDocument(key, title, date, "\n\n".join(map(field_text, filter(None, parts)))))


def _usual(names: Sequence[str], role: str) -> list[str]:
    """The columns with a usual name for a role, best first. A nested id is another thing's, such as an author's."""
    ranked = []
    for name in names:
        bare = bare_name(name if role == "id" else name.rpartition(".")[2])
        if bare in _USUAL[role]:
            ranked.append((name.count("."), _USUAL[role].index(bare), name))
    return [name for *_, name in sorted(ranked)]


def _holds_codes(rows: Sequence[Row], name: str) -> bool:
    """A column named "document" or "article" may only number the rows, or link to them."""
    values = [row[name] for _, row in rows if row.get(name)]
    return bool(values) and all(map(_CODE.fullmatch, values))


def _wordiest(source: Source, rows: Sequence[Row], names: Sequence[str]) -> str:
    words = Counter[str]()
    for _, row in rows:
        words.update({name: len(value.split(maxsplit=10_000)) for name, value in row.items()})
    name, count = max(words.items(), key=lambda each: each[1], default=("", 0))
    # A sentence in a column's name is the first row of a file without a header.
    if name not in _PERHAPS_TEXT and (count < PROSE_WORDS * len(rows) or len(name.split()) > PROSE_WORDS):
        raise InputError(
            f"{source.name} has no column of text among {list_columns(names)}; name one with --text,"
            " or add a header row if it has none."
        )
    progress.log.info("Reading the column %r of %s as the text; --text names another.", name, source.name)
    return name
