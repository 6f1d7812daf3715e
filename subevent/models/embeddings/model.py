"""The PyKEEN model: phrases represented by the BiLSTM, under TransE (Bordes et al., 2013) or another interaction."""

from typing import NamedTuple, cast

import numpy as np
import torch
from pykeen.models import ERModel
from pykeen.nn import Embedding, Representation
from pykeen.triples import KGInfo
from pykeen.utils import NoRandomSeedNecessary
from torch import Tensor

from subevent.models.embeddings.bilstm import PHRASE_BATCH_SIZE, joined, separated
from subevent.models.embeddings.edges import SUBEVENT
from subevent.models.embeddings.interactions import TrainedInteraction, all_pairs, pykeen_interaction
from subevent.models.embeddings.network import PhraseNetwork
from subevent.models.embeddings.words import Tokens
from subevent.settings.embeddings import EmbeddingSettings
from subevent.vectors import Matrix


class PhraseRepresentation(Representation):
    """The BiLSTM as PyKEEN sees it. The word vectors are a buffer, which PyKEEN neither resets nor trains."""

    table: Tensor

    def __init__(self, tokens: Tokens, settings: EmbeddingSettings) -> None:
        super().__init__(max_id=len(tokens.rows), shape=settings.output_size, unique=False)
        self.network = PhraseNetwork(
            tokens.table.shape[1], settings.hidden_size, settings.output_size, settings.dropout
        )
        self.register_buffer("table", torch.from_numpy(tokens.table), persistent=False)
        self.rows = tokens.rows

    def _plain_forward(self, indices: Tensor | None = None) -> Tensor:
        if indices is None:
            return torch.cat([self._plain_forward(part) for part in torch.arange(self.max_id).split(PHRASE_BATCH_SIZE)])
        return self.network(self.table, self.rows[indices.flatten().cpu().numpy()]).view(*indices.shape, -1)


class EventModel(ERModel):
    def __init__(self, phrases: Representation, relations: int, interaction: str) -> None:
        function = pykeen_interaction(interaction)
        shapes = [phrases.shape * len(symbols) for symbols in function.relation_shape]
        super().__init__(
            triples_factory=KGInfo(phrases.max_id, relations, create_inverse_triples=False),
            interaction=function,
            entity_representations=phrases,
            relation_representations=[Embedding(relations, shape=shape, initializer=_start) for shape in shapes],
            random_seed=NoRandomSeedNecessary,
        )
        self.interaction_name = interaction

    @property
    def network(self) -> PhraseNetwork:
        return cast(PhraseRepresentation, self.entity_representations[0]).network

    def score_block(self, heads: Tensor, relation: int, tails: Tensor) -> Tensor:
        """Heads by tails scores, with each phrase encoded once."""
        distinct, inverse = torch.cat([heads, tails]).unique(return_inverse=True)
        vectors = self.entity_representations[0](distinct).index_select(0, inverse)
        return all_pairs(self.interaction_name, vectors[: len(heads)], self.relation(relation), vectors[len(heads) :])

    @torch.no_grad()
    def vectors(self) -> Matrix:
        return self.eval().entity_representations[0]().cpu().numpy()

    def relation(self, relation: int) -> list[Tensor]:
        return [part()[relation] for part in self.relation_representations]


class Ensemble(NamedTuple):
    """Models that were trained apart, as one. Under TransE their vectors in a row still have p + r ≈ c."""

    members: list[EventModel]

    def vectors(self) -> Matrix:
        return np.hstack([member.vectors() for member in self.members])

    @torch.no_grad()
    def scorer(self) -> TrainedInteraction:
        parts = zip(*(member.relation(SUBEVENT) for member in self.members), strict=True)
        return TrainedInteraction(self.members[0].interaction_name, [torch.stack(part).cpu().numpy() for part in parts])

    def weights(self) -> dict[str, Matrix]:
        return joined([member.network.weights() for member in self.members])

    @torch.no_grad()
    def load(self, weights: dict[str, Matrix], scorer: TrainedInteraction) -> None:
        """Take the weights and the subevent relation of a TransE ensemble's first members."""
        for member, own, relation in zip(self.members, separated(weights), scorer.relation[0], strict=False):
            member.network.load_state_dict({name: torch.tensor(value) for name, value in own.items()})
            next(member.relation_representations[0].parameters())[SUBEVENT] = torch.tensor(relation)


def _start(parameter: Tensor) -> Tensor:
    return torch.nn.init.normal_(parameter, std=parameter.shape[-1] ** -0.5)
