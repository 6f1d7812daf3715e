"""The edges that embeddings are trained on, and their split."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subevent.phrase import Phrase

Ids = NDArray[np.int64]
Edge = tuple[str, str, float]
"""Source phrase, target phrase (both canonical) and confidence."""

SUBEVENT = 0
"""The number of the subevent relation."""
FEWEST_TO_SPLIT = 200
_HELD_OUT_SHARE = 1 / 9
_LEAST_CONFIDENCE = 0.01


@dataclass(frozen=True)
class Edges:
    phrases: list[str]
    """The phrases, sorted. Parts of a split keep the whole list, so that numbers mean the same in each."""
    relations: list[str]
    triples: Ids
    """Rows of source, relation and target."""
    confidence: NDArray[np.float64]

    @classmethod
    def of(cls, subevents: Iterable[Edge], further: Mapping[str, Iterable[Edge]] | None = None) -> "Edges":
        """Number the edges, whatever their order. A repeated edge keeps its highest confidence."""
        relations = {"subevent": subevents, **dict(sorted((further or {}).items()))}
        best: dict[tuple[str, int, str], float] = {}
        for relation, edges in enumerate(relations.values()):
            for source, target, confidence in edges:
                key = source, relation, target
                best[key] = max(confidence, best.get(key, _LEAST_CONFIDENCE))
        keys = sorted(best)
        phrases = sorted({end for source, _, target in keys for end in (source, target)})
        ids = {phrase: i for i, phrase in enumerate(phrases)}
        triples = np.array([(ids[s], relation, ids[t]) for s, relation, t in keys], dtype=np.int64).reshape(-1, 3)
        return cls(phrases, list(relations), triples, np.array([best[key] for key in keys]))

    def __len__(self) -> int:
        return len(self.triples)

    def __add__(self, other: "Edges") -> "Edges":
        """Two parts of a split together."""
        return replace(
            self, triples=np.r_[self.triples, other.triples], confidence=np.r_[self.confidence, other.confidence]
        )

    def subset(self, rows: Ids | NDArray[np.bool_]) -> "Edges":
        return replace(self, triples=self.triples[rows], confidence=self.confidence[rows])

    @cached_property
    def pairs(self) -> Ids:
        """Rows of parent and child."""
        return self.triples[self.triples[:, 1] == SUBEVENT][:, [0, 2]]

    @cached_property
    def seen(self) -> NDArray[np.bool_]:
        """Whether each phrase is on one of these edges."""
        return np.bincount(self.triples[:, [0, 2]].ravel(), minlength=len(self.phrases)) > 0

    def named_pairs(self) -> list[tuple[str, str]]:
        return [(self.phrases[parent], self.phrases[child]) for parent, child in self.pairs.tolist()]


class Split(NamedTuple):
    train: Edges
    validation: Edges
    test: Edges


def split(edges: Edges, test_edges: int, seed: int) -> Split | None:
    """Hold out the subevent edges of random pairs of triggers. None if there are too few.

    `[battle]` to `[kill] soldier` and to `[kill] rebel` are near copies, so they are always in the same part. The draw
    is a hash of the two triggers, so most held-out edges stay so when the graph grows.
    """
    if len(edges.pairs) < FEWEST_TO_SPLIT or not test_edges:
        return None
    triggers = [Phrase.split(phrase).trigger for phrase in edges.phrases]
    groups: dict[str, list[int]] = {}
    rows = np.flatnonzero(edges.triples[:, 1] == SUBEVENT).tolist()
    for row, (parent, child) in zip(rows, edges.pairs.tolist(), strict=True):
        groups.setdefault(f"{seed}\t{triggers[parent]}\t{triggers[child]}", []).append(row)
    order = sorted(groups, key=lambda name: hashlib.blake2b(name.encode(), digest_size=8).digest())
    size = min(test_edges, int(len(rows) * _HELD_OUT_SHARE))
    test = _take(groups, order, size)
    validation = _take(groups, reversed(order), (size + 2) // 3)
    if not len(test):
        return None
    train = np.setdiff1d(np.arange(len(edges)), np.r_[test, validation])
    return Split(edges.subset(train), edges.subset(validation), edges.subset(test))


def _take(groups: dict[str, list[int]], order: Iterable[str], most: int) -> Ids:
    """Remove from `groups` each one that still fits among `most` rows, and return their rows."""
    taken: list[int] = []
    for name in order:
        if name in groups and len(taken) + len(groups[name]) <= most:
            taken += groups.pop(name)
    return np.array(sorted(taken), dtype=np.int64)
