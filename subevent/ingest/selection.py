"""Choosing some of a corpus's documents: by a kept column, by date, or by what they are about."""

import re
from collections.abc import Sequence
from datetime import date

import polars as pl

from subevent import progress
from subevent.errors import InputError
from subevent.ingest.corpus import Corpus
from subevent.ingest.readers.dates import iso_date
from subevent.selection import Selection

SENTENCES_PER_MENTION = 15

_VALUES_SHOWN = 8
_IS_DATE = pl.col("date").str.contains(r"^\d{4}(-\d\d){0,2}$")
_DATE_LENGTH = pl.col("date").str.len_chars()
_OWN_COLUMNS = {
    "date": pl.col("date"),
    "year": pl.when(_IS_DATE).then(pl.col("date").str.head(4)),
    "month": pl.when(_IS_DATE & (_DATE_LENGTH > 4)).then(pl.col("date").str.head(7)),
    "title": pl.col("title"),
    "document": pl.col("id"),
}


def tells_of(mentions: pl.Expr, first_place: pl.Expr, length: pl.Expr) -> pl.Expr:
    """Whether a document tells of a thing: its title or first sentence has it, or it comes up again and again.

    A place counts sentences from 0, and the title's is -1.
    """
    return (first_place <= 0) | ((mentions >= 2) & (mentions * SENTENCES_PER_MENTION >= length))


def kept_columns(corpus: Corpus) -> list[str]:
    """Return the names of the columns that were kept with any document."""
    names = (name for file in corpus.files.values() if file.documents for name in (file.options or {}).get("keep", []))
    return list({name.casefold(): name for name in sorted(names)}.values())


def column(corpus: Corpus, name: str) -> pl.Expr:
    """Return a document's value in a kept column, or else its date, year, month, title or id."""
    kept, wanted = kept_columns(corpus), name.strip().casefold()
    if wanted in map(str.casefold, kept):
        is_wanted = pl.element().struct["name"].str.to_lowercase() == name.strip().lower()
        return pl.col("columns").list.filter(is_wanted).list.first().struct["value"].alias(name)
    if wanted in _OWN_COLUMNS:
        return _OWN_COLUMNS[wanted].alias(name)
    raise InputError(
        f"The documents have no column {name!r}, only {', '.join([*kept, *_OWN_COLUMNS])}; run `subevent build` on "
        "their files again with --keep."
    )


def in_one_spelling(values: pl.Expr) -> pl.Expr:
    """Give the values that `--where` does not tell apart their commonest spelling. An empty value becomes null."""
    stripped = values.str.strip_chars().replace("", None)
    return stripped.mode().min().over(stripped.str.to_lowercase())


def selected_documents(corpus: Corpus, selection: Selection) -> pl.DataFrame:
    """Return the chosen documents, as `schema.DOCUMENTS`. A selection that leaves none is an error that says why."""
    documents = corpus.documents().collect()
    for name, wanted in (selection.where or {}).items():
        values = wanted if isinstance(wanted, Sequence | set) and not isinstance(wanted, str) else [wanted]
        texts, cell = ["" if each is None else str(each).strip().lower() for each in values], column(corpus, name)
        present = documents.select(cell).to_series().drop_nulls().unique().sort()
        documents = documents.filter(cell.fill_null("").str.strip_chars().str.to_lowercase().is_in(texts))
        if documents.is_empty():
            shown = ", ".join(map(repr, present.head(_VALUES_SHOWN))) + ", …" * (len(present) > _VALUES_SHOWN)
            raise InputError(
                f"No document has {name} = {' or '.join(map(repr, texts))}; the values are {shown or 'all empty'}."
            )
    if selection.since is not None or selection.until is not None:
        documents = _within_dates(documents, _period(selection.since), _period(selection.until))
    if pattern := selection.about_pattern:
        documents = _about(corpus, documents, pattern)
        if documents.is_empty():
            raise InputError(f"No document is about {selection.about!r}; check its spelling, or use fewer words.")
    return documents


def _period(given: str | int | date | None) -> str | None:
    """Return `YYYY`, `YYYY-MM` or `YYYY-MM-DD`."""
    if given is None:
        return None
    text = iso_date(str(given))
    try:
        date.fromisoformat(text + "-01-01"[len(text) - 4 :] if re.fullmatch(r"\d{4}(-\d\d){0,2}", text) else "")
    except ValueError as error:
        raise InputError(
            f"{str(given)!r} is not a date that has one reading; write 2024, 2024-03 or 2024-03-31."
        ) from error
    return text


def _within_dates(documents: pl.DataFrame, since: str | None, until: str | None) -> pl.DataFrame:
    dated = documents.filter(_IS_DATE)
    if dated.is_empty():
        raise InputError("No document has a date; run `subevent build` on their files again with --date COLUMN.")
    if undated := len(documents) - len(dated):
        progress.log.info("Leaving out %s documents with no date, or one of two readings.", f"{undated:,}")
    # A document that has only a year or a month is kept if all of that lies within the dates.
    first_day, last_day = (pl.col("date") + pl.lit(rest).str.slice(_DATE_LENGTH - 4) for rest in ("-01-01", "-12-31"))
    chosen = dated.filter(first_day >= (since or ""), last_day.str.head(len(until or "")) <= (until or ""))
    if chosen.is_empty():
        raise InputError(
            f"No document is of those dates; they run from {dated['date'].min()!s} to {dated['date'].max()!s}."
        )
    return chosen


def _about(corpus: Corpus, documents: pl.DataFrame, pattern: str) -> pl.DataFrame:
    """Return the documents that tell of a pattern. In a short document one mention is enough."""
    matching = corpus.sentences().filter(pl.col("text").str.contains(pattern)).select("id").collect()["id"]
    matches = pl.col("sentences").list.eval(pl.element().is_in(matching.implode()))
    is_in_title = pl.col("title").str.contains(pattern).fill_null(False)
    first_place = pl.when(is_in_title | matches.list.first().fill_null(False)).then(0).otherwise(1)
    count, length = matches.list.sum(), pl.col("sentences").list.len()
    return documents.filter(
        tells_of(count, first_place, length) | (count * SENTENCES_PER_MENTION >= length) & (count > 0)
    )
