"""The default recipe: a small network over a frozen encoder that scores all the pairs of a document together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from subevent.models.common.labels import BACKWARD, FORWARD
from subevent.models.common.layers import Standardised, dropped, joined
from subevent.models.common.types import Indices
from subevent.models.relations.cues import PATH_BUCKETS
from subevent.models.relations.document_batch import DocumentBatch, Layout, Targets
from subevent.models.relations.example import Cues, EncoderFeatures, Example
from subevent.models.relations.network import Network

_MENTION, _PAIR = 128, 64
_STRUCTURE_CUES = 25
_AVERAGED_STEPS = 10
_BATCHES_PER_EPOCH, _MOST_DOCUMENTS = 16, 8
_INTRA_WEIGHT, _ROLE_WEIGHT = 2.0, 0.3


class Sizes(NamedTuple):
    """The widths of the inputs."""

    states: int
    attention: int
    mention_cues: int
    pair_cues: int
    likeness: int
    known_mentions: int
    known_pairs: int

    @classmethod
    def of(cls, example: Example) -> "Sizes":
        cues, context = _features(example)
        likeness = np.hstack([cues.likeness, context.likeness])
        parts = context.mentions, context.attention, cues.mentions, cues.pairs, likeness, *example.knowledge
        return cls(*(part.shape[1] for part in parts))


class Scored(NamedTuple):
    rounds: list[Tensor]
    roles: Tensor
    coreference: Tensor


class DocumentScorer(Network):
    """A first round scores each pair alone. If `structured`, a second sees what the first made of the other pairs."""

    def __init__(self, sizes: Sizes, structured: bool) -> None:
        super().__init__()
        self.structured = structured
        self.averaging = lambda step: max(1 / _AVERAGED_STEPS, 1 / step)
        self.states = Standardised(sizes.states, 0.4)
        self.attention = Standardised(sizes.attention, 0.3)
        self.known_mentions = Standardised(sizes.known_mentions, 0.3)
        self.known_pairs = Standardised(sizes.known_pairs, 0.5)
        self.from_states = nn.Linear(sizes.states, _MENTION)
        self.from_mention_cues = nn.Linear(sizes.mention_cues, _MENTION)
        self.as_first = nn.Linear(_MENTION, 2 * _PAIR)
        self.as_second = nn.Linear(_MENTION, 2 * _PAIR)
        self.from_pair_cues = nn.Linear(sizes.pair_cues + sizes.likeness + sizes.attention, _PAIR)
        self.from_path = nn.EmbeddingBag.from_pretrained(torch.zeros(PATH_BUCKETS, _PAIR), freeze=False, mode="sum")
        self.first_round = nn.Linear(_PAIR, 4)
        self.from_structure = nn.Linear(_STRUCTURE_CUES, _PAIR)
        self.second_round = nn.Linear(_PAIR, 3)
        self.roles = nn.Linear(_MENTION, 2)
        self.first_round.bias.data = torch.tensor([2.0, 0.0, 0.0, -4.0])
        # Most corpora have no coreference labels, so it starts as a guess: one lemma, or like vectors.
        self.from_likeness = nn.Parameter(torch.tensor([2.0, 2.0] + [0.3] * (sizes.likeness - 3) + [0.0]))
        # Zeros draw no random numbers, so that with one seed the systems differ in nothing but their knowledge.
        self.from_known_mentions = nn.Parameter(torch.zeros(sizes.known_mentions, _MENTION))
        self.from_known_pairs = nn.Parameter(torch.zeros(sizes.known_pairs, _PAIR))
        self.usual_batch, self.learns_coreference = 1.0, False

    def calibrate(self, examples: Sequence[Example]) -> None:
        self.states.calibrate(_features(example)[1].mentions for example in examples)
        self.attention.calibrate(_features(example)[1].attention for example in examples)
        self.known_mentions.calibrate(example.knowledge.mentions for example in examples)
        self.known_pairs.calibrate(example.knowledge.pairs for example in examples)
        self.usual_batch = float(np.mean([len(example.pairs) for example in examples])) * _batch_size(examples)
        self.learns_coreference = self.structured and bool(Targets.of(examples, self.device).coreferent.any())

    def batches(self, examples: Sequence[Example], training: bool) -> list[DocumentBatch]:
        """Documents of about one size go together, so that little of their matrices is padding."""
        ends = np.cumsum([len(example.pairs) for example in examples])
        rows = np.split(np.arange(ends[-1]), ends[:-1])
        order, size = np.argsort([len(each.document.mentions) for each in examples], stable=True), _batch_size(examples)
        groups = (order[start : start + size] for start in range(0, len(order), size))
        return [self._batch([examples[i] for i in group], [rows[i] for i in group], training) for group in groups]

    def _batch(self, examples: list[Example], rows: list[Indices], training: bool) -> DocumentBatch:
        cues, contexts = zip(*map(_features, examples), strict=True)
        device = self.device
        likeness = torch.cat([joined((each.likeness for each in part), device) for part in (cues, contexts)], 1)
        attention = self.attention(context.attention for context in contexts)
        lengths = torch.from_numpy(np.concatenate([each.path_lengths for each in cues])).to(device)
        return DocumentBatch(
            rows=np.concatenate(rows),
            layout=Layout.of(examples, device),
            states=self.states(context.mentions for context in contexts),
            mention_cues=joined((each.mentions for each in cues), device),
            pair_cues=torch.cat([joined((each.pairs for each in cues), device), likeness, attention], 1),
            likeness=likeness,
            paths=torch.from_numpy(np.concatenate([each.paths for each in cues])).to(device),
            path_offsets=lengths.cumsum(0) - lengths,
            known_mentions=self.known_mentions(example.knowledge.mentions for example in examples),
            known_pairs=self.known_pairs(example.knowledge.pairs for example in examples),
            targets=Targets.of(examples, device) if training else None,
        )

    def forward(self, batch: DocumentBatch) -> Tensor:
        return self._score(batch).rounds[-1]

    def loss(self, batch: DocumentBatch) -> Tensor:
        assert batch.targets is not None
        scored, targets = self._score(batch), batch.targets
        # A batch of long documents counts for more than one of short ones, but less than in proportion.
        weights = torch.where(batch.layout.cross, 1.0, _INTRA_WEIGHT) / (self.usual_batch * len(batch.rows)) ** 0.5
        loss = _ROLE_WEIGHT * functional.binary_cross_entropy_with_logits(scored.roles, targets.roles)
        for logits in scored.rounds:
            loss = loss + weights @ functional.cross_entropy(logits, targets.labels, reduction="none")
        if self.learns_coreference:
            loss = loss + functional.binary_cross_entropy_with_logits(scored.coreference, targets.coreferent)
        return loss

    def _score(self, batch: DocumentBatch) -> Scored:
        mentions = self.from_states(self._dropped(batch.states, 0.6)) + self.from_mention_cues(batch.mention_cues)
        mentions = mentions.addmm(batch.known_mentions, self.from_known_mentions)
        mentions = self._dropped(functional.gelu(mentions), 0.2)
        first, first_factor = (half.index_select(0, batch.layout.first) for half in self.as_first(mentions).chunk(2, 1))
        second, factor = (half.index_select(0, batch.layout.second) for half in self.as_second(mentions).chunk(2, 1))
        pairs = self.from_pair_cues(batch.pair_cues).addmm(batch.known_pairs, self.from_known_pairs)
        pairs = (pairs + first + second + self.from_path(batch.paths, batch.path_offsets)).addcmul(first_factor, factor)
        logits, same = self.first_round(pairs.relu()).split(3, 1)
        rounds, coreference = [logits], same[:, 0] + batch.likeness @ self.from_likeness
        if self.structured:
            structure = structure_cues(batch.layout, logits.softmax(1), coreference.sigmoid())
            rounds.append(logits + self.second_round((pairs + self.from_structure(structure)).relu()))
        return Scored(rounds, self.roles(mentions), coreference)

    def _dropped(self, values: Tensor, share: float) -> Tensor:
        return dropped(values, share) if self.training else values


def structure_cues(layout: Layout, probabilities: Tensor, coreference: Tensor) -> Tensor:
    """What the rest of the document says of each pair, in both directions."""
    forward, backward, intra = probabilities[:, FORWARD], probabilities[:, BACKWARD], ~layout.cross
    links, local = layout.matrices(forward, backward), layout.matrices(forward * intra, backward * intra)
    same = layout.matrices(coreference, coreference)
    event = same + torch.eye(layout.side, device=same.device)
    shares = event / event.sum(2, keepdim=True)
    incoming = links.sum(1, keepdim=True)
    between_their_events = [shares @ links @ shares.mT, event @ local @ event, same @ links, links @ same]
    chains_and_siblings = [links @ links, links.mT @ links, links @ links.mT]
    degrees = [links.sum(2, keepdim=True), incoming, links / (incoming + 0.1), same.sum(2, keepdim=True)]
    cells = layout.of_pairs([links, *between_their_events, *chains_and_siblings, *degrees])
    return torch.log1p(10 * torch.cat([cells, coreference[:, None]], 1))


def _batch_size(examples: Sequence[Example]) -> int:
    return min(-(-len(examples) // _BATCHES_PER_EPOCH), _MOST_DOCUMENTS)


def _features(example: Example) -> tuple[Cues, EncoderFeatures]:
    assert example.cues is not None and example.context is not None
    return example.cues, example.context
