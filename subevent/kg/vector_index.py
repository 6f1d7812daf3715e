"""Event embeddings in Neo4j, under a vector index."""

from collections.abc import Sequence
from typing import Any

from subevent import progress
from subevent.cypher import statement
from subevent.kg.connection import Connection, Rows
from subevent.kg.namespace import stored_name

_NUMBER_BATCH_SIZE = 250_000
_NODE_BATCH_SIZE = 5_000
_FEW_VECTORS = 100


def write_vectors(connection: Connection, phrases: Sequence[str], vectors: Any, model: str | None = None) -> None:
    """Make these the only vectors. Those that the same `model` wrote before stay.

    Otherwise the index is built afterwards, which is faster and lets their length change. A few vectors go into the
    index that is there, since dropping one makes Neo4j plan every query again.
    """
    [held] = connection.read(statement("embeddings/held"))
    kept = set(held["phrases"]).intersection(phrases) if model and held["model"] == model else set()
    if not kept:
        connection.write(statement("project/stamp"), stamps={"vectors_model": None})
        if len(phrases) > _FEW_VECTORS or _indexed_size(connection) != vectors.shape[1]:
            connection.write(statement("embeddings/drop_index"))
    stale = [phrase for phrase in held["phrases"] if phrase not in kept]
    for start in range(0, len(stale), _NODE_BATCH_SIZE):
        connection.write(statement("embeddings/clear"), phrases=stale[start : start + _NODE_BATCH_SIZE])
    connection.write(statement("project/stamp"), stamps={"vectors_model": model})
    missing, size = (
        [i for i, phrase in enumerate(phrases) if phrase not in kept],
        _NUMBER_BATCH_SIZE // vectors.shape[1],
    )
    for start in progress.track(range(0, len(missing), size), "Writing embeddings"):
        rows = missing[start : start + size]
        connection.write(
            statement("embeddings/write"), phrases=[phrases[i] for i in rows], vectors=vectors[rows].tolist()
        )
    with progress.task("Indexing embeddings"):
        connection.write(statement("embeddings/create_index", size=str(vectors.shape[1])))
        connection.read(statement("embeddings/await_index"))


def _indexed_size(connection: Connection) -> int | None:
    name = stored_name("subevent_event_embedding", connection.address.namespace)
    return next((row["size"] for row in connection.read(statement("embeddings/index_size"), name=name)), None)


def stored_vector(connection: Connection, phrase: str) -> list[float] | None:
    return next((row["vector"] for row in connection.read(statement("embeddings/vector"), phrase=phrase)), None)


def nearest(connection: Connection, phrase: str, vector: list[float], limit: int) -> Rows:
    """Return the events other than `phrase` whose vectors have the highest cosine with `vector`."""
    return connection.read(statement("embeddings/nearest"), phrase=phrase, vector=vector, limit=limit)


def event_count(connection: Connection) -> int:
    return int(connection.read(statement("embeddings/event_count"))[0]["events"])


def paired(connection: Connection, phrase: str) -> list[str]:
    return list(connection.read(statement("embeddings/paired"), phrase=phrase)[0]["phrases"])


def communities(connection: Connection, phrases: list[str]) -> dict[str, list[int]]:
    """Return the communities of those of some events that the graph has."""
    rows = connection.read(statement("embeddings/communities"), phrases=phrases)
    return {row["phrase"]: row["communities"] for row in rows}
