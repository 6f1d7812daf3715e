"""The pairs that are drawn around an event, after Figure 2 of the subevent paper."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from subevent.kg.connection import Rows
from subevent.kg.hierarchy import NEAR_AND_FAR
from subevent.kg.lookup import Relatives

ROLES = ("parent", "event", "child", "other")
"""The columns from left to right. The last holds the children's other parents."""

EdgeReader = Callable[[Sequence[str], Relatives], Rows]
"""Returns the edges from some phrases to their children or parents, as `hierarchy.subevent_edges` does."""


class Surroundings(NamedTuple):
    columns: dict[str, list[str]]
    """The phrases of each role, from the top down."""
    edges: Rows
    """Every edge between two of those phrases."""
    parents: dict[str, list[str]]
    """All parents of each of them, drawn or not, the best supported first."""
    children: dict[str, list[str]]
    """All children of each of the event's own phrases."""


def surroundings(edges_of: EdgeReader, phrases: Sequence[str], limit: int) -> Surroundings:
    """Choose at most `limit` children of the phrases, some parents, and the events that share most children."""
    below, above = (_best_supported(edges_of, phrases, relatives) for relatives in ("children", "parents"))
    down = below[:limit]
    up = above[: max(limit - len(down), limit // 3, 1)]
    own = {edge["parent"] for edge in down} | {edge["child"] for edge in up}
    roles = {phrase: "event" for phrase in phrases if phrase in own}
    for role, edges in (("child", down), ("parent", up)):
        roles |= {edge[role]: role for edge in edges if edge[role] not in roles}
    beside = edges_of([edge["child"] for edge in down], "parents")
    sharing = Counter(
        edge["parent"] for edge in beside if edge["parent"] not in roles and edge["parent"] not in phrases
    )
    roles |= {parent: "other" for parent, _ in sharing.most_common(max(limit // 4, 1))}
    upward = sorted(edges_of(list(roles), "parents"), key=lambda edge: -edge["support"])
    return Surroundings(
        columns={role: found for role in ROLES if (found := [phrase for phrase in roles if roles[phrase] == role])},
        edges=[edge for edge in upward if edge["parent"] in roles],
        parents=_relatives(upward, "parents"),
        children=_relatives(below, "children"),
    )


def _best_supported(edges_of: EdgeReader, phrases: Sequence[str], relatives: Relatives) -> Rows:
    """Sort one phrase's edges before the next one's, or a bare trigger would give many scattered pairs."""
    rank = {phrase: place for place, phrase in enumerate(phrases)}
    near = NEAR_AND_FAR[relatives][0]
    return sorted(edges_of(phrases, relatives), key=lambda edge: (rank[edge[near]], -edge["support"]))


def _relatives(edges: Rows, relatives: Relatives) -> dict[str, list[str]]:
    near, far = NEAR_AND_FAR[relatives]
    found: dict[str, list[str]] = {}
    for edge in edges:
        found.setdefault(edge[near], []).append(edge[far])
    return found
