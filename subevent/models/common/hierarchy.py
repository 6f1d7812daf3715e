"""The links that were found in a document, and the tree that its subevent links give."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from subevent.models.common.labels import BACKWARD, FORWARD, OTHER, labelled
from subevent.models.common.types import Floats, Indices

LINK_NAMES = {"subevent": "subevent", "temporal": "before", "causal": "causes"}
"""The name of a link, by the relation that a model is trained for."""
PASSAGE_EVENTS = 100
"""A document is linked in passages of so many events, since pairs grow with their square."""


class Found(NamedTuple):
    """`source` is the parent, the earlier event or the cause. Both ends are indices of mentions."""

    relation: str
    source: int
    target: int
    confidence: float


def consistent(pairs: Indices, probabilities: Floats, thresholds: Floats, transitive: bool) -> Indices:
    """Take links from the surest down, but none that closes a cycle.

    If `transitive`, a link brings all that it implies, and is taken only if together they are above their thresholds.
    """
    count, (first, second) = int(pairs.max()) + 1, pairs.T
    margins = np.zeros((count, count))
    margins[first, second] = probabilities[:, FORWARD] - thresholds
    margins[second, first] = probabilities[:, BACKWARD] - thresholds
    classes = labelled(probabilities, thresholds)
    links = np.vstack([pairs[classes == FORWARD], pairs[classes == BACKWARD, ::-1]])
    reaches, taken = np.eye(count, dtype=bool), np.zeros((count, count), dtype=bool)
    for source, target in links[np.argsort(-margins[links[:, 0], links[:, 1]], stable=True)]:
        implied = np.ix_(reaches[:, source], reaches[target])
        if not reaches[target, source] and not (transitive and margins[implied][~reaches[implied]].sum() < 0):
            reaches[implied] = taken[source, target] = True
    found = reaches if transitive else taken
    return np.select([found[first, second], found[second, first]], [FORWARD, BACKWARD], OTHER)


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
