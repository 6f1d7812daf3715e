"""From the probabilities of a document's pairs to their classes."""

import numpy as np

from subevent.models.common.labels import OTHER, f1_by_threshold, likelier_direction
from subevent.models.common.types import Floats, Indices

_THRESHOLDS = np.linspace(0.02, 0.9, 89)
_SMOOTHING = 0.08


def average_precision(probabilities: Floats, labels: Indices) -> float:
    """Return the average precision over both directed classes. It chooses epochs more steadily than F1 does."""
    direction, confidence = likelier_direction(probabilities)
    right = (direction == labels)[np.argsort(-confidence, stable=True)]
    precision = right.cumsum() / np.arange(1, len(right) + 1)
    return float(precision[right].sum() / max((labels != OTHER).sum(), 1))


def best_threshold(probabilities: Floats, labels: Indices) -> float:
    """Where F1 is highest once smoothed over nearby thresholds, since a validation part is small."""
    if not (likelier_direction(probabilities)[0] == labels).any():
        return 0.5
    f1 = f1_by_threshold(probabilities, labels, _THRESHOLDS)
    nearness = np.exp(-0.5 * ((_THRESHOLDS[:, None] - _THRESHOLDS) / _SMOOTHING) ** 2)
    smoothed = nearness @ f1 / nearness.sum(1)
    return round(float(np.median(_THRESHOLDS[smoothed >= smoothed.max() - 2e-6])), 3)
