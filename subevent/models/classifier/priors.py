"""Weighing the classifier, which sees neither trigger, with what the pair scorer makes of the two phrases."""

import numpy as np
from numpy.typing import NDArray


def weighed(probabilities: NDArray[np.float32], priors: NDArray[np.float64]) -> NDArray[np.float32]:
    """Bayes' rule: each direction's probability times the odds of its phrases, against those of an average pair."""
    priors = priors.clip(0.001, 0.999)
    ratios = priors / (1 - priors) * (1 - priors.mean()) / priors.mean()
    product = probabilities * np.column_stack([np.ones(len(priors)), ratios])
    return (product / product.sum(1, keepdims=True)).astype(np.float32)
