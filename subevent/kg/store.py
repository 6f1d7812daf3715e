"""The project's nodes and edges in the graph, read as tables."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Any

import polars as pl

from subevent.cypher import statement
from subevent.kg.connection import Connection
from subevent.kg.schema import KEYS, RELATIONSHIPS

Schema = Mapping[str, Any]
Columns = list[tuple[Any, ...]]

_NODE_PAGE_SIZE, _PAGES_AHEAD = 1_000, 3
_RENAMED = {"origin": "source"}


class Store:
    """A reader of the graph's tables.

    Edge tables have `source` and `target` columns of node keys, and every other column is a property.
    The property `source` of `HAS_SUBEVENT` is therefore the column `origin`.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def nodes(self, label: str, properties: Schema | None = None) -> pl.DataFrame:
        """Return the project's nodes of a label in key order: the key, and the properties asked for."""
        schema = {KEYS[label]: pl.String, **(properties or {})}
        return _table(self.pages(label, list(schema)), schema)

    def edges(self, kind: str, properties: Schema | None = None) -> pl.DataFrame:
        """Return the project's edges of a type, sorted by `source` and `target`."""
        schema = {"source": pl.String, "target": pl.String, **(properties or {})}
        return _table(self.pages(kind, stored_names(properties or {})), schema).sort("source", "target")

    def pages(self, name: str, properties: list[str]) -> Iterator[Columns]:
        """Yield some properties of a label's nodes or a type's edges. An edge has the keys of its ends before those."""
        if name in RELATIONSHIPS:
            label, target = RELATIONSHIPS[name].ends
            query = statement("export/edges", type=name, label=label, key=KEYS[label], target_key=KEYS[target])
        else:
            label, query = name, statement("export/nodes", label=name, key=KEYS[name])
        [found] = self.connection.read(
            statement("export/page_starts", label=label, key=KEYS[label]), size=_NODE_PAGE_SIZE
        )
        read = partial(self.connection.read, query, properties=properties, size=_NODE_PAGE_SIZE)
        # The server makes the next pages while the caller is busy with this one.
        with ThreadPoolExecutor(_PAGES_AHEAD) as threads:
            asked = (threads.submit(read, after=after) for after in found["starts"])
            upcoming = deque(islice(asked, _PAGES_AHEAD))
            while upcoming:
                [page] = upcoming.popleft().result()
                upcoming.extend(islice(asked, 1))
                if page["rows"]:
                    yield list(zip(*page["rows"], strict=True))


def _table(pages: Iterable[Columns], schema: Schema) -> pl.DataFrame:
    tables = (
        pl.DataFrame([pl.Series(name, list(values), schema[name]) for name, values in zip(schema, page, strict=True)])
        for page in pages
    )
    return pl.concat([pl.DataFrame(schema=dict(schema)), *tables])


def stored_names(columns: Iterable[str]) -> list[str]:
    """Return the properties that hold these columns."""
    return [_RENAMED.get(name, name) for name in columns]
