"""The three classes of an ordered pair of events, and the step from their probabilities to a label."""

import numpy as np
from numpy.typing import ArrayLike

from subevent.models.common.types import Floats, Indices

OTHER, FORWARD, BACKWARD = 0, 1, 2
"""A pair's classes: unrelated; the earlier mention is the parent, earlier event or cause; the later one is."""
CLASSES = ("other", "forward", "backward")


def likelier_direction(probabilities: Floats) -> tuple[Indices, Floats]:
    """Return each pair's likelier direction, and its probability."""
    return probabilities[:, FORWARD:].argmax(1) + FORWARD, probabilities[:, FORWARD:].max(1)


def labelled(probabilities: Floats, threshold: ArrayLike | None) -> Indices:
    """Label each pair with its likelier direction if that reaches the threshold; with none, by the likeliest class."""
    direction, confidence = likelier_direction(probabilities)
    least = probabilities[:, OTHER] if threshold is None else np.asarray(threshold)
    return np.where(confidence >= least, direction, OTHER)


def f1_by_threshold(probabilities: Floats, labels: Indices, thresholds: Floats) -> Floats:
    """Return the F1 over both directed classes that `labelled` reaches at each threshold."""
    found = labelled(probabilities, thresholds[:, None])
    correct = np.count_nonzero(found * (found == labels), axis=1)
    return 2 * correct / np.maximum(np.count_nonzero(found, axis=1) + np.count_nonzero(labels), 1)
