"""Adapting the classifier to a project: a correction to the last layer's weights for subevents."""

from pathlib import Path

import numpy as np
from scipy.special import expit, log_expit

from subevent import progress
from subevent.files import file_fingerprint, replacing
from subevent.models.common.storage import ModelFormat
from subevent.models.common.types import Floats
from subevent.models.statements.weights import shipped_stamp

Correction = tuple[float, ...]
"""A weight for each hidden unit, then a bias. It is empty for the classifier as shipped."""

FORMAT = ModelFormat(
    "adapted classifier", "adaptation.json", "weights.safetensors", "run `subevent train classifier`, or delete it"
)
_PENALTY = 40.0
"""It keeps the correction small, so that a few verdicts cannot undo what was learnt from thousands of labels."""


def fit(hidden: Floats, log_odds: Floats, labels: Floats, weights: Floats) -> Correction:
    """Fit a logistic model of the labels that starts from the shipped log-odds."""
    from scipy.optimize import minimize  # it takes a third of a second to import

    inputs = _with_bias(hidden)

    def loss(correction: Floats) -> tuple[float, Floats]:
        corrected = log_odds + inputs @ correction
        value = -weights @ log_expit(np.where(labels, corrected, -corrected)) + _PENALTY / 2 * correction @ correction
        return value, inputs.T @ (weights * (expit(corrected) - labels)) + _PENALTY * correction

    return tuple(minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x.round(4).tolist())


def corrected(hidden: Floats, log_odds: Floats, correction: Correction) -> Floats:
    return log_odds + _with_bias(hidden) @ correction if correction else log_odds


def save(folder: Path, correction: Correction) -> None:
    with replacing(folder) as scratch:
        FORMAT.save(scratch, {"shipped": shipped_stamp()}, {"correction": np.array(correction)})


def load(folder: Path) -> Correction:
    """Return a project's correction, if it has one that fits the shipped weights."""
    if not folder.exists():
        return ()
    with FORMAT.reading(folder) as details:
        if details["shipped"] == shipped_stamp():
            return tuple(FORMAT.load_arrays(folder)["correction"].tolist())
    progress.log.warning("The shipped classifier has changed; `subevent train classifier` adapts the new one.")
    return ()


def stamp(folder: Path) -> str | None:
    file = folder / FORMAT.weights
    return file_fingerprint(file) if file.exists() else None


def _with_bias(hidden: Floats) -> Floats:
    return np.column_stack([hidden, np.ones(len(hidden))])
