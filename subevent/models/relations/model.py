"""A model of one relation under either recipe: fitting it, applying it and keeping it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch

from subevent.device import current_device
from subevent.models.common.hub import pinned_name
from subevent.models.common.storage import DamagedModel, ModelFormat
from subevent.models.common.training import one_thread, seeded
from subevent.models.common.types import Floats, Indices
from subevent.models.relations import decoding
from subevent.models.relations.document import SCOPES
from subevent.models.relations.document_scorer import DocumentScorer, Sizes
from subevent.models.relations.example import Example, by_example
from subevent.models.relations.network import Network
from subevent.models.relations.pair_classifier import PairClassifier, pair_knowledge
from subevent.models.relations.training import pretrain, train
from subevent.settings.relations import RelationSettings

FORMAT = ModelFormat("relation model", "model.json", "weights.safetensors", "run `subevent train relations` again")


@dataclass(frozen=True)
class Design:
    """All that a model is, but for its weights."""

    relation: str
    system: str
    recipe: str
    encoder: str
    """A folder, or a hub name with its revision."""
    consistent: bool
    exhaustive: bool
    """Whether it learnt from all the pairs of its documents, or only from annotated ones."""
    sizes: Sequence[int]
    thresholds: Sequence[float] = (0.5, 0.5)
    """Within a sentence and across sentences."""
    epochs: Sequence[int] = ()
    precision: str = "auto"


class RelationModel:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.networks: list[Network]
        if design.recipe == "pair":
            self.networks = [
                PairClassifier(design.encoder, scope, design.sizes[0], design.precision) for scope in SCOPES
            ]
        else:
            self.networks = [DocumentScorer(Sizes(*design.sizes), design.exhaustive)]
        self.whole = torch.nn.ModuleList(self.networks)

    def probabilities(self, examples: Sequence[Example]) -> list[Floats]:
        """Return for each example an array of its pairs by the three classes."""
        pairs = sum(len(example.pairs) for example in examples)
        parts = [network.probabilities(network.batches(examples, False), pairs) for network in self.networks]
        return by_example(np.sum(parts, axis=0), examples)

    def decode(self, example: Example, probabilities: Floats) -> Indices:
        design = self.design
        return decoding.decode(example, probabilities, design.thresholds, design.relation, design.consistent)

    def save(self, folder: Path) -> None:
        FORMAT.save(folder, {"design": asdict(self.design)}, self.whole)

    @classmethod
    def load(cls, folder: Path) -> "RelationModel":
        with FORMAT.reading(folder) as details, torch.random.fork_rng([]):
            model = cls(Design(**details["design"]))
            FORMAT.load_module(folder, model.whole)
        model.whole.to(current_device())
        return model


def refuse_newer_model(folder: Path) -> None:
    """Raise if the folder holds a model from a later release, which can be neither used nor replaced."""
    with suppress(DamagedModel), FORMAT.reading(folder):
        pass


def fit(
    training: Sequence[Example],
    validation: Sequence[Example],
    relation: str,
    system: str,
    exhaustive: bool,
    settings: RelationSettings,
    seed: int,
    start: RelationModel | None = None,
) -> tuple[RelationModel, Floats]:
    """Train, with epochs and a threshold for each scope chosen on the validation part.

    Training begins with the weights of `start`, if there is one. Inputs are standardised anew on `training`, which
    validates as well as keeping the start's scales.
    Returns the model, and the probabilities that it gave that part's pairs before it learnt from them.
    """
    with _new_model(training[0], relation, system, exhaustive, settings, seed) as model:
        if start:
            model.whole.load_state_dict(start.whole.state_dict())
        epochs, parts = zip(
            *(train(network, training, validation, settings) for network in model.networks), strict=True
        )
    probabilities = np.sum(parts, axis=0)
    model.design = replace(model.design, thresholds=decoding.best_thresholds(validation, probabilities), epochs=epochs)
    return model, probabilities


def pretrained(
    examples: Sequence[Example], relation: str, system: str, exhaustive: bool, settings: RelationSettings, seed: int
) -> RelationModel:
    """Return a start for `fit`, trained on examples whose labels are not gold."""
    with _new_model(examples[0], relation, system, exhaustive, settings, seed) as model:
        for network in model.networks:
            pretrain(network, examples, settings)
    return model


@contextmanager
def _new_model(
    example: Example, relation: str, system: str, exhaustive: bool, settings: RelationSettings, seed: int
) -> Iterator[RelationModel]:
    """Yield an untrained model for examples like this one. Training within the block is repeatable."""
    by_pair = settings.recipe == "pair"
    sizes = (pair_knowledge(example).shape[1],) if by_pair else Sizes.of(example)
    encoder, precision = pinned_name(settings.encoder), settings.precision
    design = Design(
        relation, system, settings.recipe, encoder, settings.consistent, exhaustive, sizes, precision=precision
    )
    with nullcontext() if by_pair else one_thread(), seeded(seed):
        model = RelationModel(design)
        model.whole.to(current_device())
        yield model
