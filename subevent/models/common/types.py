"""The names of the array and offset types that the models pass around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Indices = NDArray[np.int64]
Span = tuple[int, int]
"""A start and an end, which is exclusive."""
