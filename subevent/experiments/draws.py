"""Drawing a part of a corpus's training documents."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from subevent.errors import InputError

Document = TypeVar("Document")


def drawn_share(documents: Sequence[Document], share: float, seed: int) -> list[Document]:
    """Return a random share of the documents, at least one, in their order."""
    if not 0 < share <= 1:
        raise InputError(f"--train-share cannot be {share}; give a number above 0 and up to 1, such as 0.1.")
    count = max(round(share * len(documents)), 1)
    return [documents[i] for i in np.sort(np.random.default_rng(seed).permutation(len(documents))[:count])]
