"""Which columns of a table hold the text, id, title and date, and which sheets of a workbook hold documents."""

import re
from collections.abc import Collection, Sequence
from itertools import chain

from subevent.errors import InputError
from subevent.ingest.readers.delimited import PROSE_WORDS, bare_name, column_name
from subevent.ingest.readers.prose import is_prose
from subevent.ingest.readers.tables import Table, list_columns

# In order of preference, and spelt without the spaces, hyphens and underscores that a header may have.
USUAL = {
    "text": (
        "text fulltext maintext body bodytext articletext articlebody content contents article story document "
        "paragraphs paragraph sentences sentence selftext encoded contenttext contenthtml sents tokens words"
    ).split(),
    "id": "id docid documentid articleid docno uuid guid key url newid itemid".split(),
    "title": "title headline heading subject".split(),
    "date": (
        "date published publishedat publisheddate publishdate datepublished pubdate publicationdate eventdate "
        "created createdat datetime timestamp datepublish createdutc creationdate incidentdate updated"
    ).split(),
}
_SUMMARIES = ["narrative", "abstract", "description", "summary"]
_PERHAPS_TEXT = [*_SUMMARIES, "notes", "message", "html"]
"""These mark a header, but may be beside a fuller text."""
KNOWN = frozenset([*_PERHAPS_TEXT, *chain(*USUAL.values())])

_CODE = re.compile(r"[!-~]+(?<![.!?])")
_ABOUT_THE_DATA = re.compile(r"(?i)dictionary|code ?book|glossary|read ?me|legend|definitions|metadata|instructions")


def find_column(columns: Collection[str], given: str) -> str | None:
    """Return the column that a user means. A nested field may be named without the objects around it, or with them."""
    name = column_name(given)
    if name in columns:
        return name
    bare = bare_name(name)
    for fits in (bare.__eq__, lambda own: own.endswith(f".{bare}"), lambda own: bare.endswith(f"data.{own}")):
        if len(found := [column for column in columns if column and fits(bare_name(column))]) == 1:
            return found[0]
    return None


def usual_columns(columns: Collection[str], role: str) -> list[str]:
    """Return the columns with a usual name for a role, best first. A nested id is another thing's, as an author's."""
    ranked = []
    for name in columns:
        bare = bare_name(name if role == "id" else _last_part(name))
        if bare in USUAL[role]:
            in_other = bare_name(name.partition(".")[0]) not in USUAL[role]  # "body.text" goes before "abstract.text"
            ranked.append((name.count("."), USUAL[role].index(bare), in_other, name))
    return [name for *_, name in sorted(ranked)]


def prose_columns(table: Table) -> list[str]:
    """Return the columns whose values are mostly sentences, except the title, with the wordiest first."""
    titles = usual_columns(table.columns, "title")
    found = [name for name in table.columns if name and name not in titles and _is_prose_column(table, name)]
    return sorted(found, key=lambda name: -_words(table, name))


def text_columns(table: Table) -> list[str]:
    """Return the columns that may hold a record's text, best first. Each record takes the first that it fills.

    Raises `InputError` if there is none, or if two are equally likely.
    """
    prose = prose_columns(table)
    usual = _usual_text(table, prose)
    if not usual:
        return [_wordiest(table, prose)]
    if prose and not any(_values(table, name) for name in usual):
        return [*usual, _wordiest(table, prose)]
    return usual + [name for name in prose if bare_name(name) in _SUMMARIES]


def document_sheets(tables: Sequence[Table], given: Sequence[str]) -> list[Table]:
    """Return the sheets that hold documents: those with a column that `given` names, or with the likeliest one."""
    named = [table for table in tables if any(find_column(table.columns, name) for name in given)]
    tables = [table for table in tables if not _describes_others(table, tables)] or list(tables)
    if given:
        return [table for table in named if table in tables] or named or tables[:1]
    if usual := [table for table in tables if _usual_text(table, prose_columns(table))]:
        return usual
    words: dict[str, int] = {}
    for table in tables:
        for name in prose_columns(table)[:1]:
            words[name] = words.get(name, 0) + _words(table, name)
    if not words:
        _, wordiest = max((_words(table, name), name) for table in tables for name in table.columns)
        return [table for table in tables if wordiest in table.columns]
    best, *others = sorted(words, key=lambda name: -words[name])
    if others and 5 * words[others[0]] > words[best]:
        places = [f"{table.sheet!r} has {name!r}" for table in tables for name in prose_columns(table)[:1]]
        raise InputError(
            f"{tables[0].name} has text under different names in its sheets ({', '.join(places[:10])});"
            " name the column with --text, and repeat that to read several."
        )
    return [table for table in tables if best in table.columns]


def _describes_others(table: Table, tables: Sequence[Table]) -> bool:
    """Whether a sheet is a data dictionary or the like: by its title, or because its rows name another's columns."""
    if any(other.columns == table.columns for other in tables if other is not table):
        return False
    others = {name for other in tables if other is not table for name in other.columns if name}
    naming = sum(any(column_name(value) in others for value in list(row.values())[:2]) for _, row in table.sample)
    return bool(_ABOUT_THE_DATA.search(table.sheet)) or 2 * naming > len(table.sample)


def _usual_text(table: Table, prose: Sequence[str]) -> list[str]:
    """Return the columns with a usual name for text, except those with only codes, or only labels beside prose."""
    found = []
    for name in usual_columns(table.columns, "text"):
        values = _values(table, name)
        holds_codes = bool(values) and all(map(_CODE.fullmatch, values))
        rivals = [each for each in prose if each.count(".") <= name.count(".")]
        outdone = name not in prose and any(_words(table, each) > 1.25 * _words(table, name) for each in rivals)
        if not (holds_codes or (values and outdone)):
            found.append(name)
    return found


def _wordiest(table: Table, prose: Sequence[str]) -> str:
    names = prose or sorted(table.columns, key=lambda name: (-_words(table, name), name not in _PERHAPS_TEXT))
    name, rows = names[0], len(_values(table, names[0]) if prose else table.sample)
    # A sentence in a column's name is the first row of a file without a header.
    is_text = _words(table, name) >= PROSE_WORDS * rows and len(name.split()) <= 2 * PROSE_WORDS and not is_prose(name)
    if name not in _PERHAPS_TEXT and not is_text:
        advice = ", or add a header row if it has none" if table.has_header else ""
        raise InputError(
            f"{table.name} has no column of text among {list_columns(table.columns)}; name one with --text{advice}."
        )
    close = [each for each in prose if 1.5 * _words(table, each) > _words(table, name)]
    likely = [each for each in close if any(word in each for word in (*_SUMMARIES, "text"))] or close or [name]
    if len(likely) > 1 and len({tuple(_values(table, each)) for each in likely}) > 1:
        raise InputError(
            f"{table.name} has about as much text in each of {list_columns(likely)};"
            " name one with --text, and repeat that to read several."
        )
    return likely[0]


def _is_prose_column(table: Table, name: str) -> bool:
    values = _values(table, name)
    return bool(values) and 2 * sum(map(is_prose, values)) >= len(values)


def _values(table: Table, name: str) -> list[str]:
    return [row[name] for _, row in table.sample if row.get(name)]


def _words(table: Table, name: str) -> int:
    return sum(len(value.split(maxsplit=10_000)) for value in _values(table, name))


def _last_part(name: str) -> str:
    """Return a field's own name, without the objects around it or an XML namespace."""
    return name.rpartition(".")[2].rpartition(":")[2]
