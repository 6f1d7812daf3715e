"""From probabilities to labels, and how those do on held-out pairs."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from subevent.ingest.paper_patterns import CONTAINMENT
from subevent.models.common.labels import f1_by_threshold

_PATTERN_WORD = rf"(?i)\b(?:{'|'.join(CONTAINMENT)}|amidst|while|whilst|when)\b"
_CUTS = np.arange(10, 0, -1) / 20


def best_cut(held_out: pl.DataFrame, probabilities: NDArray[np.float32]) -> float:
    """The cut with the best F1 on the pairs that no pattern joins, which are those that the classifier is for."""
    unstated = ~held_out["stated"].to_numpy()
    gold, found = held_out["label"].to_numpy()[unstated], probabilities[unstated]
    return float(_CUTS[f1_by_threshold(found, gold, _CUTS).argmax()])


def report(held_out: pl.DataFrame, predicted: NDArray[np.int64]) -> list[dict[str, Any]]:
    """The `counts` (correct, predicted, gold) on all sentences, and on those in which a pattern cannot have helped."""
    groups = {
        "all": np.ones(len(held_out), bool),
        "no pattern joins the pair": ~held_out["stated"].to_numpy(),
        "no pattern word": ~held_out["text"].str.contains(_PATTERN_WORD).to_numpy(),
    }
    gold = held_out["label"].to_numpy()
    return [
        {"sentences": name, "instances": int(chosen.sum()), "counts": _counts(gold[chosen], predicted[chosen])}
        for name, chosen in groups.items()
    ]


def _counts(gold: NDArray[np.int64], predicted: NDArray[np.int64]) -> list[int]:
    return [int(np.count_nonzero(each)) for each in (gold * (gold == predicted), predicted, gold)]
