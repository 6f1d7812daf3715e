"""The scorer's networks in torch, for training. `scorer` computes the same without torch."""

import torch
from torch import Tensor, nn

from subevent.models.scorer.phrase_features import COSINES
from subevent.models.scorer.scorer import CLASSES

_HIDDEN = 160
_DROPOUT = 0.35


class PairNetwork(nn.Module):
    """A layer for the parent and one for the child, then a layer over both and their product."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.parent, self.child = (
            nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(features, _HIDDEN), nn.GELU()) for _ in range(2)
        )
        self.pair = nn.Sequential(
            nn.Dropout(_DROPOUT),
            nn.Linear(3 * _HIDDEN + COSINES, _HIDDEN),
            nn.GELU(),
            nn.Linear(_HIDDEN, len(CLASSES)),
        )

    def forward(self, parents: Tensor, children: Tensor, cosines: Tensor) -> Tensor:
        parent, child = self.parent(parents), self.child(children)
        return self.pair(torch.cat([parent, child, parent * child, cosines], dim=1))
