"""What the pair scorer makes of two phrases. The classifier sees neither trigger, so the two know different things."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from subevent.ingest.pairs import ENDS
from subevent.models.scorer.confidence import load_judge


def both_ways(pairs: pl.DataFrame) -> NDArray[np.float64]:
    """Return for each row the confidence that its `source` is the parent, and that its `target` is."""
    turned = pl.concat([pairs.select(ENDS), pairs.select(source="target", target="source")])
    return load_judge(True)(turned)["confidence"].to_numpy().reshape(2, -1).T


def weighed(probabilities: NDArray[np.float32], priors: NDArray[np.float64]) -> NDArray[np.float32]:
    """Bayes' rule: each direction's probability times the odds of its phrases, against those of an average pair."""
    priors = priors.clip(0.001, 0.999)
    ratios = priors / (1 - priors) * (1 - priors.mean()) / priors.mean()
    product = probabilities * np.column_stack([np.ones(len(priors)), ratios])
    return (product / product.sum(1, keepdims=True)).astype(np.float32)
