"""Small parts of networks."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn

from subevent.models.common.types import Floats


class Standardised(nn.Module):
    """A layer that scales columns to a mean of 0 and a given deviation in the training part."""

    mean: Tensor
    scale: Tensor

    def __init__(self, columns: int, deviation: float) -> None:
        super().__init__()
        self.deviation = deviation
        self.register_buffer("mean", torch.zeros(columns))
        self.register_buffer("scale", torch.ones(columns))

    def calibrate(self, parts: Iterable[Floats]) -> None:
        values = joined(parts, self.mean.device)
        self.mean.copy_(values.mean(0))
        spread = values.sub_(self.mean).square_().mean(0).sqrt()
        self.scale.copy_(torch.where(spread > 0, self.deviation / (spread + 1e-3), 0))

    def forward(self, parts: Iterable[Floats]) -> Tensor:
        return joined(parts, self.mean.device).sub_(self.mean).mul_(self.scale)


def joined(parts: Iterable[Floats], device: torch.device) -> Tensor:
    return torch.from_numpy(np.concatenate(list(parts))).to(device, torch.float32)


def dropped(values: Tensor, share: float) -> Tensor:
    """Apply dropout with uniform numbers, which a CPU draws faster than the Bernoulli ones of torch's own."""
    return values * ((torch.rand_like(values) > share) / (1 - share))
