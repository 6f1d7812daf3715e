"""What a recipe sees of a document. Rows follow the document's mentions, or the example's pairs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subevent.models.common.types import Floats, Indices
from subevent.models.relations.document import Document


class Cues(NamedTuple):
    """From the parse and the layout of the text."""

    mentions: Floats
    pairs: Floats
    likeness: Floats
    """Whether the two triggers have one lemma, and whether one is derived from the other."""
    paths: Indices
    """The hashed cues of each pair's dependency path, one pair after another."""
    path_lengths: Indices
    phrases: NDArray[np.str_]


class Context(NamedTuple):
    """From the frozen encoder."""

    mentions: Floats
    attention: Floats
    """For each pair, the root of what each head in each layer gives from one mention to the other, both ways."""
    likeness: Floats
    """Cosines of the two mentions at several depths, and of their sentences."""


class Knowledge(NamedTuple):
    """From the subevent graph. A system that does not use a part has it with no columns."""

    mentions: Floats
    pairs: Floats


@dataclass(frozen=True)
class Example:
    document: Document
    pairs: Indices
    """Indices of mentions, the earlier one first."""
    labels: Indices
    knowledge: Knowledge
    cues: Cues | None = None
    context: Context | None = None

    @property
    def cross(self) -> NDArray[np.bool_]:
        """Which pairs span two sentences."""
        sentences = np.array([mention.sentence for mention in self.document.mentions])[self.pairs]
        return sentences[:, 0] != sentences[:, 1]
