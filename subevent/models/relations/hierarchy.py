"""The links that were found in a document, and the tree that its subevent links give."""

from collections.abc import Sequence
from typing import NamedTuple


class Found(NamedTuple):
    """`source` is the parent, the earlier event or the cause. Both ends are indices of mentions."""

    relation: str
    source: int
    target: int
    confidence: float


def nearest_parents(links: Sequence[Found]) -> dict[int, int]:
    """Map each subevent to the lowest of the events that it is part of; to the surest, if several are as low."""
    above: dict[int, list[Found]] = {}
    for link in links:
        if link.relation == "subevent":
            above.setdefault(link.target, []).append(link)
    parents: dict[int, int] = {}
    for child, options in above.items():
        parent = ancestor = max(options, key=lambda link: (len(above.get(link.source, ())), link.confidence)).source
        while ancestor in parents:
            ancestor = parents[ancestor]
        if ancestor != child:  # links that were decoded one by one may form a cycle
            parents[child] = parent
    return parents
