"""Fitting the weights that turn a pair's prior and votes into a confidence.

python -m subevent.models.classifier.calibration labels/selection.tsv
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import minimize

from subevent.files import write_json
from subevent.models.classifier.folder import CALIBRATION
from subevent.models.classifier.selection import FEATURES


def fit(labels: pl.DataFrame) -> dict[str, float]:
    """A logistic regression with a unit Gaussian prior. Each row is a pair's tally with its `label`; Y is right."""
    values, signs = labels.select(**FEATURES).to_numpy(), np.where(labels["label"] == "Y", 1, -1)

    def loss(weights: np.ndarray) -> float:
        return float(np.logaddexp(0, -signs * (values @ weights)).sum() + weights @ weights / 2)

    bounds = [(0 if name == "votes" else None, None) for name in FEATURES]  # see `selection.Rule`
    weights = minimize(loss, np.zeros(len(FEATURES)), bounds=bounds).x
    return dict(zip(FEATURES, weights.round(2).tolist(), strict=True))


if __name__ == "__main__":
    write_json(CALIBRATION, fit(pl.read_csv(Path(sys.argv[1]), separator="\t")))
