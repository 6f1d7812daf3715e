"""Training a network of either recipe."""

from collections.abc import Sequence
from typing import Any

from subevent import progress
from subevent.models.common.training import Trainer, shuffled, train_epochs
from subevent.models.common.types import Floats
from subevent.models.relations.decoding import average_precision
from subevent.models.relations.example import Example, all_labels, scope_masks
from subevent.models.relations.network import Network
from subevent.settings.relations import RelationSettings

_PATIENCE = 3
_PRETRAINING_EPOCHS = 3
_WEIGHT_DECAY = 0.05


def new_trainer(network: Network, learning_rate: float) -> Trainer[Network]:
    return Trainer(network, type(network).loss, learning_rate, _WEIGHT_DECAY, network.averaging)


def pretrain(network: Network, examples: Sequence[Example], settings: RelationSettings) -> None:
    """Train for a few epochs on labels that are too weak to validate on."""
    network.calibrate(examples)
    trainer, batches = new_trainer(network, settings.learning_rate), network.batches(examples, True)
    for _ in range(min(_PRETRAINING_EPOCHS, settings.epochs)):
        _epoch(trainer, batches)


def train(
    network: Network, training: Sequence[Example], validation: Sequence[Example], settings: RelationSettings
) -> tuple[int, Floats]:
    """Leave the network trained. Returns the best epoch, and the validation part's probabilities at that epoch."""
    network.calibrate(training)
    trainer = new_trainer(network, settings.learning_rate)
    batches, held_out = network.batches(training, True), network.batches(validation, True)
    labels, scopes = all_labels(validation), scope_masks(validation)

    def quality() -> float:
        found = network.probabilities(held_out, len(labels))
        return sum(average_precision(found[scope], labels[scope]) for scope in scopes)

    best_epoch = train_epochs(network, lambda: _epoch(trainer, batches), settings.epochs, quality, _PATIENCE)
    probabilities = network.probabilities(held_out, len(labels))
    trainer.live.load_state_dict(network.state_dict())
    for _ in range(settings.final_epochs):
        _epoch(trainer, batches + held_out)
    return best_epoch, probabilities


def _epoch(trainer: Trainer[Network], batches: list[Any]) -> None:
    trainer.epoch(progress.track(shuffled(batches), "Training"))
