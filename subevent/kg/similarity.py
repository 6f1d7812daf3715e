"""Similarity edges between event phrases (section 4.2.1).

The paper's similarity, the mean cosine over all pairs of words, is the dot product of the mean unit vectors.
"""

from collections.abc import Sequence

import numba
import numpy as np
import polars as pl
from numpy.typing import NDArray

from subevent import progress
from subevent.phrase import Phrase
from subevent.settings.graph import CheckSettings
from subevent.vectors import Matrix, WordVectors

GOOGLE_NEWS_THRESHOLD = 0.3
MOST_COMPARED_IN_FULL = 50_000
"""Among more phrases than this, an index finds the nearest, and misses a few."""

_BLOCK_CELLS = 1 << 23
_DENSITY_SAMPLE = 3_000
_ROUNDING = 1e-5
_SHORTLIST_FACTOR = 4
_STRETCH = 128


def phrase_vectors(phrases: Sequence[str], vectors: WordVectors) -> Matrix:
    """Each phrase as its event word and its argument."""
    split = map(Phrase.split, phrases)
    return vectors.mean_units([[word for word in (phrase.trigger, phrase.argument) if word] for phrase in split])


def threshold_at_density(means: Matrix, density: float) -> float:
    """The similarity that this share of all pairs exceeds, from an evenly spaced sample of the phrases."""
    sample = means[:: max(1, len(means) // _DENSITY_SAMPLE)]
    if len(sample) < 2:
        return 1.0
    scores = (sample @ sample.T)[np.triu_indices(len(sample), 1)]
    return max(0.0, round(float(np.quantile(scores, 1 - density)), 4))


def similar_pairs(means: Matrix, threshold: float, neighbours: int = 0, workers: int = 1) -> pl.DataFrame:
    """`first` < `second` and `weight` for the rows more similar than `threshold`.

    With `neighbours`, a pair must also be among that many nearest to one of its rows.
    """
    is_large = neighbours and len(means) > MOST_COMPARED_IN_FULL
    pairs = _indexed_pairs(means, neighbours, workers) if is_large else _compared_pairs(means, threshold, neighbours)
    table = pl.DataFrame({"first": pairs[:, 0], "second": pairs[:, 1], "weight": _exact(means, pairs)})
    table = table.filter(pl.col("weight") > threshold)
    return table.unique(["first", "second"]).sort("first", "second") if neighbours else table


def _indexed_pairs(means: Matrix, neighbours: int, workers: int) -> NDArray[np.int32]:
    """Pair each row with the nearest of those that an index suggests."""
    from subevent.kg.neighbour_index import likely_neighbours

    found, start = [], 0
    for others in likely_neighbours(means, _SHORTLIST_FACTOR * neighbours, workers):
        own = np.arange(start, start := start + len(others))[:, None]
        pairs = np.stack(np.broadcast_arrays(own, np.where(others < 0, own, others)), axis=2).astype(np.int32)
        weights = _exact(means, pairs.reshape(-1, 2)).reshape(others.shape)
        weights[pairs[..., 1] == own] = -np.inf
        nearest = np.lexsort((others, -weights))[:, :neighbours, None]
        kept = np.take_along_axis(pairs, nearest, axis=1).reshape(-1, 2)
        found.append(np.sort(kept[kept[:, 0] != kept[:, 1]]))
    return np.concatenate(found)


def _compared_pairs(means: Matrix, threshold: float, neighbours: int) -> NDArray[np.int32]:
    """Compare every two rows, a block at a time."""
    found, floor = [np.empty((0, 2), np.int32)], np.float32(threshold - _ROUNDING)
    best, where = np.full((len(means), neighbours), floor), np.full((len(means), neighbours), -1, np.int32)
    worst = np.full(len(means), floor)
    step = max(256, _BLOCK_CELLS // max(len(means), 1))
    scores = np.empty(min(step, len(means)) * len(means), np.float32)
    for start in progress.track(range(0, len(means), step), "Comparing phrases"):
        rows, columns = means[start : start + step], means[start:]
        block = np.matmul(rows, columns.T, out=scores[: len(rows) * len(columns)].reshape(len(rows), -1))
        if neighbours:
            _keep_nearest(block, start, best, where, worst)
        else:
            found.append(_above(block, start, floor))
    found.append(np.sort(np.column_stack([np.nonzero(where >= 0)[0].astype(np.int32), where[where >= 0]])))
    return np.concatenate(found)


@numba.njit(cache=True, nogil=True)
def _above(block: Matrix, start: int, floor: np.float32) -> NDArray[np.int32]:
    """The pairs right of the diagonal in a block whose rows and columns both begin at `start`."""
    pairs = np.empty((np.count_nonzero(block > floor), 2), np.int32)
    count = 0
    for i in range(block.shape[0]):
        for j in range(i + 1, block.shape[1]):
            if block[i, j] > floor:
                pairs[count, 0], pairs[count, 1] = start + i, start + j
                count += 1
    return pairs[:count]


@numba.njit(cache=True, nogil=True)
def _keep_nearest(block: Matrix, start: int, best: Matrix, where: NDArray[np.int32], worst: Matrix) -> None:
    """Offer each pair of such a block to both its ends. Few scores beat the `worst` that an end has kept."""
    for i in range(block.shape[0]):
        own, row, others = start + i, block[i, i + 1 :], worst[start + i + 1 :]
        for first in range(0, len(row), _STRETCH):
            scores, floors = row[first : first + _STRETCH], others[first : first + _STRETCH]
            floor, has_better = worst[own], False
            for j in range(len(scores)):  # without branches, so that it is vectorised
                has_better |= (scores[j] > floor) | (scores[j] > floors[j])
            for j in range(len(scores) if has_better else 0):
                other = own + 1 + first + j
                if scores[j] > worst[own]:
                    worst[own] = _insert(best[own], where[own], scores[j], other)
                if scores[j] > floors[j]:
                    floors[j] = _insert(best[other], where[other], scores[j], own)


@numba.njit(cache=True, nogil=True)
def _insert(best: Matrix, where: NDArray[np.int32], score: np.float32, other: int) -> np.float32:
    """Put a score in its place, after its equals. Returns the worst that is now kept."""
    slot = len(best) - 1
    while slot > 0 and best[slot - 1] < score:
        best[slot], where[slot] = best[slot - 1], where[slot - 1]
        slot -= 1
    best[slot], where[slot] = score, other
    return best[-1]


@numba.njit(cache=True, nogil=True, fastmath=True)
def _exact(means: Matrix, pairs: NDArray[np.int32]) -> NDArray[np.float64]:
    """Return similarities in double precision, so that rounding cannot move a pair across the threshold."""
    weights = np.empty(len(pairs))
    for k in range(len(pairs)):
        first, second, total = means[pairs[k, 0]], means[pairs[k, 1]], 0.0
        for d in range(len(first)):
            total += np.float64(first[d]) * np.float64(second[d])
        weights[k] = total
    return weights


def similarity_edges(
    phrases: pl.Series, vectors: WordVectors, settings: CheckSettings, workers: int
) -> tuple[pl.DataFrame, float]:
    """Return the `SIMILAR_TO` table, and the threshold that it was made with."""
    means = phrase_vectors(phrases.to_list(), vectors)
    threshold = threshold_at_density(means, settings.density) if settings.similarity is None else settings.similarity
    pairs = similar_pairs(means, threshold, settings.neighbours, workers)
    ends = {"source": phrases.gather(pairs["first"]), "target": phrases.gather(pairs["second"])}
    return pl.DataFrame(ends | {"weight": pairs["weight"].round(4)}), threshold
