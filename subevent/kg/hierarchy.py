"""Walking `HAS_SUBEVENT` edges down to children or up to parents."""

from collections.abc import Mapping, Sequence
from math import log
from typing import Any

from subevent.cypher import statement
from subevent.kg.connection import Connection, Rows
from subevent.kg.lookup import Relatives

EDGE_COLUMNS = ("parent", "child", "confidence", "support", "source")
NEAR_AND_FAR = {"children": ("parent", "child"), "parents": ("child", "parent")}
"""The end of an edge that a walk leaves, and the end that it reaches."""

Support = Mapping[tuple[str, str], int]
"""The support that some documents give to each pair of a parent and a child."""

_PARENT_PAGE_SIZE = 1_000


def subevent_edges(
    connection: Connection, phrases: Sequence[str], relatives: Relatives, support: Support | None = None
) -> Rows:
    """Return the edges from the phrases to their children or parents, best first; with `support`, only those in it."""
    [found] = connection.read(statement("read/subevent_edges", end=NEAR_AND_FAR[relatives][0]), phrases=list(phrases))
    edges = [dict(zip(EDGE_COLUMNS, edge, strict=True)) for edge in found["edges"]]
    if support is None:
        return edges
    edges = [edge | {"support": count} for edge in edges if (count := support.get((edge["parent"], edge["child"])))]
    return sorted(edges, key=lambda edge: -edge["confidence"] * log(2 + edge["support"]))


def all_edges(connection: Connection, rejected: bool = False) -> list[list[Any]]:
    """Return every subevent edge as a list of `EDGE_COLUMNS`, or every rejected candidate with its reason last."""
    query = statement("read/rejected_pairs") if rejected else statement("read/subevent_edges", end="parent")
    [found] = connection.read(statement("read/parents_of_any", type="CANDIDATE" if rejected else "HAS_SUBEVENT"))
    parents = found["phrases"]
    pages = (parents[start : start + _PARENT_PAGE_SIZE] for start in range(0, len(parents), _PARENT_PAGE_SIZE))
    return [edge for page in pages for edge in connection.read(query, phrases=page)[0]["edges"]]


def walk(
    connection: Connection,
    phrases: Sequence[str],
    relatives: Relatives,
    depth: int,
    limit: int | None,
    support: Support | None = None,
) -> tuple[Rows, int]:
    """Return edges level by level, each with its `level`, and how many `limit` left out.

    `limit` applies to the starting phrases together and then to each event. No event is expanded twice, so cycles end.
    """
    near, far = NEAR_AND_FAR[relatives]
    rows: Rows = []
    seen, frontier, omitted = set(phrases), list(phrases), 0
    for level in range(1, depth + 1):
        branches: dict[str | None, Rows] = {}
        for edge in subevent_edges(connection, frontier, relatives, support):
            branches.setdefault(edge[near] if level > 1 else None, []).append(edge | {"level": level})
        kept = [edge for branch in branches.values() for edge in branch[:limit]]
        omitted += sum(map(len, branches.values())) - len(kept)
        rows += kept
        frontier = sorted({edge[far] for edge in kept} - seen)
        seen.update(frontier)
        if not frontier:
            break
    return rows, omitted
