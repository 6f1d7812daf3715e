"""The file in which a `SentenceCache` keeps a block's findings, with the nouns and names that they were found with."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from subevent.files import discard
from subevent.tables import READ_ERRORS, read_table, write_table


class Vocabulary(NamedTuple):
    """What the rest of the corpus had taught when a block's sentences were read."""

    learnt_nouns: Sequence[str]
    name_types: dict[int, dict[str, str]]
    """As `Block.name_types`."""
    names_stamp: str | None = None
    """The `Block.names_stamp` of those types."""

    def changed_nouns(self, other: "Vocabulary") -> set[str]:
        """Return the nouns and names that only one of the two has."""
        return set(self.learnt_nouns).symmetric_difference(other.learnt_nouns)

    def retyped(self, other: "Vocabulary") -> list[int]:
        """Return the sentences whose names have other types in the two."""
        before, now = self.name_types, other.name_types
        return [] if before == now else [id for id in before.keys() | now.keys() if before.get(id) != now.get(id)]


def write_findings(table: pl.DataFrame, file: Path, vocabulary: Vocabulary) -> None:
    written = vocabulary._asdict() | {"name_types": [*vocabulary.name_types.items()]}
    write_table(table, file, {name: json.dumps(value) for name, value in written.items()})


def vocabulary_of(file: Path) -> Vocabulary | None:
    """Return what a table's findings were found with, or None for a table of another kind."""
    with file.open("rb") as opened:
        written = pl.read_parquet_metadata(opened)
    if "learnt_nouns" not in written:
        return None
    nouns, types, stamp = (json.loads(written.get(name, "null")) for name in Vocabulary._fields)
    return Vocabulary(nouns, dict(types or []), stamp)


def discard_with_other_nouns(files: Iterable[Path], learnt_nouns: Sequence[str]) -> None:
    """Delete the findings that name a noun which the corpus no longer teaches, as removed text may have."""
    known = set(learnt_nouns)
    for file in files:
        try:
            vocabulary = vocabulary_of(file)
        except READ_ERRORS:
            discard(file)
        else:
            if vocabulary and not known.issuperset(vocabulary.learnt_nouns):
                discard(file)


def keep_findings(file: Path, sentences: pl.Series, vocabulary: Vocabulary) -> None:
    """Erase what a file holds of all but some sentences."""
    kept = set(sentences)
    types = {id: names for id, names in vocabulary.name_types.items() if id in kept}
    table = read_table(file).filter(pl.col("sentence").is_in(sentences.implode()))
    write_findings(table, file, Vocabulary(vocabulary.learnt_nouns, types))
