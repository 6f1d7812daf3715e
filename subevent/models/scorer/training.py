"""Fitting the scorer to labelled pairs: `python -m subevent.models.scorer.training labels/scorer.tsv`."""

import sys
from pathlib import Path

import numpy as np
import polars as pl
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor

from subevent import progress, vectors
from subevent.models.common.training import seeded
from subevent.models.scorer.network import PairNetwork
from subevent.models.scorer.phrase_features import Pairs
from subevent.models.scorer.scorer import CLASSES, WEIGHTS, Scorer, calibration_inputs
from subevent.models.scorer.signals import SIGNALS

_FOLDS = 6
_EPOCHS = 12
_BATCH = 256
_LEARNING_RATE = 4e-3
_WEIGHT_DECAY = 0.1


def read_labels(path: Path) -> pl.DataFrame:
    """Read `parent`, `child`, `label` (Y, E, S or T), and the signals that each pair had where it was mined."""
    return pl.read_csv(path, separator="\t", quote_char=None, schema_overrides=dict.fromkeys(SIGNALS, pl.Float64))


@seeded(0)
def fit(labels: pl.DataFrame) -> tuple[Scorer, Tensor]:
    """The scorer, and its networks' class probabilities for each pair from the one that did not train on it.

    The calibration is fitted on those, so that it sees the networks as they do on new pairs.
    """
    phrases, parents, children, cosines = map(
        torch.from_numpy, Pairs.of(labels["parent"].to_list(), labels["child"].to_list(), vectors.load())
    )
    inputs = phrases[parents], phrases[children], cosines
    classes = torch.tensor([CLASSES.index(label) for label in labels["label"]])
    networks = torch.nn.ModuleList(members := [PairNetwork(phrases.shape[1]) for _ in range(_FOLDS)])
    folds = torch.randperm(len(labels)) % _FOLDS
    held_out = torch.empty(len(labels), len(CLASSES))
    for fold, network in enumerate(progress.track(members, "Training the scorer")):
        _train(network, inputs, classes, (folds != fold).nonzero()[:, 0])
        with torch.no_grad():
            held_out[folds == fold] = network.eval()(*(each[folds == fold] for each in inputs)).softmax(1)
    means = np.array(labels.select(SIGNALS).mean().row(0))
    regression = LogisticRegression(max_iter=1000)
    regression.fit(calibration_inputs(held_out[:, 0].numpy(), labels, means), classes == 0)
    weights = {name: each.double().numpy() for name, each in networks.state_dict(prefix="networks.").items()}
    weights |= {
        "signal_means": means,
        "calibration.weight": regression.coef_,
        "calibration.bias": regression.intercept_,
    }
    return Scorer(weights), held_out


def _train(network: PairNetwork, inputs: tuple[Tensor, ...], classes: Tensor, rows: Tensor) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
    batches = [batch for _ in range(_EPOCHS) for batch in rows[torch.randperm(len(rows))].split(_BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, total_steps=len(batches))
    for batch in batches:
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(*(each[batch] for each in inputs)), classes[batch]).backward()
        optimiser.step()
        schedule.step()


if __name__ == "__main__":
    progress.show()
    fit(read_labels(Path(sys.argv[1])))[0].save(WEIGHTS)
