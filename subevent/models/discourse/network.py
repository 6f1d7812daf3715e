"""The two-level hierarchical BiLSTM, with the knowledge layer and its regulariser."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from subevent.models.common.layers import Standardised, dropped
from subevent.models.discourse.crf import SenseChain
from subevent.models.discourse.inputs import Input
from subevent.models.discourse.paragraphs import SENSES

BASE, REGULARISER, LINKS = SYSTEMS = ("base", "regulariser", "links")

_DROPOUT = 0.3


@dataclass(frozen=True)
class ParagraphBatch:
    """Several inputs as padded tensors, whose first axis is the paragraph."""

    vectors: Tensor
    words: Tensor
    units: Tensor
    """Each word's unit; padding has one past the last of the batch."""
    unit_counts: Tensor
    arguments: Tensor
    kinds: Tensor
    present: Tensor
    senses: Tensor
    link_counts: Tensor
    links: Tensor
    """Parent and child, as positions among all the batch's padded words."""


class SenseScores(NamedTuple):
    scores: Tensor
    distance: Tensor
    """The sum, over linked words, of how far parent + relation is from the child."""


class BiLSTM(nn.Module):
    """A BiLSTM that reverses each sequence by hand, which on a CPU is several times as fast as packing."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.rightwards, self.leftwards = (nn.LSTM(inputs, hidden, batch_first=True) for _ in range(2))

    def forward(self, values: Tensor, lengths: Tensor) -> Tensor:
        count, longest, _ = values.shape
        mirrored = (lengths[:, None] - 1 - torch.arange(longest, device=values.device)) % longest
        rows = (mirrored + longest * torch.arange(count, device=values.device)[:, None]).flatten()

        def turned(sequences: Tensor) -> Tensor:
            return sequences.flatten(0, 1).index_select(0, rows).view(count, longest, -1)

        return torch.cat([self.rightwards(values)[0], turned(self.leftwards(turned(values))[0])], 2)


class ParagraphModel(nn.Module):
    """A model of a paragraph's words, then its units. Explicit and implicit relations have a classifier each."""

    def __init__(self, inputs: int, hidden: int, system: str) -> None:
        super().__init__()
        self.system, width = system, 2 * hidden
        self.standardised = Standardised(inputs, 1.0)
        self.projection = nn.Linear(inputs, width)
        self.word_level, self.unit_level = BiLSTM(width, hidden), BiLSTM(width, hidden)
        self.classifiers = nn.Linear(3 * width, 2 * len(SENSES))
        self.chain = SenseChain(len(SENSES))
        # Every system has these, so that with one seed the systems start alike and meet the same dropout.
        self.knowledge_layer = nn.Linear(width, width)
        self.subevent = nn.Parameter(torch.zeros(width))
        self.from_links = nn.Parameter(torch.zeros(2, 2 * len(SENSES)))
        nn.init.eye_(self.knowledge_layer.weight)

    def batch(self, inputs: Sequence[Input]) -> ParagraphBatch:
        device = self.subevent.device

        def padded(parts: Sequence[np.ndarray], filler: int = 0) -> Tensor:
            return pad_sequence(list(map(torch.from_numpy, parts)), True, filler).to(device)

        words, units = [len(each.units) for each in inputs], [each.arguments.shape[2] for each in inputs]
        arguments = [
            np.pad(each.arguments, [(0, 0), (0, 0), (0, max(units) - each.arguments.shape[2])]) for each in inputs
        ]
        links = np.vstack([each.links + number * max(words) for number, each in enumerate(inputs)])
        return ParagraphBatch(
            vectors=pad_sequence(list(self.standardised(each.vectors for each in inputs).split(words)), True),
            words=torch.tensor(words, device=device),
            units=padded([each.units for each in inputs], max(units)),
            unit_counts=torch.tensor(units, device=device),
            arguments=padded(arguments),
            kinds=padded([each.implicit for each in inputs]).long(),
            present=padded([np.ones_like(each.implicit) for each in inputs]),
            senses=padded([each.senses for each in inputs]),
            link_counts=padded([each.link_counts for each in inputs]),
            links=torch.from_numpy(links).to(device),
        )

    def forward(self, batch: ParagraphBatch) -> SenseScores:
        words = self._dropped(self.projection(batch.vectors))
        words, distance = words + self.word_level(words, batch.words), words.new_zeros(())
        if self.system == REGULARISER:
            words, distance = self._with_knowledge(words, batch.links)
        pooled = words.new_zeros(len(words), batch.arguments.shape[3] + 1, words.shape[2])
        pooled = pooled.scatter_reduce(1, batch.units[:, :, None].expand_as(words), words, "amax", include_self=False)
        units = self._dropped(pooled[:, :-1])
        units = units + self.unit_level(units, batch.unit_counts)
        shares = batch.arguments / batch.arguments.sum(3, keepdim=True).clamp_min(1)
        first, second = self._dropped(shares @ units[:, None]).unbind(2)
        scores = self.classifiers(torch.cat([first, second, first.tanh() * second.tanh()], 2))
        if self.system == LINKS:
            scores = scores + batch.link_counts @ self.from_links
        explicit, implicit = scores.chunk(2, 2)
        return SenseScores(implicit.where(batch.kinds[:, :, None] == 1, explicit), distance)

    def _with_knowledge(self, words: Tensor, links: Tensor) -> tuple[Tensor, Tensor]:
        """Linked event words pass through the knowledge layer, where TransE is asked to hold between them."""
        flat, (linked, ends) = words.flatten(0, 1), links.unique(return_inverse=True)
        event_states = self.knowledge_layer(flat.index_select(0, linked)).tanh()
        parents, children = (event_states.index_select(0, end) for end in ends.T)
        distance = (1 - torch.cosine_similarity(parents + self.subevent, children)).sum()
        return flat.index_copy(0, linked, event_states).view_as(words), distance

    def _dropped(self, values: Tensor) -> Tensor:
        return dropped(values, _DROPOUT) if self.training else values
