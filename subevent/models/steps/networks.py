"""A few networks of one hidden layer, which run in NumPy and whose outputs are averaged."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from subevent.models.common.types import Floats


@dataclass(frozen=True)
class Networks:
    """The first axis of each array is the network's."""

    hidden_weights: Floats  # (networks, features, hidden)
    hidden_bias: Floats  # (networks, 1, hidden)
    output_weights: Floats  # (networks, hidden, outputs)
    output_bias: Floats  # (networks, 1, outputs)

    @staticmethod
    @lru_cache
    def load(path: Path) -> "Networks":
        return Networks(**{name: array.astype(np.float32) for name, array in load_file(path).items()})

    def save(self, path: Path) -> None:
        save_file({name: np.ascontiguousarray(array, np.float16) for name, array in vars(self).items()}, path)

    def scaled(self, factors: Floats) -> "Networks":
        """Return networks whose outputs are each multiplied by a factor."""
        return replace(self, output_weights=self.output_weights * factors, output_bias=self.output_bias * factors)

    def predict(self, matrix: Floats) -> Floats:
        """Return a row of outputs for each row of features."""
        hidden = np.maximum(matrix @ self.hidden_weights + self.hidden_bias, 0)
        return (hidden @ self.output_weights + self.output_bias).mean(axis=0)
