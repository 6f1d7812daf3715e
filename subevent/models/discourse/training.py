"""Training the paragraph model, with the epoch chosen on the development part."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from subevent.device import current_device
from subevent.models.common.encoder import length_batches
from subevent.models.common.training import Trainer, one_thread, seeded, shuffled, train_epochs
from subevent.models.common.types import Indices
from subevent.models.discourse.inputs import Input
from subevent.models.discourse.network import ParagraphBatch, ParagraphModel
from subevent.settings.discourse import DiscourseSettings

_WORDS_PER_BATCH = 2048
_WEIGHT_DECAY = 0.05
_STEP_SHARE = 0.05
"""The share of each step in the running mean of the weights."""


def _groups(inputs: Sequence[Input]) -> list[list[int]]:
    return list(length_batches([len(each.units) for each in inputs], _WORDS_PER_BATCH))


@torch.no_grad()
def predict(model: ParagraphModel, inputs: Sequence[Input]) -> Indices:
    """The likeliest sense of each implicit relation, in order."""
    model.eval()
    found: dict[int, Indices] = {}
    for group in _groups(inputs):
        batch = model.batch([inputs[i] for i in group])
        senses = model.chain.marginals(model(batch).scores, batch.kinds, batch.present).argmax(2).cpu().numpy()
        found |= {i: row[np.flatnonzero(inputs[i].implicit)] for i, row in zip(group, senses, strict=True)}
    return np.concatenate([found[i] for i in range(len(inputs))])


def fit(
    training: Sequence[Input],
    quality: Callable[[ParagraphModel], float],
    system: str,
    settings: DiscourseSettings,
    seed: int,
) -> ParagraphModel:
    """The running mean of the weights at the epoch with the highest `quality`."""
    with one_thread(), seeded(seed):
        model = ParagraphModel(training[0].vectors.shape[1], settings.hidden_size, system).to(current_device())
        model.standardised.calibrate(each.vectors for each in training)
        batches = [model.batch([training[i] for i in group]) for group in _groups(training)]
        frequencies = 1 + sum(each.senses[each.implicit].sum(0) for each in training)
        # Added in training only, so that the model's own scores need not favour the frequent senses.
        offsets = settings.balance * torch.tensor(np.log(frequencies / np.mean(frequencies))).to(batches[0].vectors)
        usual = np.mean([int(batch.present.sum()) for batch in batches])

        def loss(live: ParagraphModel, batch: ParagraphBatch) -> torch.Tensor:
            scores, distance = live(batch)
            senses = live.chain.loss(
                scores + batch.kinds[:, :, None] * offsets, batch.kinds, batch.present, batch.senses
            )
            return (senses + settings.regulariser * distance) / usual

        trainer = Trainer(model, loss, settings.learning_rate, _WEIGHT_DECAY, lambda n: _STEP_SHARE if n > 1 else 1)
        epochs = settings.epochs
        train_epochs(model, lambda: trainer.epoch(shuffled(batches)), epochs, lambda: quality(model), patience=epochs)
    return model
