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
    """Hold out the subevent edges of random pairs of triggers for the test. None if there are too few.

    `[battle]` to `[kill] soldier` and to `[kill] rebel` are near copies, so both are tested or neither is. Validation
    takes single edges from the rest: on whole pairs of triggers, training would stop before it had learnt the graph.
    Each draw is a hash, so most held-out edges stay so when the graph grows.
    """
    if len(edges.pairs) < FEWEST_TO_SPLIT or not test_edges:
        return None

    def draw(ends: tuple[str, str]) -> bytes:
        return hashlib.blake2b("\t".join([str(seed), *ends]).encode(), digest_size=8).digest()

    named = dict(zip(np.flatnonzero(edges.triples[:, 1] == SUBEVENT).tolist(), edges.named_pairs(), strict=True))
    groups: dict[tuple[str, str], list[int]] = {}
    for row, (parent, child) in named.items():
        groups.setdefault((Phrase.split(parent).trigger, Phrase.split(child).trigger), []).append(row)
    size = min(test_edges, int(len(named) * _HELD_OUT_SHARE))
    test: list[int] = []
    for triggers in sorted(groups, key=draw):
        if len(test) + len(groups[triggers]) <= size:
            test += groups[triggers]
    if not test:
        return None
    validation = sorted(named.keys() - test, key=lambda row: draw(named[row]))[-((size + 2) // 3) :]
    train = np.setdiff1d(np.arange(len(edges)), test + validation)
    return Split(edges.subset(train), edges.subset(np.sort(validation)), edges.subset(np.sort(test)))
