"""Each phrase's nearest phrases, found without comparing every two.

A phrase's vector is the mean of its two words'. So another phrase can be no nearer to it than the nearer of those
words is, and needs comparing only with the phrases that have a word as near as its farthest neighbour so far.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from subevent import progress
from subevent.vectors import Matrix

Numbers = NDArray[np.int32]

SCALE = 1024
"""Word vectors are rounded to whole multiples of its inverse. Their products are then exact in single precision, so a
tie is a tie whichever other phrases there are."""
MOST_ERROR = 2 / SCALE
"""What that rounding can take off a similarity, with a wide margin."""

_WORD_BATCH_SIZE, _TILE = 128, 1024


def nearest(words: Matrix, phrases: Numbers, count: int, floor: float) -> Numbers:
    """Return for each phrase the `count` most similar ones, of those above `floor`. Rows are padded with -1.

    `words` are unit vectors, and a phrase is two of their rows, which may be the same. Of equals, the first is taken.
    """
    search = _Search(np.rint(words * SCALE), phrases, count, floor * (2 * SCALE) ** 2)
    for members in search.members:
        search.compare(members, members)
    for start in progress.track(range(0, len(words), _WORD_BATCH_SIZE), "Comparing phrases"):
        products = search.words @ search.words[start : start + _WORD_BATCH_SIZE].T
        seekers = _grouped(*_near_words(products, start, phrases, search.best), products.shape[1])
        for word, near in enumerate(seekers, start):
            search.compare(near, search.members[word])
    return search.found


class _Search:
    def __init__(self, words: Matrix, phrases: Numbers, count: int, floor: float) -> None:
        self.words, self._phrases = words, phrases
        self.best = np.full((len(phrases), count), floor, np.float32)
        self.found = np.full((len(phrases), count), -1, np.int32)
        owners, sides = np.nonzero(np.column_stack([np.ones(len(phrases), bool), phrases[:, 0] != phrases[:, 1]]))
        self.members = _grouped(phrases[owners, sides], owners.astype(np.int32), len(words))
        """The phrases that have each word."""

    def compare(self, seekers: Numbers, others: Numbers) -> None:
        """Offer each of `others` to each of `seekers`."""
        for start in range(0, len(others) if len(seekers) else 0, _TILE):
            columns = others[start : start + _TILE]
            right = _summed(self.words, self._phrases, columns).T
            for first in range(0, len(seekers), _TILE):
                rows = seekers[first : first + _TILE]
                _offer(_summed(self.words, self._phrases, rows) @ right, rows, columns, self.best, self.found)


def _grouped(keys: Numbers, values: Numbers, size: int) -> list[Numbers]:
    """Return the values of each key below `size`."""
    return np.split(values[np.argsort(keys, kind="stable")], np.bincount(keys, minlength=size).cumsum())[:-1]


@numba.njit(cache=True, nogil=True)
def _summed(words: Matrix, phrases: Numbers, rows: Numbers) -> Matrix:
    sums = np.empty((len(rows), words.shape[1]), np.float32)
    for i, row in enumerate(rows):
        first, second = words[phrases[row, 0]], words[phrases[row, 1]]
        for d in range(len(first)):
            sums[i, d] = first[d] + second[d]
    return sums


@numba.njit(cache=True, nogil=True)
def _near_words(products: Matrix, start: int, phrases: Numbers, best: Matrix) -> tuple[Numbers, Numbers]:
    """Pair the words of a batch with the phrases that lack them and may have a neighbour that has them."""
    columns, rows = [], []
    for row in range(len(phrases)):
        first, second = products[phrases[row, 0]], products[phrases[row, 1]]
        floor, is_near = np.float32(best[row, -1] / 2), False
        for j in range(len(first)):  # without branches, so that it is vectorised
            is_near |= first[j] + second[j] >= floor
        for j in range(len(first) if is_near else 0):
            if first[j] + second[j] >= floor and start + j != phrases[row, 0] and start + j != phrases[row, 1]:
                columns.append(j)
                rows.append(row)
    return np.array(columns, np.int32), np.array(rows, np.int32)


@numba.njit(cache=True, nogil=True)
def _offer(scores: Matrix, rows: Numbers, columns: Numbers, best: Matrix, found: Numbers) -> None:
    for i, row in enumerate(rows):
        kept, neighbours = best[row], found[row]
        worst = kept[-1]
        for j, score in enumerate(scores[i]):
            if score < worst:
                continue
            other = columns[j]
            if other == row or (score == worst and other > neighbours[-1]) or other in neighbours:
                continue
            slot = len(kept) - 1
            while slot > 0 and (kept[slot - 1] < score or (kept[slot - 1] == score and neighbours[slot - 1] > other)):
                kept[slot], neighbours[slot] = kept[slot - 1], neighbours[slot - 1]
                slot -= 1
            kept[slot], neighbours[slot] = score, other
            worst = kept[-1]
