"""The classifier in torch, for training. `runtime` computes the same without torch."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from subevent.models.statements.inputs import RELATIONS, Inputs
from subevent.models.statements.weights import FROZEN_LAYERS, HEADS, LAYERS, NORM_EPSILON, WIDTH, Arrays

_HIDDEN, _SMALL = 192, 64
_DROPOUT = 0.15


class Batch(NamedTuple):
    """Several `Inputs` as one, with their indices shifted."""

    pieces: Tensor
    tags: Tensor
    windows: Tensor
    events: Tensor
    event_features: Tensor
    pairs: Tensor
    pair_features: Tensor
    links: Tensor

    @classmethod
    def of(cls, inputs: Sequence[Inputs]) -> Self:
        shifted, pieces, events = [], 0, 0
        for each in inputs:
            links = np.where(each.links < 0, -1, each.links + pieces)
            shifted.append(each._replace(events=each.events + pieces, pairs=each.pairs + events, links=links))
            pieces, events = pieces + len(each.pieces), events + len(each.events)
        return cls(*(torch.from_numpy(np.concatenate(column)) for column in zip(*shifted, strict=True)))

    @property
    def filled(self) -> Tensor:
        """Which places hold a piece, once the windows are padded to one length."""
        return torch.arange(int(self.windows.max())) < self.windows[:, None]


class Layer(nn.Module):
    """A BERT layer over the pieces of all windows in one table, so that only attention sees padding."""

    def __init__(self) -> None:
        super().__init__()
        self.attend, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.first_norm, self.second_norm = (nn.LayerNorm(WIDTH, NORM_EPSILON) for _ in range(2))

    def forward(self, states: Tensor, filled: Tensor) -> Tensor:
        places, projected = filled.flatten().nonzero()[:, 0], self.attend(states)
        padded = projected.new_zeros(filled.numel(), 3 * WIDTH).index_copy(0, places, projected)
        query, key, value = padded.view(*filled.shape, 3, HEADS, -1).permute(2, 0, 3, 1, 4).contiguous()
        # On a CPU, torch's fused attention takes several times as long to train on sentences as these two products.
        scores = (query * query.shape[-1] ** -0.5) @ key.mT + torch.where(filled, 0, -1e4)[:, None, None].to(key.dtype)
        attended = scores.softmax(-1) @ value
        states = self.first_norm(states + self.mix(attended.transpose(1, 2).reshape(-1, WIDTH).index_select(0, places)))
        return self.second_norm(states + self.narrow(functional.gelu(self.widen(states))))


class Network(nn.Module):
    """MiniLM (Wang et al., 2020), whose upper layers also see the parse's tags, under one hidden layer for each pair.

    That layer adds up the two events' vectors, their product, the words that link them and the pair's features.
    """

    def __init__(self, encoder: Arrays, features: int, tags: int) -> None:
        super().__init__()
        self.words, self.positions = (
            nn.Parameter(torch.empty(encoder[name].shape), requires_grad=False) for name in ("words", "positions")
        )
        self.norm = nn.LayerNorm(WIDTH, NORM_EPSILON).requires_grad_(False)
        self.layers = nn.ModuleList(Layer().requires_grad_(number >= FROZEN_LAYERS) for number in range(LAYERS))
        self.load_state_dict({name: torch.tensor(values) for name, values in encoder.items()})
        self.tags = nn.Embedding(tags, WIDTH, padding_idx=0)
        self.features = nn.EmbeddingBag(features, _SMALL, mode="sum", padding_idx=0)
        self.source, self.target = (nn.Linear(WIDTH + _SMALL, _HIDDEN + _SMALL) for _ in range(2))
        self.link = nn.Linear(WIDTH, _SMALL)
        self.pair, self.output = nn.Linear(3 * _SMALL, _HIDDEN), nn.Linear(_HIDDEN, len(RELATIONS))
        self.dropout = nn.Dropout(_DROPOUT)
        nn.init.zeros_(self.tags.weight)
        nn.init.normal_(self.features.weight[1:], std=0.02)
        nn.init.constant_(self.output.bias, -3.0)

    @torch.no_grad()
    def frozen(self, batch: Batch) -> Tensor:
        """Run the layers that training leaves alone. Shape (pieces, width)."""
        filled = batch.filled
        states = self.norm(self.words[batch.pieces] + self.positions[filled.nonzero()[:, 1]])
        for layer in self.layers[:FROZEN_LAYERS]:
            states = layer(states, filled)
        return states

    def forward(self, batch: Batch, frozen: Tensor) -> Tensor:
        """Return the log-odds of each relation. Shape (pairs, relations)."""
        states, filled = self.dropout(frozen.float()) + self.tags(batch.tags).sum(1), batch.filled
        for layer in self.layers[FROZEN_LAYERS:]:
            states = layer(states, filled)
        events = self.dropout(torch.cat([states[batch.events], self.features(batch.event_features)], 1))
        source = self.source(events).index_select(0, batch.pairs[:, 0])
        target = self.target(events).index_select(0, batch.pairs[:, 1])
        words = functional.pad(self.link(states), (0, 0, 1, 0)).float()
        links = functional.embedding_bag(batch.links + 1, words, mode="sum", padding_idx=0)
        joint = torch.cat([source[:, _HIDDEN:] * target[:, _HIDDEN:], links, self.features(batch.pair_features)], 1)
        return self.output(functional.relu(source[:, :_HIDDEN] + target[:, :_HIDDEN] + self.pair(joint))).float()

    def trained(self) -> Arrays:
        """Return the weights that differ from the encoder's."""
        return {name: each.detach().numpy() for name, each in self.named_parameters() if each.requires_grad}
