"""What the networks of both recipes share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from subevent.models.common.types import Floats
from subevent.models.relations.example import Example


class Network(nn.Module, ABC):
    averaging: Callable[[int], float] | None = None
    """See `Trainer`."""

    @abstractmethod
    def calibrate(self, examples: Sequence[Example]) -> None:
        """Note the ranges of the inputs in the training part."""

    @abstractmethod
    def batches(self, examples: Sequence[Example], training: bool) -> list[Any]:
        """Return the batches. Each has `rows`: the positions of its pairs among those of all the examples."""

    @abstractmethod
    def loss(self, batch: Any) -> Tensor: ...

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @torch.no_grad()
    def probabilities(self, batches: Iterable[Any], pairs: int) -> Floats:
        """Pairs by the three classes; zeros for a pair that is in no batch."""
        self.eval()
        found = np.zeros((pairs, 3), dtype=np.float32)
        for batch in batches:
            found[batch.rows] = self(batch).float().softmax(1).cpu().numpy()
        return found
