"""Fitting `Networks` to labels, some of which may be missing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from subevent.models.common.training import seeded
from subevent.models.common.types import Floats
from subevent.models.steps.networks import Networks

BATCH_SIZE = 256
_LEARNING_RATE, _WEIGHT_DECAY = 0.004, 0.1
_VECTOR_SCALE = 0.2
"""The spread of each number of a vector, where a sign has 1."""


class Recipe(NamedTuple):
    vector_columns: int
    """The last so many features are word vectors, and the others are signs."""
    numeric: Sequence[bool]
    """Whether each output is a number, and not the log-odds of a yes."""
    networks: int
    hidden: int
    epochs: int
    dropout: float


def fit(matrix: Floats, labels: Floats, recipe: Recipe, seed: int = 0) -> Networks:
    """Train on standardised features, and fold the scaling into the weights. A label that is NaN is unknown."""
    mean, spread = matrix.mean(axis=0), matrix.std(axis=0) + 1e-4
    spread[-recipe.vector_columns :] /= _VECTOR_SCALE
    inputs, targets = torch.from_numpy((matrix - mean) / spread), torch.from_numpy(labels)
    with seeded(seed):
        layers = [_trained_layers(inputs, targets, recipe) for _ in range(recipe.networks)]
    hidden, output = (np.stack([pair[i].weight.detach().numpy().T for pair in layers]) for i in (0, 1))
    hidden_bias, output_bias = (np.stack([pair[i].bias.detach().numpy()[None] for pair in layers]) for i in (0, 1))
    hidden = hidden / spread[:, None]
    return Networks(hidden, hidden_bias - mean[None] @ hidden, output, output_bias)


def _trained_layers(inputs: torch.Tensor, targets: torch.Tensor, recipe: Recipe) -> tuple[nn.Linear, nn.Linear]:
    hidden, output = nn.Linear(inputs.shape[1], recipe.hidden), nn.Linear(recipe.hidden, targets.shape[1])
    network = nn.Sequential(hidden, nn.ReLU(), nn.Dropout(recipe.dropout), output)
    optimiser = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    batches = [batch for _ in range(recipe.epochs) for batch in torch.randperm(len(inputs)).split(BATCH_SIZE)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, len(batches))
    is_numeric, is_known, targets = torch.tensor(recipe.numeric), ~targets.isnan(), targets.nan_to_num()
    masks = functional.dropout(torch.ones(16 * BATCH_SIZE, inputs.shape[1]), recipe.dropout)  # drawing is slow
    masks[:, : -recipe.vector_columns] = 1
    for batch in batches:
        guesses, wanted = network(inputs[batch] * masks[torch.randint(len(masks), batch.shape)]), targets[batch]
        choices = functional.binary_cross_entropy_with_logits(guesses, wanted, reduction="none")
        losses = torch.where(is_numeric, (guesses - wanted) ** 2, choices) * is_known[batch]
        optimiser.zero_grad()
        losses.sum(dim=1).mean().backward()
        optimiser.step()
        schedule.step()
    return hidden, output
