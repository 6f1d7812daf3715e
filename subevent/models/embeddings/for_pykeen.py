"""A trained encoder and its subevent edges as PyKEEN's own objects."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from pykeen.models import ERModel
from pykeen.nn import Embedding, Interaction
from pykeen.nn.init import PretrainedInitializer
from pykeen.triples import TriplesFactory
from pykeen.utils import NoRandomSeedNecessary
from torch import Tensor

from subevent.models.embeddings import folder as stored
from subevent.models.embeddings.edges import SUBEVENT
from subevent.models.embeddings.encoder import computed_vectors
from subevent.models.embeddings.interactions import TrainedInteraction, pykeen_interaction
from subevent.vectors import Matrix, WordVectors


class ForPyKEEN(NamedTuple):
    """A model and triples of (parent, `subevent`, child), which all number the phrases alike."""

    model: ERModel
    training: TriplesFactory
    """The edges that the model has learnt from."""
    validation: TriplesFactory | None = None
    testing: TriplesFactory | None = None


class MemberSum(Interaction):
    """An interaction that is applied to each member's part of the vectors, and added up."""

    def __init__(self, name: str, members: int) -> None:
        super().__init__()
        self.interaction, self.members = pykeen_interaction(name), members
        self.relation_shape = self.interaction.relation_shape

    def forward(self, h: Tensor, r: Any, t: Tensor) -> Tensor:
        heads, tails = (vectors.unflatten(-1, (self.members, -1)) for vectors in (h, t))
        return self.interaction(heads, r, tails).sum(-1)


def whole(trained: stored.Trained, events: stored.Events) -> ForPyKEEN:
    vectors = events.vectors if len(events.vectors) else computed_vectors(trained, events.phrases)
    return _converted(events.phrases, vectors, trained.scorer, [events.pairs])


def held_out(model: stored.HeldOut, words: WordVectors) -> ForPyKEEN:
    vectors = computed_vectors(stored.Trained(model.network, model.scorer, words, {}), model.phrases)
    return _converted(model.phrases, vectors, model.scorer, model.parts)


def _converted(
    phrases: list[str], vectors: Matrix, scorer: TrainedInteraction, parts: Sequence[ArrayLike]
) -> ForPyKEEN:
    ids = {phrase: number for number, phrase in enumerate(phrases)}
    rows = (np.insert(np.reshape(pairs, (-1, 2)), 1, SUBEVENT, axis=1) for pairs in parts)
    triples = [TriplesFactory(torch.tensor(each, dtype=torch.long), ids, {"subevent": SUBEVENT}) for each in rows]
    with torch.random.fork_rng([]):
        model = ERModel(
            triples_factory=triples[0],
            interaction=MemberSum(scorer.interaction, len(scorer.relation[0])),
            entity_representations=_embedding(vectors),
            relation_representations=[_embedding(part[None]) for part in scorer.relation],
            skip_checks=True,  # of the shapes, which have an axis for the members
            random_seed=NoRandomSeedNecessary,
        )
    return ForPyKEEN(model.eval(), *triples)


def _embedding(values: Matrix) -> Embedding:
    """Return an embedding that starts from `values`, also when PyKEEN resets it."""
    return Embedding(len(values), shape=values.shape[1:], initializer=PretrainedInitializer(torch.tensor(values)))
