"""Turning a trained network's scores into probabilities, on labels that it was not trained on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from subevent.models.statements import adaptation
from subevent.models.statements.classifier import StatementClassifier
from subevent.models.statements.labels import Passage
from subevent.models.statements.weights import read_weights, write_weights

_TEMPERATURE = 2.0
"""Training leaves the log-odds about twice as large as held-out labels bear out."""


def calibrate(file: Path, held_out: Sequence[Passage]) -> None:
    """Scale the last layer in `file` down, and add a copy that is corrected on the claims put to labellers."""
    trained, features = read_weights(file)
    for layer in ("claims", "output"):
        trained |= {f"{layer}.{kind}": trained[f"output.{kind}"] / _TEMPERATURE for kind in ("weight", "bias")}
    write_weights(file, trained, features)
    asked, classifier = [passage for passage in held_out if passage.kind == "questions"], StatementClassifier(file)
    scores = [classifier.score(passage.sentences) for passage in asked]
    targets = np.vstack([passage.targets[*each.pairs.T] for passage, each in zip(asked, scores, strict=True)])
    hidden, log_odds = np.vstack([each.hidden for each in scores]), np.vstack([each.log_odds for each in scores])
    for relation, known in enumerate(~np.isnan(targets.T)):
        fitted = adaptation.fit(hidden[known], log_odds[known, relation], targets[known, relation], np.ones(sum(known)))
        trained["claims.weight"][relation] += fitted[:-1]
        trained["claims.bias"][relation] += fitted[-1]
    write_weights(file, trained, features)
