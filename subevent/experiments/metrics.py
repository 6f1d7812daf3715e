"""Precision, recall and F1 in percent, and the paired bootstrap, for every experiment.

All of them work on counts: an array whose last axis is (correct, predicted, gold).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

_SAMPLES = 2000


class Scores(NamedTuple):
    precision: float
    recall: float
    f1: float

    def columns(self) -> dict[str, float]:
        """Return the scores as they appear in a row of results."""
        return {name: round(value, 1) for name, value in self._asdict().items()}


class Gain(NamedTuple):
    """A difference between two systems, in points, with its 95% interval."""

    gain: float
    low: float
    high: float

    @property
    def verdict(self) -> str:
        return "gain" if self.low > 0 else "loss" if self.high < 0 else "no clear gain"


def scores(correct: float, predicted: float, gold: float) -> Scores:
    """A ratio with nothing to divide by is 0."""
    return Scores(
        float(100 * correct / predicted) if predicted else 0.0,
        float(100 * correct / gold) if gold else 0.0,
        float(f1([correct, predicted, gold])),
    )


def f1(counts: ArrayLike) -> NDArray[np.float64]:
    """F1 over the last axis of `counts`."""
    correct, predicted, gold = np.moveaxis(np.asarray(counts, dtype=np.float64), -1, 0)
    return 200 * correct / np.where(predicted + gold > 0, predicted + gold, 1)


def micro_counts(gold: ArrayLike, predicted: ArrayLike) -> NDArray[np.int64]:
    """The counts of parallel labels, pooled over every class but 0."""
    truth, guess = np.asarray(gold), np.asarray(predicted)
    return np.array([((truth == guess) & (truth != 0)).sum(), (guess != 0).sum(), (truth != 0).sum()])


def paired_bootstrap(baseline: ArrayLike, system: ArrayLike, seed: int = 0, resample_runs: bool = False) -> Gain:
    """How much F1 `system` gains over `baseline`, resampling the same units (documents) for both.

    Each has a unit's counts along its first axis. Axes between the first and the last, such as one for seeds, are
    averaged. With `resample_runs` the second axis is resampled too, again alike for both.
    """
    first, second = np.asarray(baseline, dtype=np.float64), np.asarray(system, dtype=np.float64)
    random = np.random.default_rng(seed)

    def resampled(count: int) -> NDArray[np.float64]:
        """Return how often each item is in each sample. The first sample is the data as they are."""
        return np.vstack([np.ones(count), random.multinomial(count, np.full(count, 1 / count), _SAMPLES)])

    weights = resampled(len(first))
    before, after = (f1(np.tensordot(weights, counts, 1)) for counts in (first, second))
    by_run = (after - before).reshape(len(weights), first.shape[1] if resample_runs else 1, -1).mean(2)
    gains = np.average(by_run, axis=1, weights=resampled(by_run.shape[1]) if resample_runs else None)
    low, high = np.percentile(gains[1:], [2.5, 97.5])
    return Gain(float(gains[0]), float(low), float(high))
