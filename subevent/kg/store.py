"""The project's nodes and edges in the graph, read as tables."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import polars as pl

from subevent.cypher import statement
from subevent.kg.connection import Connection

KEYS = {"Event": "phrase", "Definition": "synset", "EventType": "name", "Sentence": "id", "Document": "id"}
ALL_KEYS = KEYS | {"Project": "id"}
"""With the marker node, which no table holds."""
ENDS = {
    "CANDIDATE": ("Event", "Event"),
    "HAS_SUBEVENT": ("Event", "Event"),
    "SIMILAR_TO": ("Event", "Event"),
    "BEFORE": ("Event", "Event"),
    "CAUSES": ("Event", "Event"),
    "DEFINED_BY": ("Event", "Definition"),
    "SUGGESTS": ("Definition", "Event"),
    "OF_TYPE": ("Event", "EventType"),
    "IN": ("Sentence", "Document"),
}
Schema = Mapping[str, Any]
Columns = list[tuple[Any, ...]]

_NODES_A_PAGE = 1_000
_RENAMED = {"origin": "source"}


class Store:
    """Edge tables have `source` and `target` columns of node keys; every other column is a property.

    The property `source` of `HAS_SUBEVENT` is therefore the column `origin`.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def nodes(self, label: str, properties: Schema | None = None) -> pl.DataFrame:
        """The project's nodes of a label in key order: the key, and the properties asked for."""
        schema = {KEYS[label]: pl.String, **(properties or {})}
        return _table(self.pages(label, list(schema)), schema)

    def edges(self, kind: str, properties: Schema | None = None) -> pl.DataFrame:
        """The project's edges of a type, sorted by `source` and `target`."""
        schema = {"source": pl.String, "target": pl.String, **(properties or {})}
        return _table(self.pages(kind, stored_names(properties or {})), schema).sort("source", "target")

    def pages(self, name: str, properties: list[str]) -> Iterator[Columns]:
        """Some properties of a label's nodes or a type's edges. Before those, an edge has the keys of its ends."""
        if name in ENDS:
            label, target = ENDS[name]
            query = statement("export/edges", type=name, label=label, key=KEYS[label], target_key=KEYS[target])
        else:
            query = statement("export/nodes", label=name, key=ALL_KEYS[name])
        after = ""
        while after is not None:
            [page] = self.connection.read(query, after=after, limit=_NODES_A_PAGE, properties=properties)
            if page["rows"]:
                yield list(zip(*page["rows"], strict=True))
            after = page["last"]


def _table(pages: Iterable[Columns], schema: Schema) -> pl.DataFrame:
    tables = (
        pl.DataFrame([pl.Series(name, list(values), schema[name]) for name, values in zip(schema, page, strict=True)])
        for page in pages
    )
    return pl.concat([pl.DataFrame(schema=dict(schema)), *tables])


def stored_names(columns: Iterable[str]) -> list[str]:
    """The properties that hold these columns."""
    return [_RENAMED.get(name, name) for name in columns]
