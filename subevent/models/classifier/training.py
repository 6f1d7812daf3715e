"""Fine-tuning the classifier with cross-entropy and Adam (section 5)."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
import torch

from subevent import progress
from subevent.device import current_device
from subevent.models.classifier.checkpoint import Checkpoint
from subevent.models.classifier.network import Classifier
from subevent.models.common.precision import mixed_precision
from subevent.models.common.training import seeded
from subevent.settings.classifier import ClassifierSettings

SECONDS_BETWEEN_CHECKPOINTS = 30.0
_BATCHES_PER_POOL = 50
_WARM_UP = 0.06


def plan(lengths: Sequence[int], settings: ClassifierSettings, seed: int) -> list[list[int]]:
    """Every batch of the run, in order. A batch has sentences of like length, so that little of it is padding."""
    random, size, sizes = np.random.default_rng(seed), settings.batch_size, np.asarray(lengths)
    left = settings.budget or settings.epochs * len(sizes)
    batches: list[list[int]] = []
    for _ in range(settings.epochs):
        order, epoch = random.permutation(len(sizes))[:left], []
        for start in range(0, len(order), size * _BATCHES_PER_POOL):
            pool = order[start : start + size * _BATCHES_PER_POOL]
            pool = pool[np.argsort(sizes[pool], kind="stable")]
            epoch += [pool[i : i + size].tolist() for i in range(0, len(pool), size)]
        batches += [epoch[i] for i in random.permutation(len(epoch))]
        left -= len(order)
    return batches


def untrained(encoder: str, settings: ClassifierSettings, seed: int) -> Classifier:
    with seeded(seed):
        classifier = Classifier(encoder, settings.max_tokens, settings.margin, settings.dropout)
    if settings.frozen_layers:
        _freeze(classifier.encoder, settings.frozen_layers)
    return classifier.to(current_device())


def _freeze(encoder: Any, layers: int) -> None:
    """Leave only the top of the stack of layers to be trained. Encoders that share one layer have no such stack."""
    lists = (module for module in encoder.modules() if isinstance(module, torch.nn.ModuleList))
    if stack := next((each for each in lists if len(each) == encoder.config.num_hidden_layers), None):
        encoder.requires_grad_(False)
        stack[layers:].requires_grad_(True)


def train(
    classifier: Classifier,
    instances: pl.DataFrame,
    settings: ClassifierSettings,
    seed: int,
    checkpoint: Checkpoint | None = None,
) -> None:
    """`instances` has `text`, `spans` and `label`."""
    masked = classifier.masker(instances["text"].to_list(), instances["spans"].to_list())
    labels, device = torch.tensor(instances["label"].to_list(), device=classifier.device), classifier.device
    batches = plan([len(each.tokens) for each in masked], settings, seed)
    trained = [weights for weights in classifier.parameters() if weights.requires_grad]
    optimiser = torch.optim.Adam(trained, settings.learning_rate, fused=True)
    done = checkpoint.restore(optimiser) if checkpoint else 0
    if done:
        progress.log.info("Resuming the classifier's training at step %s of %s.", f"{done:,}", f"{len(batches):,}")
    classifier.train()
    classifier.encoder.train(settings.encoder_dropout)
    if device.type == "cpu":  # the fused kernel's backward pass is the slower one for short inputs
        classifier.encoder.set_attn_implementation("eager")
    saved = time.monotonic()
    for step in progress.track(range(done, len(batches)), "Training the classifier"):
        share = (step + 0.5) / len(batches)
        rate = min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP)) if settings.decay else 1
        optimiser.param_groups[0]["lr"] = settings.learning_rate * rate
        # Each step has a seed, so that dropout is the same after a resumption.
        with seeded(seed + step), mixed_precision(settings.training_precision, device):
            logits = classifier([masked[i] for i in batches[step]])
        torch.nn.functional.cross_entropy(logits.float(), labels[batches[step]]).backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        if checkpoint and time.monotonic() - saved >= SECONDS_BETWEEN_CHECKPOINTS:
            checkpoint.save(optimiser, step + 1)
            saved = time.monotonic()
