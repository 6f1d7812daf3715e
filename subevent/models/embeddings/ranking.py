"""Filtered ranks (Bordes et al., 2013) of held-out parents and children among all phrases."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from subevent.models.embeddings.edges import Edges, Ids
from subevent.models.embeddings.interactions import TrainedInteraction
from subevent.vectors import Matrix

Side = Literal["parent", "child"]
SIDES: tuple[Side, ...] = ("parent", "child")
System = Callable[[Ids, Side], Matrix]
"""Given phrases and the side that is missing, a score for every phrase on that side: given by all phrases."""

_SCORES_PER_BLOCK = 1 << 22


def oriented(edges: Edges, missing: Side) -> Ids:
    """Rows of the given phrase and the missing one."""
    return edges.pairs[:, ::-1] if missing == "parent" else edges.pairs


def answers(edges: Edges, missing: Side) -> csr_array:
    """Given by missing phrases, with a one for each edge."""
    given, wanted = oriented(edges, missing).T
    return csr_array((np.ones(len(given), dtype=np.float32), (given, wanted)), shape=(len(edges.phrases),) * 2)


def embedding_system(vectors: Matrix, scorer: TrainedInteraction) -> System:
    def scores(given: Ids, missing: Side) -> Matrix:
        return scorer(vectors, vectors[given]).T if missing == "parent" else scorer(vectors[given], vectors)

    return scores


def filtered_ranks(system: System, held_out: Edges, known: Edges, missing: Side) -> NDArray[np.float64]:
    """The rank of each held-out answer once the other `known` answers are removed. Ties share their mean rank."""
    given, wanted = oriented(held_out, missing).T
    true = answers(known, missing)
    ranks = np.empty(len(given))
    order = np.argsort(given, kind="stable")
    size = max(1, _SCORES_PER_BLOCK // len(known.phrases))
    for start in range(0, len(order), size):
        block = order[start : start + size]
        distinct, inverse = np.unique(given[block], return_inverse=True)
        scores = np.ascontiguousarray(system(distinct, missing))[inverse]
        rows = np.arange(len(block))
        own = scores[rows, wanted[block]][:, None]
        scores[true[given[block]].nonzero()] = -np.inf
        scores[rows, wanted[block]] = -np.inf
        ranks[block] = 1 + np.count_nonzero(scores > own, axis=1) + np.count_nonzero(scores == own, axis=1) / 2
    return ranks


def metrics(ranks: NDArray[np.float64]) -> dict[str, float]:
    values = {"mrr": 1 / ranks, "hits@1": ranks <= 1, "hits@10": ranks <= 10}
    return {name: round(float(value.mean()), 4) for name, value in values.items()}
