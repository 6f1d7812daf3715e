"""Similarity edges between event phrases (section 4.2.1).

The paper's similarity, the mean cosine over all pairs of words, is the dot product of the mean unit vectors.
"""

import heapq
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numba
import numpy as np
import polars as pl
from numpy.typing import NDArray

from subevent import progress
from subevent.kg.nearest import MOST_ERROR, Numbers, nearest
from subevent.phrase import Phrase
from subevent.settings.graph import CheckSettings
from subevent.vectors import Matrix, WordVectors, unit

GOOGLE_NEWS_THRESHOLD = 0.3
NEIGHBOURS_AS_PUBLISHED = 5
"""With spaCy's vectors, so many give the paper's share of accepted pairs. With no limit, nearly all are accepted."""

_BLOCK_CELLS = 1 << 23
_DENSITY_SAMPLE = 4_000
_ROUNDING = 1e-5


class PhraseWords(NamedTuple):
    """Phrases as their event word and their argument."""

    words: Matrix
    """Unit vectors. The first is zero, and stands for the words of a phrase that has no known one."""
    phrases: Numbers
    """Two rows of `words` for each phrase. A phrase with one known word has it twice."""

    @classmethod
    def of(cls, phrases: Sequence[str], vectors: WordVectors) -> Self:
        numbers, rows = {"": 0}, np.zeros((len(phrases), 2), np.int32)
        for row, phrase in enumerate(map(Phrase.split, phrases)):
            if known := [word for word in (phrase.trigger, phrase.argument) if word and word in vectors.index]:
                rows[row] = numbers.setdefault(known[0], len(numbers)), numbers.setdefault(known[-1], len(numbers))
        words = unit(vectors.lookup(list(numbers)))
        words[0] = 0
        return cls(words, rows)

    def means(self, rows: Any = slice(None)) -> Matrix:
        """Return the vectors of some phrases, or of all."""
        first, second = self.phrases[rows].T
        return (self.words[first] + self.words[second]) / 2


def threshold_at_density(means: Matrix, density: float) -> float:
    """Return the similarity that this share of all pairs of rows exceeds."""
    if len(means) < 2:
        return 1.0
    scores = (means @ means.T)[np.tri(len(means), k=-1, dtype=bool)]
    return max(0.0, round(float(np.quantile(scores, 1 - density)), 3))


def similar_pairs(phrases: PhraseWords, threshold: float, neighbours: int = 0) -> pl.DataFrame:
    """Return `first` < `second` and `weight` for the phrases that are more similar than `threshold`.

    With `neighbours`, a pair must also be among that many nearest to one of its phrases.
    """
    is_limited = 0 < neighbours < len(phrases.phrases) - 1
    pairs = _nearest_pairs(phrases, threshold, neighbours) if is_limited else _all_pairs(phrases.means(), threshold)
    table = pl.DataFrame({"first": pairs[:, 0], "second": pairs[:, 1], "weight": _exact(*phrases, pairs)})
    return table.filter(pl.col("weight") > threshold)


def _nearest_pairs(phrases: PhraseWords, threshold: float, neighbours: int) -> Numbers:
    known = np.flatnonzero(phrases.phrases[:, 0])
    found = nearest(phrases.words, phrases.phrases[known], neighbours, max(threshold - MOST_ERROR, 0))
    own, other = known[np.nonzero(found >= 0)[0]], known[found[found >= 0]]
    codes = pl.Series(np.minimum(own, other) << 32 | np.maximum(own, other)).sort().unique(maintain_order=True)
    return np.column_stack(np.divmod(codes.to_numpy(), 1 << 32)).astype(np.int32)


def _all_pairs(means: Matrix, threshold: float) -> Numbers:
    """Compare every two rows, a block at a time."""
    found, floor = [np.empty((0, 2), np.int32)], np.float32(threshold - _ROUNDING)
    step = max(256, _BLOCK_CELLS // max(len(means), 1))
    for start in progress.track(range(0, len(means), step), "Comparing phrases"):
        found.append(_above(means[start : start + step] @ means[start:].T, start, floor))
    return np.concatenate(found)


@numba.njit(cache=True, nogil=True)
def _above(block: Matrix, start: int, floor: np.float32) -> Numbers:
    """The pairs right of the diagonal in a block whose rows and columns both begin at `start`."""
    pairs = np.empty((np.count_nonzero(block > floor), 2), np.int32)
    count = 0
    for i in range(block.shape[0]):
        for j in range(i + 1, block.shape[1]):
            if block[i, j] > floor:
                pairs[count, 0], pairs[count, 1] = start + i, start + j
                count += 1
    return pairs[:count]


@numba.njit(cache=True, nogil=True, fastmath=True)
def _exact(words: Matrix, phrases: Numbers, pairs: Numbers) -> NDArray[np.float64]:
    """Return similarities in double precision, so that rounding cannot move a pair across the threshold."""
    weights = np.empty(len(pairs))
    for k in range(len(pairs)):
        one, other, total = phrases[pairs[k, 0]], phrases[pairs[k, 1]], 0.0
        a, b, c, d = words[one[0]], words[one[1]], words[other[0]], words[other[1]]
        for i in range(len(a)):
            total += np.float64(a[i] + b[i]) * np.float64(c[i] + d[i])
        weights[k] = total / 4
    return weights


def similarity_edges(phrases: pl.Series, vectors: WordVectors, settings: CheckSettings) -> tuple[pl.DataFrame, float]:
    """Return the `SIMILAR_TO` table, and the threshold that it was made with."""
    words, threshold = PhraseWords.of(phrases.to_list(), vectors), settings.similarity
    if threshold is None:
        threshold = threshold_at_density(words.means(_steady_sample(phrases)), settings.density)
    neighbours = NEIGHBOURS_AS_PUBLISHED if settings.neighbours is None else settings.neighbours
    pairs = similar_pairs(words, threshold, neighbours)
    ends = {"source": phrases.gather(pairs["first"]), "target": phrases.gather(pairs["second"])}
    return pl.DataFrame(ends | {"weight": pairs["weight"].round(4)}), threshold


def _steady_sample(phrases: pl.Series) -> list[int]:
    """Choose by a hash, so that a few new phrases change few of the chosen, and seldom the threshold."""
    hashes = [zlib.crc32(phrase.encode()) for phrase in phrases]
    return heapq.nsmallest(_DENSITY_SAMPLE, range(len(hashes)), key=hashes.__getitem__)
