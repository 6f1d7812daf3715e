"""A model of one relation under either recipe: fitting it, applying it and keeping it."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_model, save_model

from subevent.errors import ProjectError, refuse_newer
from subevent.files import read_json, write_json
from subevent.models.embeddings.network import one_thread
from subevent.models.relations import decoding
from subevent.models.relations.document import SCOPES
from subevent.models.relations.document_scorer import DocumentScorer, Sizes
from subevent.models.relations.example import Example, Floats, Indices
from subevent.models.relations.network import Network
from subevent.models.relations.pair_classifier import PairClassifier, pair_knowledge
from subevent.models.relations.training import train
from subevent.models.transformer import best_device
from subevent.settings.relations import RelationSettings

FORMAT = 1
"""Raised with any change to the features or the networks, which an older model would not fit."""
_MANIFEST, _WEIGHTS = "model.json", "weights.safetensors"


@dataclass(frozen=True)
class Design:
    """All that a model is, but for its weights."""

    relation: str
    system: str
    recipe: str
    encoder: str
    consistent: bool
    exhaustive: bool
    """Whether it learnt from all the pairs of its documents, or only from annotated ones."""
    sizes: Sequence[int]
    thresholds: Sequence[float] = (0.5, 0.5)
    """Within a sentence and across sentences."""
    epochs: Sequence[int] = ()


class RelationModel:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.networks: list[Network]
        if design.recipe == "pair":
            self.networks = [PairClassifier(design.encoder, scope, *design.sizes) for scope in SCOPES]
        else:
            self.networks = [DocumentScorer(Sizes(*design.sizes), design.exhaustive)]
        self._whole = torch.nn.ModuleList(self.networks).to(best_device())

    def probabilities(self, examples: Sequence[Example]) -> list[Floats]:
        """For each example, its pairs by the three classes."""
        ends = np.cumsum([len(example.pairs) for example in examples])
        parts = [network.probabilities(network.batches(examples, False), ends[-1]) for network in self.networks]
        return np.split(np.sum(parts, axis=0), ends[:-1])

    def decode(self, example: Example, probabilities: Floats) -> Indices:
        thresholds = np.array(self.design.thresholds)[example.cross.astype(int)]
        if self.design.consistent:
            return decoding.consistent(example.pairs, probabilities, thresholds, self.design.relation == "subevent")
        return decoding.independent(probabilities, thresholds)

    def save(self, folder: Path) -> None:
        write_json(folder / _MANIFEST, {"format": FORMAT, "design": asdict(self.design)})
        save_model(self._whole, str(folder / _WEIGHTS))

    @classmethod
    def load(cls, folder: Path) -> "RelationModel":
        refuse_newer_model(folder)
        try:
            manifest = read_json(folder / _MANIFEST)
            if manifest["format"] < FORMAT:
                raise ProjectError(f"The model in {folder} is out of date; run `subevent train relations` again.")
            model = cls(Design(**manifest["design"]))
            load_model(model._whole, folder / _WEIGHTS)
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise ProjectError(f"The model in {folder} is damaged; run `subevent train relations` again.") from error
        return model


def refuse_newer_model(folder: Path) -> None:
    """A model from a later release can be neither used nor replaced."""
    with suppress(OSError, ValueError, KeyError, TypeError):  # there is none, or a damaged one
        refuse_newer(f"The model in {folder}", read_json(folder / _MANIFEST)["format"], FORMAT)


def fit(
    training: Sequence[Example],
    validation: Sequence[Example],
    relation: str,
    system: str,
    exhaustive: bool,
    settings: RelationSettings,
    seed: int,
) -> RelationModel:
    """Train, with epochs and a threshold for each scope chosen on the validation part."""
    by_pair = settings.recipe == "pair"
    sizes = (pair_knowledge(training[0]).shape[1],) if by_pair else Sizes.of(training[0])
    with nullcontext() if by_pair else one_thread(), torch.random.fork_rng():
        torch.manual_seed(seed)
        design = Design(relation, system, settings.recipe, settings.encoder, settings.consistent, exhaustive, sizes)
        model = RelationModel(design)
        epochs, parts = zip(
            *(train(network, training, validation, settings) for network in model.networks), strict=True
        )
    probabilities = np.sum(parts, axis=0)
    labels = np.concatenate([example.labels for example in validation])
    cross = np.concatenate([example.cross for example in validation])
    thresholds = [decoding.best_threshold(probabilities[scope], labels[scope]) for scope in (~cross, cross)]
    model.design = replace(design, thresholds=thresholds, epochs=epochs)
    return model
