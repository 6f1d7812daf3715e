"""Making the graph match tables. A sync writes only what differs, and touches only what the project wrote."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import neo4j
import polars as pl

from subevent import progress
from subevent.cypher import blanks, quoted, statement
from subevent.errors import DatabaseError
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.kg.connection import Connection
from subevent.kg.ledger import Difference, Ledger, hashed
from subevent.kg.ownership import size, sizes
from subevent.kg.schema import KEYS, LABELS, RELATIONSHIPS
from subevent.kg.store import Store, stored_names

_NODE_BATCH_SIZE = 5_000
_EDGE_BATCH_SIZE = 20_000
_DECIMALS = 4

Tables = Mapping[str, pl.DataFrame]


class Sync(Store):
    """A writer of the graph's tables. Properties that a table has no column for are left alone."""

    def __init__(self, connection: Connection, ledger_folder: Path) -> None:
        super().__init__(connection)
        self._ledger = Ledger(connection, ledger_folder)
        self._element_ids: dict[str, dict[str, str]] = {label: {} for label in LABELS}

    def sync(self, nodes: Tables, edges: Tables) -> None:
        """Sync several labels and types. Nodes go last, when their edges have gone, which keeps the ledger true."""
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
            self._batches("update_nodes", names, change.altered, _NODE_BATCH_SIZE, pl.DataFrame.to_dicts)
            if len(change.new):  # one of them may get the id of a node that somebody has deleted
                self._element_ids[label].clear()
            self._batches("create_nodes", names, change.new, _NODE_BATCH_SIZE, pl.DataFrame.to_dicts)
            if len(change.stale):
                change.entry = pl.concat([change.entry, self._prune(label, change.stale)], how="diagonal")

    def sync_edges(self, kind: str, wanted: pl.DataFrame) -> None:
        """Make the type's edges those of `wanted`, which has one row for a pair. Both ends must exist.

        Fractions are rounded, since Browser shows every digit.
        """
        wanted = wanted.with_columns(pl.col(pl.Float32, pl.Float64).cast(pl.Float64).round(_DECIMALS))
        with self._changing(
            kind, PAIR_COLUMNS, wanted, lambda: self.edges(kind, wanted.drop(PAIR_COLUMNS).schema)
        ) as change:
            self._write_edges("delete_edges", kind, change.stale.select(PAIR_COLUMNS))
            self._write_edges("update_edges", kind, change.altered)
            self._write_edges("create_edges", kind, change.new)

    @contextmanager
    def _changing(
        self, name: str, keys: list[str], wanted: pl.DataFrame, read: Callable[[], pl.DataFrame], prune: bool = True
    ) -> Iterator[Difference]:
        """Yield what to write, and record the result once it is written."""
        entry = recalled = self._ledger.recall(name)
        if entry is None:
            entry = hashed(read() if size(self.connection, name) else wanted.clear(), keys)
        change = Difference(entry, wanted, keys, prune)
        if needed := recalled is None or not change.is_empty():
            self._ledger.forget(name)
        yield change
        if needed:
            self._ledger.record(name, change.entry)

    def _prune(self, label: str, stale: pl.DataFrame) -> pl.DataFrame:
        """Delete nodes, and return the keys of those that stay because a user has added something to them."""
        key, before = KEYS[label], sizes(self.connection)
        naming = ["managed", key, *LABELS[label].naming]
        content = sorted({*stale.columns, *LABELS[label].content, *self._ledger.columns(label)} - {*naming})
        names = {"label": label, "key": key, "naming": str(naming), "content": blanks(content)}
        self._batches("delete_nodes", names, stale, _NODE_BATCH_SIZE // 5, lambda rows: rows[key].to_list())
        for kind, count in sizes(self.connection).items():
            if count != before[kind]:
                self._ledger.forget(kind)
        self._element_ids[label].clear()
        return stale.select(key).filter(pl.col(key).is_in(list(self._found(label, stale[key]))))

    def _found(self, label: str, keys: pl.Series) -> dict[str, str]:
        """Return the element ids of those of the nodes that exist. Edges are written faster by these than by keys."""
        query = statement("load/element_ids", label=label, key=KEYS[label])
        known, distinct = self._element_ids[label], keys.unique().sort().to_list()
        unknown = [key for key in distinct if key not in known]
        for start in range(0, len(unknown), _EDGE_BATCH_SIZE):
            [page] = self.connection.read(query, keys=unknown[start : start + _EDGE_BATCH_SIZE])
            known.update(zip(page["keys"], page["ids"], strict=True))
        return {key: known[key] for key in distinct if key in known}

    def _write_edges(self, name: str, kind: str, table: pl.DataFrame) -> None:
        if table.is_empty():
            return
        start, end = RELATIONSHIPS[kind].ends
        sources, targets = table["source"].unique(), table["target"].unique()
        ids = self._found(start, sources), self._found(end, targets)
        values = (
            f"{quoted(name)}: edge[{i}]" for i, name in enumerate(stored_names(table.drop(PAIR_COLUMNS).columns), 1)
        )
        names = {"type": kind, "start": start, "end": end, "properties": ", ".join(["managed: true", *values])}
        lacks_nodes = sum(map(len, ids)) < len(sources) + len(targets)
        if lacks_nodes or self._batches(
            name, names, table.sort(PAIR_COLUMNS), _EDGE_BATCH_SIZE, partial(_by_source, *ids)
        ):
            for each in (*LABELS, *RELATIONSHIPS):
                self._ledger.forget(each)
            keys = " or the ".join(f"{KEYS[label]} of a :{label} node" for label in dict.fromkeys((start, end)))
            raise DatabaseError(f"The {keys} was edited, or the node deleted; `subevent build` restores it.")

    def _batches(
        self, name: str, names: dict[str, str], table: pl.DataFrame, size: int, shape: Callable[[pl.DataFrame], Any]
    ) -> int:
        """Write a table, and return the number of its edges that lacked an end."""
        if table.is_empty():
            return 0
        query, missing = statement(f"load/{name}", **names), 0
        description = f"Writing {names.get('label') or names['type']}"
        # The next batch is shaped while the server is busy with this one.
        with ThreadPoolExecutor(1) as thread:
            upcoming = thread.submit(shape, table.head(size))
            for start in progress.track(range(0, len(table), size), description):
                rows, upcoming = upcoming.result(), thread.submit(shape, table.slice(start + size, size))
                if (found := self.write_once(query, rows, secrets.token_hex(8))) is not None:
                    missing += min(size, len(table) - start) - found
        return missing

    def write_once(self, query: str, rows: Any, batch: str) -> int | None:
        """Apply a batch exactly once, even if its transaction is retried after a commit whose answer was lost.

        Returns the number that the statement returns, if it has one and ran.
        """
        take_batch, cypher = map(self.connection.prepared, (statement("project/take_batch"), query))

        def work(tx: neo4j.ManagedTransaction) -> int | None:
            if tx.run(take_batch, batch=batch).single():
                return next(iter(tx.run(cypher, rows=rows).value()), None)
            return None

        return self.connection.transact(work)


def _by_source(source_ids: Mapping[str, str], target_ids: Mapping[str, str], edges: pl.DataFrame) -> list[Any]:
    """Return a batch as `create_edges` takes it."""
    grouped: dict[str, list[Any]] = {}
    for source, target, *values in edges.select(*PAIR_COLUMNS, pl.exclude(PAIR_COLUMNS)).rows():
        grouped.setdefault(source_ids[source], []).append([target_ids[target], *values])
    return list(grouped.items())
