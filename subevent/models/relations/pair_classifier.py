"""The paper's recipe (subevent paper, 8.1): BERT fine-tuned pair by pair, with one model for each scope."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from subevent.models.common.encoder import TextEncoder
from subevent.models.common.layers import Standardised
from subevent.models.common.precision import mixed_precision
from subevent.models.common.types import Floats, Indices, Span
from subevent.models.relations.example import Example
from subevent.models.relations.network import Network
from subevent.models.relations.pieces import split_document

_TEXTS_PER_BATCH = 8
_LONGEST_SENTENCE = 120


class PairInput(NamedTuple):
    ids: list[int]
    second_segment: int
    """Where the second sentence starts, or the length of `ids` if there is one sentence."""
    events: tuple[int, int]
    """The first piece of each event word."""


class PairBatch(NamedTuple):
    rows: Indices
    inputs: list[PairInput]
    knowledge: Floats
    labels: Indices | Floats


class PairClassifier(Network):
    """Classifies the two event words' vectors, joined with the link vector or the two event embeddings."""

    def __init__(self, encoder: str, scope: str, known: int, precision: str = "auto") -> None:
        super().__init__()
        self.scope, self.precision = scope, precision
        self.text = TextEncoder(encoder)
        self.encoder = self.text.model
        self.longest = min(_LONGEST_SENTENCE, (self.text.max_pieces - 1) // 2)
        self.knowledge = Standardised(known, 1.0)
        width = self.encoder.config.hidden_size
        self.head = nn.Sequential(nn.Dropout(0.1), nn.Linear(2 * width + known, width), nn.Tanh(), nn.Linear(width, 3))

    def calibrate(self, examples: Sequence[Example]) -> None:
        self.knowledge.calibrate(map(pair_knowledge, examples))

    def batches(self, examples: Sequence[Example], training: bool) -> list[PairBatch]:
        """Pairs with the same text go together. Nothing in it marks the two events, so it is encoded once for all."""
        inputs = [each for example in examples for each in self.inputs(example)]
        knowledge = np.concatenate([pair_knowledge(example) for example in examples])
        labels = np.concatenate([example.targets for example in examples])
        rows = np.flatnonzero(np.concatenate([example.cross for example in examples]) == (self.scope == "cross"))
        by_text: dict[tuple[int, ...], list[int]] = {}
        for row in rows.tolist():
            by_text.setdefault(tuple(inputs[row].ids), []).append(row)
        texts = sorted(by_text, key=len)  # so that little of a batch is padding
        parts = (texts[start : start + _TEXTS_PER_BATCH] for start in range(0, len(texts), _TEXTS_PER_BATCH))
        groups = (np.concatenate([by_text[text] for text in part]) for part in parts)
        return [PairBatch(group, [inputs[row] for row in group], knowledge[group], labels[group]) for group in groups]

    def inputs(self, example: Example) -> Iterator[PairInput]:
        """`[CLS] sentence [SEP]`, or `[CLS] sentence [SEP] sentence [SEP]`, for each pair."""
        pieces, mentions = split_document(example.document, self.text), example.document.mentions
        for first, second in example.pairs.tolist():
            one, other = pieces.mentions[first][0], pieces.mentions[second][0]
            home, other_home = (pieces.sentences[mentions[mention].sentence] for mention in (first, second))
            if home == other_home and other - one < 2 * self.longest:
                start, end = _around(home, (one + other + 1) // 2, 2 * self.longest)
                ids = self.text.wrap(pieces.ids[start:end])
                yield PairInput(ids, len(ids), (one - start + 1, other - start + 1))
            else:
                left, right = _around(home, one, self.longest), _around(other_home, other, self.longest)
                joint = left[1] - left[0] + 2
                ids = self.text.wrap(pieces.ids[slice(*left)], pieces.ids[slice(*right)])
                yield PairInput(ids, joint, (one - left[0] + 1, other - right[0] + joint))

    def forward(self, batch: PairBatch) -> Tensor:
        ids, second_segments, places = zip(*batch.inputs, strict=True)
        distinct: dict[tuple[tuple[int, ...], int], int] = {}
        rows = [distinct.setdefault(text, len(distinct)) for text in zip(map(tuple, ids), second_segments, strict=True)]
        with mixed_precision(self.precision, self.device):
            states = self.text.run([text for text, _ in distinct], [start for _, start in distinct]).last_hidden_state
        events = states[torch.tensor(rows)[:, None], torch.tensor(places)]
        logits: Tensor = self.head(torch.cat([events.flatten(1).float(), self.knowledge([batch.knowledge])], 1))
        return logits

    def loss(self, batch: PairBatch) -> Tensor:
        return nn.functional.cross_entropy(self(batch), torch.from_numpy(batch.labels).to(self.device))


def pair_knowledge(example: Example) -> Floats:
    mentions, pairs = example.knowledge
    return np.hstack([mentions[example.pairs[:, 0]], mentions[example.pairs[:, 1]], pairs])


def _around(sentence: Span, centre: int, size: int) -> Span:
    """The sentence, or if it is longer, `size` of its pieces round `centre`."""
    start = max(sentence[0], min(centre - size // 2, sentence[1] - size))
    return start, min(start + size, sentence[1])
