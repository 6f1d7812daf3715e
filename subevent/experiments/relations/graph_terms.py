"""What the graph says of each pair of events in a document: the terms of the system `knowledge`."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from subevent import progress
from subevent.ingest.refinements import root
from subevent.models.common.types import Floats
from subevent.models.embeddings.encoder import Encoder
from subevent.phrase import Phrase
from subevent.vectors import unit

_TERMS = {
    "subevent": (
        "subevent exact",
        "subevent count",
        "subevent direction",
        "causes count",
        "causes direction",
        "step direction",
        "score",
        "score among parents",
    ),
    "causal": ("causes count", "causes direction", "before direction", "step count"),
    "temporal": ("before direction", "causes direction", "score direction"),
}
_EDGES = ("subevent", "before", "causes", "step")
_LEAST_COSINE, _SHARPNESS = 0.3, 4
_ADDED_TO_A_COUNT, _ADDED_TO_A_RATIO = 0.02, 0.05


class GraphTerms:
    """Counts of edges between triggers. A noun counts as its verb, and a trigger borrows from those like it."""

    def __init__(self, encoder: Encoder, relation: str) -> None:
        self._encoder, self._names, self._root = encoder, _TERMS[relation], cache(root)
        edges = {name: encoder.trigger_edges(name) for name in _EDGES}
        roots = sorted({self._root(end) for counts in edges.values() for pair in counts for end in pair})
        self._rows = {word: row for row, word in enumerate(roots)}
        self._vectors = unit(encoder.trained.words.lookup(roots))
        self._counts = {}
        for name in (name for name in _EDGES if any(term.startswith(name) for term in self._names)):
            ends = np.array([self._rows[self._root(end)] for pair in edges[name] for end in pair], dtype=np.int64)
            cells = list(edges[name].values()), (ends[::2], ends[1::2])
            self._counts[name] = csr_array(cells, shape=(len(roots),) * 2, dtype=np.float32)
        if missing := [name for name in self._counts if not edges[name]]:
            progress.log.warning(
                "The encoder has no %s edges, so `knowledge` knows less of %s relations.",
                " or ".join(missing),
                relation,
            )

    def of(self, events: Sequence[Phrase]) -> Floats:
        """Return an array of sources by targets by terms, each less its mean among these events."""
        roots = [self._root(event.trigger) for event in events]
        same = np.zeros((len(roots), len(self._rows)), dtype=np.float32)
        for row, word in zip(same, roots, strict=True):
            if word in self._rows:
                row[self._rows[word]] = 1
        cosines = np.maximum(unit(self._encoder.trained.words.lookup(roots)) @ self._vectors.T, same)
        alike = np.where(cosines >= _LEAST_COSINE, cosines**_SHARPNESS, 0)
        alike /= alike.sum(1, keepdims=True).clip(min=1e-6)
        score = self._encoder.score(events, events)
        terms = {"score": score, "score among parents": score - score.mean(0), "score direction": score - score.T}
        for name, counts in self._counts.items():
            smoothed = alike @ counts @ alike.T
            terms[f"{name} exact"] = np.log1p(same @ counts @ same.T)
            terms[f"{name} count"] = np.log(smoothed + _ADDED_TO_A_COUNT)
            terms[f"{name} direction"] = np.log((smoothed + _ADDED_TO_A_RATIO) / (smoothed.T + _ADDED_TO_A_RATIO))
        stacked = np.dstack([terms[name] for name in self._names])
        return stacked - stacked.mean((0, 1))
