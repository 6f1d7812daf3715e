"""Every property of the project's nodes and edges, a page at a time, whatever types their values have."""

import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import polars as pl

from subevent.cypher import statement
from subevent.kg.connection import Connection
from subevent.kg.schema import RELATIONSHIPS, pattern
from subevent.kg.store import Store

END_COLUMNS = [":source", ":target"]

_KINDS = {"STRING": "string", "FLOAT": "double", "INTEGER": "long", "BOOLEAN": "boolean"}  # the widest first
_DTYPES = {"string": pl.String, "double": pl.Float64, "float": pl.Float32, "long": pl.Int64, "boolean": pl.Boolean}


@dataclass(frozen=True)
class Property:
    """A property of a label's nodes or a type's edges."""

    name: str
    types: list[str]
    """The types of its values, as Cypher's `valueType` spells them."""

    @property
    def _words(self) -> set[str]:
        return set(re.findall(r"[A-Z]+", " ".join(self.types))) - {"NOT", "NULL"}

    @property
    def is_list(self) -> bool:
        return "LIST" in self._words

    @property
    def has_empty_lists(self) -> bool:
        return "NOTHING" in self._words

    @property
    def kind(self) -> str:
        """The type that holds all its values or their items, as GraphML and `neo4j-admin` name it."""
        if not self._words <= {*_KINDS, "LIST", "NOTHING"}:
            return "string"
        widest = next((kind for word, kind in _KINDS.items() if word in self._words), "string")
        return "float" if (self.name, widest) == ("embedding", "double") else widest

    def column(self, values: Iterable[Any]) -> pl.Series:
        """Return values as a column. Those of mixed or unusual types become text."""
        words, dtype = self._words - {"LIST", "NOTHING"}, _DTYPES[self.kind]
        if len(words) > 1 or not words <= _KINDS.keys() or len({kind[:4] == "LIST" for kind in self.types}) > 1:
            values, dtype = (None if each is None else self._as_text(each) for each in values), pl.String
        return (_lists(list(values), dtype) if self.is_list else pl.Series(list(values), dtype=dtype)).alias(self.name)

    def _as_text(self, value: Any) -> str | list[str]:
        items = value if isinstance(value, list) else [value]
        texts = [str(item).lower() if isinstance(item, bool) else str(item) for item in items]
        return texts if self.is_list else texts[0]


def _lists(rows: list[list[Any] | None], dtype: Any) -> pl.Series:
    """Make a column of lists from one of all their items, which is many times faster than from nested lists."""
    items = pl.Series([item for row in rows if row for item in row], dtype=dtype).implode()
    sizes = pl.DataFrame({"size": [None if row is None else len(row) for row in rows]}, {"size": pl.Int64})
    size = pl.col("size").fill_null(0)
    lists = pl.lit(items).list.slice(size.cum_sum() - size, size)
    return sizes.select(pl.when(pl.col("size").is_not_null()).then(lists)).to_series()


@dataclass(frozen=True)
class Table:
    """The nodes of a label or the edges of a type."""

    connection: Connection
    name: str
    properties: list[Property]

    def pages(self) -> Iterator[pl.DataFrame]:
        """Yield the rows in key order. An edge has its ends' keys in `END_COLUMNS`."""
        ends = [Property(name, ["STRING"]) for name in END_COLUMNS if self.name in RELATIONSHIPS]
        for columns in Store(self.connection).pages(self.name, [each.name for each in self.properties]):
            page = pl.DataFrame(
                [each.column(values) for each, values in zip(ends + self.properties, columns, strict=True)]
            )
            yield page.sort(END_COLUMNS) if ends else page


def tables(connection: Connection, names: Iterable[str]) -> list[Table]:
    """Return a table for each of these labels and types that the project has written."""

    def described(name: str) -> Table:
        rows = connection.read(statement("read/property_types", pattern=pattern(name)))
        return Table(connection, name, [Property(**row) for row in rows])

    with ThreadPoolExecutor(2) as threads:
        return [table for table in threads.map(described, names) if table.properties]
