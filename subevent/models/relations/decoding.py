"""From the probabilities of a document's pairs to their classes."""

from collections.abc import Sequence

import numpy as np

from subevent.models.common import hierarchy
from subevent.models.common.labels import OTHER, f1_by_threshold, labelled, likelier_direction
from subevent.models.common.types import Floats, Indices
from subevent.models.relations.example import Example, all_labels, scope_masks

_THRESHOLDS = np.linspace(0.02, 0.9, 89)
_SMOOTHING = 0.08


def decode(
    example: Example, probabilities: Floats, thresholds: Sequence[float], relation: str, consistent: bool
) -> Indices:
    """Return each pair's class. There is a threshold for each scope."""
    by_pair = np.array(thresholds)[example.cross.astype(int)]
    if consistent:
        return hierarchy.consistent(example.pairs, probabilities, by_pair, relation == "subevent")
    return labelled(probabilities, by_pair)


def best_thresholds(examples: Sequence[Example], probabilities: Floats) -> list[float]:
    """Return each scope's `best_threshold`. The probabilities are those of all the examples' pairs."""
    labels = all_labels(examples)
    return [best_threshold(probabilities[scope], labels[scope]) for scope in scope_masks(examples)]


def related_shares(examples: Sequence[Example]) -> list[float]:
    """Estimate the share of each scope's pairs that are related."""
    related = all_labels(examples) != OTHER
    return [(related[scope].sum() + 1) / (scope.sum() + 2) for scope in scope_masks(examples)]


def share_thresholds(examples: Sequence[Example], probabilities: Floats, shares: Sequence[float]) -> list[float]:
    """Return thresholds that pass a share of each scope's pairs, reading no label. Pairs that tie there fail."""
    _, confidence = likelier_direction(probabilities)
    return [
        float(np.quantile(confidence[scope], 1 - share)) + 1e-6 if scope.any() else 0.5
        for scope, share in zip(scope_masks(examples), shares, strict=True)
    ]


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
