"""Fitting the model so that p + r ≈ c for each parent and child (subevent paper, section 8.1)."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from subevent.device import current_device
from subevent.models.common.training import Trainer, one_thread, seeded, train_epochs
from subevent.models.embeddings.batches import FEWEST_BATCHES, FEWEST_PRETRAINED_BATCHES, Batch, Sampler, interleaved
from subevent.models.embeddings.edges import Edges
from subevent.models.embeddings.model import Ensemble, EventModel, PhraseRepresentation
from subevent.models.embeddings.shipped import Start
from subevent.models.embeddings.words import Tokens
from subevent.settings.embeddings import EmbeddingSettings

_CHILD_WEIGHT = 0.3
"""The weight of finding a parent's child, beside finding a child's parent, which has far fewer right answers."""
_MARGIN = 1.0
_AVERAGED_STEPS = 50
_NEVER = -1e9
_EDGES_FOR_THE_FULL_RATE, _LEAST_SHARE_OF_THE_RATE = 10_000, 1 / 8
"""From trained weights, a smaller graph takes smaller steps with less decay, so that it keeps what they know."""


def fit(
    edges: Edges,
    tokens: Tokens,
    settings: EmbeddingSettings,
    seed: int,
    validate: Callable[[Ensemble], float] | None = None,
    workers: int = 1,
    start: Start | None = None,
) -> tuple[Ensemble, int]:
    """The model and its number of epochs: `settings.epochs`, or the one that `validate` scored highest.

    Each member trains in one thread, so the result is the same for any number of `workers`.
    """
    with seeded(seed):
        models = [
            EventModel(PhraseRepresentation(tokens, settings), len(edges.relations), settings.interaction)
            for _ in range(settings.members)
        ]
    ensemble, whole = Ensemble(models), torch.nn.ModuleList(models).to(current_device())
    if start:
        ensemble.load(start.network, start.scorer)
        share = float(np.clip((len(edges) / _EDGES_FOR_THE_FULL_RATE) ** 0.5, _LEAST_SHARE_OF_THE_RATE, 1))
        settings = settings.changed(
            learning_rate=share * settings.learning_rate, weight_decay=share * settings.weight_decay
        )
    streams = np.random.default_rng(seed).spawn(len(models))
    fewest = FEWEST_PRETRAINED_BATCHES if start else FEWEST_BATCHES
    runs = [epochs(model, edges, settings, each, fewest) for model, each in zip(models, streams, strict=True)]
    score = partial(validate, ensemble) if validate and settings.patience else None
    with one_thread(), ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,)) as threads:
        return ensemble, train_epochs(
            whole,
            lambda: list(threads.map(next, runs)),
            settings.epochs,
            score,
            settings.patience,
            "Training embeddings",
        )


def epochs(
    model: EventModel,
    edges: Edges,
    settings: EmbeddingSettings,
    random: np.random.Generator,
    fewest_batches: int = FEWEST_BATCHES,
) -> Iterator[None]:
    """Train one member for an epoch at each step of the iterator."""
    relations = np.unique(edges.triples[:, 1]).tolist()
    samplers = [
        Sampler(edges, relation, settings.batch_size, settings.negatives, fewest_batches) for relation in relations
    ]
    loss = partial(batch_loss, kind=settings.loss)
    trainer = Trainer(
        model, loss, settings.learning_rate, settings.weight_decay, lambda n: max(1 / _AVERAGED_STEPS, 4 / (n + 3))
    )
    while True:
        trainer.epoch(interleaved(samplers, random))
        yield


def batch_loss(model: EventModel, batch: Batch, kind: str) -> Tensor:
    """Return the loss of each edge against the batch's other heads and other tails, from one block of scores."""

    def tensors(*arrays: np.ndarray) -> list[Tensor]:
        return [torch.from_numpy(array).to(model.device) for array in arrays]

    heads, rows, head_chance = tensors(*batch.heads)
    tails, columns, tail_chance = tensors(*batch.tails)
    [linked] = tensors(batch.linked)
    scores = model.score_block(heads, batch.relation, tails)
    true = scores.flatten().index_select(0, rows * len(tails) + columns)
    false = scores.masked_fill(linked, _NEVER)
    if kind == "margin":
        rivals = false.T.index_select(0, columns), false.index_select(0, rows)
        parent, child = (functional.relu(_MARGIN + each - true[:, None]).mean() for each in rivals)
    else:
        totals = (
            (false - head_chance[:, None]).logsumexp(0).index_select(0, columns),
            (false - tail_chance).logsumexp(1).index_select(0, rows),
        )
        parent, child = (functional.softplus(total - true).mean() for total in totals)
    return parent + _CHILD_WEIGHT * child
