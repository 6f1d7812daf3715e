"""Making the graph match tables. A sync writes only what differs, and touches only what the project wrote."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import neo4j
import polars as pl

from subevent import progress
from subevent.cypher import statement
from subevent.errors import DatabaseError
from subevent.ingest.pairs import ENDS as PAIR
from subevent.kg.connection import Connection
from subevent.kg.ledger import Difference, Ledger, hashed
from subevent.kg.ownership import sizes
from subevent.kg.store import ENDS, KEYS, Store, stored_names

# What a node that stays for a user's sake loses, beside the columns of its table, and what it keeps, beside its key.
_CONTENT = {"Event": ["mentions", "communities", "embedding"], "Definition": ["communities"]}
_NAMING = {"Event": ["name", "trigger"]}

_NODES_A_BATCH = 5_000
_EDGES_A_BATCH = 20_000

Tables = Mapping[str, pl.DataFrame]


class Sync(Store):
    """It lasts for one operation. Properties that a table has no column for are left alone."""

    def __init__(self, connection: Connection, ledger_folder: Path) -> None:
        super().__init__(connection)
        self._ledger = Ledger(connection, ledger_folder)
        self._element_ids: dict[str, dict[str, str]] = {label: {} for label in KEYS}

    def sync(self, nodes: Tables, edges: Tables) -> None:
        """Several labels and types. Nodes go last, when their edges have gone, which keeps the ledger true."""
        for label, table in nodes.items():
            self.sync_nodes(label, table, prune=False)
        for kind, table in edges.items():
            self.sync_edges(kind, table)
        for label, table in nodes.items():
            self.sync_nodes(label, table)

    def sync_nodes(self, label: str, wanted: pl.DataFrame, prune: bool = True) -> None:
        """Make the label's nodes those of `wanted`."""
        names = {"label": label, "key": KEYS[label]}
        with self._changing(label, [KEYS[label]], wanted, lambda: self.nodes(label, wanted.schema), prune) as change:
            self._batches("update_nodes", names, change.altered, _NODES_A_BATCH, pl.DataFrame.to_dicts)
            self._batches("create_nodes", names, change.new, _NODES_A_BATCH, pl.DataFrame.to_dicts)
            if len(change.stale):
                change.entry = pl.concat([change.entry, self._prune(label, change.stale)], how="diagonal")

    def sync_edges(self, kind: str, wanted: pl.DataFrame) -> None:
        """Make the type's edges those of `wanted`, which has one row for a pair. Both ends must exist."""
        with self._changing(kind, PAIR, wanted, lambda: self.edges(kind, wanted.drop(PAIR).schema)) as change:
            self._write_edges("delete_edges", kind, change.stale.select(PAIR))
            self._write_edges("update_edges", kind, change.altered)
            self._write_edges("create_edges", kind, change.new)

    @contextmanager
    def _changing(
        self, name: str, keys: list[str], wanted: pl.DataFrame, read: Callable[[], pl.DataFrame], prune: bool = True
    ) -> Iterator[Difference]:
        """Yield what to write, and record the result once it is written."""
        entry = recalled = self._ledger.recall(name)
        if entry is None:
            entry = hashed(read() if sizes(self.connection)[name] else wanted.clear(), keys)
        change = Difference(entry, wanted, keys, prune)
        if needed := recalled is None or not change.is_empty():
            self._ledger.forget(name)
        yield change
        if needed:
            self._ledger.record(name, change.entry)

    def _prune(self, label: str, stale: pl.DataFrame) -> pl.DataFrame:
        """Returns the keys of the nodes that stay for a user's sake."""
        key, before = KEYS[label], sizes(self.connection)
        naming = ["managed", key, *_NAMING.get(label, [])]
        content = sorted({*stale.columns, *_CONTENT.get(label, [])} - {*naming})
        blanks = ", ".join(f"{name}: null" for name in content)
        names = {"label": label, "key": key, "naming": str(naming), "content": blanks}
        self._batches("delete_nodes", names, stale, _NODES_A_BATCH // 5, lambda rows: rows[key].to_list())
        for kind, size in sizes(self.connection).items():
            if size != before[kind]:
                self._ledger.forget(kind)
        self._element_ids[label].clear()
        return stale.select(key).filter(pl.col(key).is_in(list(self._found(label, stale[key]))))

    def _found(self, label: str, keys: pl.Series) -> dict[str, str]:
        """The element ids of those of the nodes that exist. Edges are written faster by these than by keys."""
        query = statement("export/element_ids", label=label, key=KEYS[label])
        known, distinct = self._element_ids[label], keys.unique().sort().to_list()
        unknown = [key for key in distinct if key not in known]
        for start in range(0, len(unknown), _EDGES_A_BATCH):
            [page] = self.connection.read(query, keys=unknown[start : start + _EDGES_A_BATCH])
            known.update(zip(page["keys"], page["ids"], strict=True))
        return {key: known[key] for key in distinct if key in known}

    def _write_edges(self, name: str, kind: str, table: pl.DataFrame) -> None:
        if table.is_empty():
            return
        table = table.sort(PAIR)
        for end, label in zip(PAIR, ENDS[kind], strict=True):
            ids = map(self._found(label, table[end]).get, table[end].to_list())
            table = table.with_columns(pl.Series(end, list(ids), pl.String))
            if table[end].has_nulls():
                for each in (*KEYS, *ENDS):
                    self._ledger.forget(each)
                raise DatabaseError(f"The {KEYS[label]} of a :{label} node was edited; `subevent build` restores it.")
        values = (f"{name}: edge[{i}]" for i, name in enumerate(stored_names(table.drop(PAIR).columns), 1))
        names = {"type": kind, "properties": ", ".join(["managed: true", *values])}
        self._batches(name, names, table, _EDGES_A_BATCH, _by_source)

    def _batches(
        self, name: str, names: dict[str, str], table: pl.DataFrame, size: int, shape: Callable[[pl.DataFrame], Any]
    ) -> None:
        if table.is_empty():
            return
        query = statement(f"load/{name}", **names)
        description = f"Writing {names.get('label') or names['type']}"
        # The next batch is shaped while the server is busy with this one.
        with ThreadPoolExecutor(1) as thread:
            upcoming = thread.submit(shape, table.head(size))
            for start in progress.track(range(0, len(table), size), description):
                rows, upcoming = upcoming.result(), thread.submit(shape, table.slice(start + size, size))
                self.write_once(query, rows, secrets.token_hex(8))

    def write_once(self, query: str, rows: Any, batch: str) -> None:
        """Apply a batch exactly once, even if its transaction is retried after a commit whose answer was lost."""

        def work(tx: neo4j.ManagedTransaction) -> None:
            if tx.run(statement("project/take_batch"), batch=batch).single():
                tx.run(query, rows=rows).consume()

        self.connection.transact(work)


def _by_source(edges: pl.DataFrame) -> list[Any]:
    grouped: dict[str, list[Any]] = {}
    for source, edge in zip(edges["source"].to_list(), edges.select("target", pl.exclude(PAIR)).rows(), strict=True):
        grouped.setdefault(source, []).append(edge)
    return list(grouped.items())
