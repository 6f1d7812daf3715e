"""Taking one graph out of a database, and leaving everything else there as it is."""

import tempfile
from pathlib import Path
from typing import Any

import polars as pl

from subevent.cypher import blanks, statement
from subevent.kg import ownership
from subevent.kg.connection import Connection
from subevent.kg.namespace import stored_name
from subevent.kg.schema import KEYS, LABELS, PUBLISH, RELATIONSHIPS
from subevent.kg.sync import Sync


def withdraw(connection: Connection, project: dict[str, Any]) -> dict[str, int]:
    """Delete the nodes, edges and indexes of the graph whose `marker` is `project`. If interrupted, call it again.

    Returns how many `nodes` and `edges` went, and how many nodes are `kept` because somebody added something to them.
    """
    before = ownership.sizes(connection)
    ownership.begin_stage(connection, PUBLISH, {name: None for name in project if name.startswith("stage_")})
    with tempfile.TemporaryDirectory() as ledger:
        store = Sync(connection, Path(ledger))
        for label in LABELS:
            store.sync_nodes(label, pl.DataFrame(schema={KEYS[label]: pl.String}))
        kept = sum(len(store.nodes(label)) for label in LABELS)
    labels = [stored_name(label, connection.address.namespace) for label in KEYS]
    for index in connection.read(statement("project/indexes"), labels=labels):
        connection.write(statement("project/drop_index", **index))
    after, stamps = ownership.sizes(connection), set(ownership.marker(connection, project["id"]) or ())
    connection.write(statement("project/release", blanks=blanks(stamps - {"format", "managed"})), remaining=kept)
    nodes, edges = (sum(before[name] - after[name] for name in names) for names in (LABELS, RELATIONSHIPS))
    return {"nodes": nodes, "edges": edges, "kept": kept}
