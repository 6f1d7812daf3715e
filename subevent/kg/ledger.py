"""What was last written to each table of the graph, kept in the project folder so that a sync need not read it back.

An entry has each row's key, and a hash of each of its values. It counts only while the `(:Project)` node has its
digest, and the table the size that it was left with. Hashes may change with the version of Polars, which costs a rerun.
"""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from subevent.cypher import statement
from subevent.kg.connection import Connection
from subevent.kg.ownership import size
from subevent.tables import READ_ERRORS, write_table


class Ledger:
    """The entries of one project, with one for each label and type."""

    def __init__(self, connection: Connection, folder: Path) -> None:
        self._connection, self._folder = connection, folder

    def recall(self, name: str) -> pl.DataFrame | None:
        """Return the entry of a label or type, unless the database may have changed since."""
        with suppress(*READ_ERRORS):
            entry = pl.read_parquet(self._file(name), glob=False)
            if self._stamps(name, entry).items() <= self._marker().items():
                return entry
        return None

    def columns(self, name: str) -> list[str]:
        """Return the columns that a table was last written with, which the database knows even without the folder."""
        return list(self._marker().get(f"columns_{name}", []))

    def forget(self, name: str) -> None:
        """Stop trusting a table's entry. Call this before the first write to the table."""
        self._connection.write(statement("project/stamp"), stamps={f"digest_{name}": None, f"size_{name}": None})

    def record(self, name: str, entry: pl.DataFrame) -> None:
        write_table(entry, self._file(name))
        stamps = self._stamps(name, entry) | {f"columns_{name}": entry.columns}
        self._connection.write(statement("project/stamp"), stamps=stamps)

    def _marker(self) -> dict[str, Any]:
        return dict(self._connection.read(statement("project/read"))[0]["project"])

    def _file(self, name: str) -> Path:
        return self._folder / f"{name}.parquet"

    def _stamps(self, name: str, entry: pl.DataFrame) -> dict[str, Any]:
        return {f"digest_{name}": table_digest(entry), f"size_{name}": size(self._connection, name)}


class Difference:
    """The writes that turn the table that an entry describes into `wanted`. Without `prune`, its other rows stay."""

    def __init__(self, entry: pl.DataFrame, wanted: pl.DataFrame, keys: list[str], prune: bool) -> None:
        hashes, columns = hashed(wanted, keys), wanted.drop(keys).columns
        entry = pl.concat([entry, hashes.clear()], how="diagonal")  # a value that was never written has no hash
        if entry.select(hashes.columns).equals(hashes):  # the usual case, which needs none of the work below
            self.altered, self.new, self.stale, self.entry = wanted.clear(), wanted.clear(), entry.clear(), entry
            return
        rows, known = hashes.hash_rows(), entry.select(hashes.columns).hash_rows()
        is_kept = known.is_in(rows.implode()) & entry.select(keys).is_unique()  # a user may have copied an edge
        is_written = rows.is_in(known.filter(is_kept).implode())
        kept, entry = entry.filter(is_kept), entry.filter(~is_kept)
        wanted, hashes = wanted.filter(~is_written), hashes.filter(~is_written)
        both = hashes.join(entry, on=keys, suffix="_old")
        differs = both.select(*keys, *(pl.col(name).ne_missing(pl.col(f"{name}_old")) for name in columns))
        changed = [name for name in columns if differs[name].any()]
        self.altered = wanted.select(*keys, *changed).join(
            differs.filter(pl.any_horizontal(False, *changed)), on=keys, how="semi"
        )
        """The rows that exist with other values, and only the columns in which any of them differs."""
        self.new = wanted.join(entry, on=keys, how="anti", maintain_order="left")
        others = entry.join(wanted, on=keys, how="anti")
        self.stale = others if prune else others.clear()
        written = hashes.join(entry.drop(columns), on=keys, how="left", maintain_order="left")
        self.entry = pl.concat([kept, written, others.clear() if prune else others], how="diagonal")
        """The table's entry once these writes are done."""

    def is_empty(self) -> bool:
        return self.altered.is_empty() and self.new.is_empty() and self.stale.is_empty()


def hashed(table: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """Return a table's entry: its keys, and a hash of each other value."""
    return table.select(*keys, pl.exclude(keys).hash())


def table_digest(table: pl.DataFrame) -> str:
    """Return a digest of a table's rows in any order."""
    hashes = table.hash_rows(0).sort().to_numpy().tobytes()
    return hashlib.sha256(str(table.schema).encode() + hashes).hexdigest()[:20]
