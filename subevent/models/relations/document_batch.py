"""A few documents as one batch: their mentions in one list, and their pairs in another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from subevent.models.common.labels import BACKWARD, FORWARD
from subevent.models.common.types import Indices
from subevent.models.relations.document import COREFERENT
from subevent.models.relations.example import Example


@dataclass(frozen=True)
class Layout:
    """Where each pair stands among the batch's mentions, and in a square matrix for its document."""

    documents: int
    side: int
    first: Tensor
    second: Tensor
    forward_cells: Tensor
    backward_cells: Tensor
    cross: Tensor

    @classmethod
    def of(cls, examples: Sequence[Example], device: torch.device) -> "Layout":
        counts = np.array([len(example.document.mentions) for example in examples])
        owner = np.repeat(np.arange(len(examples)), [len(example.pairs) for example in examples])
        first, second = np.concatenate([example.pairs for example in examples]).T
        side, offset = int(counts.max()), (counts.cumsum() - counts)[owner]
        arrays = (
            offset + first,
            offset + second,
            (owner * side + first) * side + second,
            (owner * side + second) * side + first,
            np.concatenate([example.cross for example in examples]),
        )
        return cls(len(examples), side, *(torch.from_numpy(array).to(device) for array in arrays))

    def matrices(self, forward: Tensor, backward: Tensor) -> Tensor:
        """Values of pairs as documents by sources by targets."""
        cells = forward.new_zeros(self.documents * self.side**2)
        cells = cells.index_add(0, self.forward_cells, forward).index_add(0, self.backward_cells, backward)
        return cells.view(self.documents, self.side, self.side)

    def of_pairs(self, matrices: Sequence[Tensor]) -> Tensor:
        """Each pair's two cells in each of the matrices."""
        cells = torch.stack(torch.broadcast_tensors(*matrices), -1).flatten(0, 2)
        return torch.cat([cells.index_select(0, self.forward_cells), cells.index_select(0, self.backward_cells)], 1)


@dataclass(frozen=True)
class Targets:
    labels: Tensor
    roles: Tensor
    """Whether each mention is the source of any link, and whether it is the target of any."""
    coreferent: Tensor

    @classmethod
    def of(cls, examples: Sequence[Example], device: torch.device) -> "Targets":
        parts = zip(*((example.targets, _roles(example), _coreferent(example)) for example in examples), strict=True)
        return cls(*(torch.from_numpy(np.concatenate(part)).to(device) for part in parts))


@dataclass(frozen=True)
class DocumentBatch:
    rows: Indices
    layout: Layout
    states: Tensor
    mention_cues: Tensor
    pair_cues: Tensor
    likeness: Tensor
    paths: Tensor
    path_offsets: Tensor
    known_mentions: Tensor
    known_pairs: Tensor
    targets: Targets | None


def _roles(example: Example) -> np.ndarray:
    links = np.vstack([example.pairs[example.labels == FORWARD], example.pairs[example.labels == BACKWARD, ::-1]])
    roles = np.zeros((len(example.document.mentions), 2), dtype=np.float32)
    roles[links[:, 0], 0] = roles[links[:, 1], 1] = 1
    return roles


def _coreferent(example: Example) -> np.ndarray:
    same = np.zeros((len(example.document.mentions),) * 2, dtype=np.float32)
    for source, target, label in example.document.links:
        if label in COREFERENT:
            same[source, target] = same[target, source] = 1
    return same[example.pairs[:, 0], example.pairs[:, 1]]
