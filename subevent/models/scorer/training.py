"""Fitting the scorer to labelled pairs: `python -m subevent.models.scorer.training labels/scorer.tsv`."""

import sys
from pathlib import Path

import polars as pl
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor

from subevent import progress, vectors
from subevent.models.common.training import seeded
from subevent.models.scorer.network import CLASSES, PairNetwork, Pairs
from subevent.models.scorer.scorer import Scorer
from subevent.models.scorer.signals import SIGNALS
from subevent.models.scorer.weights import WEIGHTS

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
    pairs = Pairs.of(labels["parent"].to_list(), labels["child"].to_list(), vectors.load())
    classes = torch.tensor([CLASSES.index(label) for label in labels["label"]])
    scorer = Scorer(pairs.phrases.shape[1], _FOLDS)
    folds = torch.randperm(len(labels)) % _FOLDS
    held_out = torch.empty(len(labels), len(CLASSES))
    for fold, network in enumerate(progress.track(scorer.networks, "Training the scorer")):
        assert isinstance(network, PairNetwork)
        _train(network, pairs, classes, (folds != fold).nonzero()[:, 0])
        with torch.no_grad():
            held_out[folds == fold] = network.eval()(pairs, folds == fold).softmax(1)
    scorer.signal_means = torch.tensor(labels.select(SIGNALS).mean().row(0))
    regression = LogisticRegression(max_iter=1000).fit(scorer.inputs(held_out, labels), classes == 0)
    fitted = {"weight": regression.coef_, "bias": regression.intercept_}
    scorer.calibration.load_state_dict({name: torch.tensor(values) for name, values in fitted.items()})
    return scorer.eval(), held_out


def _train(network: PairNetwork, pairs: Pairs, classes: Tensor, rows: Tensor) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
    batches = [batch for _ in range(_EPOCHS) for batch in rows[torch.randperm(len(rows))].split(_BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, total_steps=len(batches))
    for batch in batches:
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(network(pairs, batch), classes[batch]).backward()
        optimiser.step()
        schedule.step()


if __name__ == "__main__":
    progress.show()
    fit(read_labels(Path(sys.argv[1])))[0].save(WEIGHTS)
