"""Fitting the model of steps to labelled candidates."""

from collections.abc import Iterator

import numpy as np
import polars as pl
import torch
from torch import nn

from subevent.models.common.training import seeded
from subevent.models.steps.candidates import candidate_steps, told_mentions
from subevent.models.steps.index import Index
from subevent.models.steps.model import SIGNS, Floats, PairPrior, StepModel, features
from subevent.models.steps.order import MIDDLE_PHASE
from subevent.vectors import WordVectors

SHARES_OF_A_CORPUS = (1.0, 0.05)
"""Each label is also seen with the counts of a part of its corpus, so that the model suits small ones too."""

NETWORKS, HIDDEN, EPOCHS, BATCH_SIZE = 3, 96, 7, 256
_DROPOUT, _LEARNING_RATE, _WEIGHT_DECAY = 0.3, 0.004, 0.1
_VECTOR_SCALE = 0.2
"""The spread of each number of a vector, where a sign has 1."""


def labelled_candidates(index: Index, labels: pl.DataFrame, seed: int = 0) -> Iterator[pl.DataFrame]:
    """Yield the candidates that labels name by `event` and `step`, with each one's `labelled_phase`; 0 is no step."""
    for name, number in (("event", "event"), ("step", "concept")):
        terms = index.terms.select(pl.col("term").alias("found"), pl.col("concept").alias("number"))
        labels = (
            labels.join(terms, left_on=name, right_on="found", maintain_order="left")
            .drop(name)
            .rename({"number": number})
        )
    labels = labels.unique(["event", "concept"], keep="first", maintain_order=True).select(
        "event", "concept", labelled_phase="phase"
    )
    events = labels["event"].unique().to_list()
    for share in SHARES_OF_A_CORPUS:
        part = index.restricted(index.documents["id"].sample(fraction=share, seed=seed))
        yield candidate_steps(part, events, told_mentions(part, events), only=labels)


def examples(candidates: pl.DataFrame, prior: PairPrior, vectors: WordVectors) -> tuple[Floats, Floats]:
    return features(candidates, prior, vectors), candidates["labelled_phase"].to_numpy().astype(np.float32)


def fit(matrix: Floats, phases: Floats, seed: int = 0) -> StepModel:
    """Train the networks on standardised features, and fold the scaling into their weights."""
    mean, spread = matrix.mean(axis=0), matrix.std(axis=0) + 1e-4
    spread[len(SIGNS) :] /= _VECTOR_SCALE
    inputs, targets = torch.tensor((matrix - mean) / spread), torch.tensor(phases)
    with seeded(seed):
        layers = [_trained_layers(inputs, targets) for _ in range(NETWORKS)]
    hidden, output = (np.stack([pair[i].weight.detach().numpy().T for pair in layers]) for i in (0, 1))
    hidden_bias, output_bias = (np.stack([pair[i].bias.detach().numpy()[None] for pair in layers]) for i in (0, 1))
    hidden = hidden / spread[:, None]
    return StepModel(
        hidden, hidden_bias - mean[None] @ hidden, output, output_bias + np.array([0, MIDDLE_PHASE], np.float32)
    )


def _trained_layers(inputs: torch.Tensor, phases: torch.Tensor) -> tuple[nn.Linear, nn.Linear]:
    hidden, output = nn.Linear(inputs.shape[1], HIDDEN), nn.Linear(HIDDEN, 2)
    network = nn.Sequential(hidden, nn.ReLU(), nn.Dropout(_DROPOUT), output)
    optimiser = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(inputs)).split(BATCH_SIZE)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, len(batches))
    for batch in batches:
        signs, words = inputs[batch].tensor_split([len(SIGNS)], dim=1)
        odds, phase = network(torch.cat([signs, nn.functional.dropout(words, _DROPOUT)], dim=1)).T
        is_step = (phases[batch] > 0).float()
        phase_loss = (is_step * (phase + MIDDLE_PHASE - phases[batch]) ** 2).mean()
        optimiser.zero_grad()
        (nn.functional.binary_cross_entropy_with_logits(odds, is_step) + phase_loss / 2).backward()
        optimiser.step()
        schedule.step()
    return hidden, output
