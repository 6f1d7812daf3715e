"""What a recipe sees of a document. Rows follow the document's mentions, or the example's pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subevent.models.common.types import Floats, Indices
from subevent.models.relations.document import EventDocument


class Cues(NamedTuple):
    """The features that come from the parse and the layout of the text."""

    mentions: Floats
    pairs: Floats
    likeness: Floats
    """Whether the two triggers have one lemma, and whether one is derived from the other."""
    paths: Indices
    """The hashed cues of each pair's dependency path, one pair after another."""
    path_lengths: Indices
    phrases: NDArray[np.str_]


class EncoderFeatures(NamedTuple):
    """The features that come from the frozen encoder."""

    mentions: Floats
    attention: Floats
    """For each pair, the root of what each head in each layer gives from one mention to the other, both ways."""
    likeness: Floats
    """Cosines of the two mentions at several depths, and of their sentences."""


class KnowledgeFeatures(NamedTuple):
    """The features that come from the subevent graph. A part that a system does not use has no columns."""

    mentions: Floats
    pairs: Floats


@dataclass(frozen=True)
class Example:
    document: EventDocument
    pairs: Indices
    """Indices of mentions, the earlier one first."""
    labels: Indices
    knowledge: KnowledgeFeatures
    cues: Cues | None = None
    context: EncoderFeatures | None = None
    soft_labels: Floats | None = None
    """Pairs by the three classes: probabilities that training aims at, in place of `labels`."""

    @property
    def targets(self) -> Indices | Floats:
        return self.labels if self.soft_labels is None else self.soft_labels

    @property
    def cross(self) -> NDArray[np.bool_]:
        """Which pairs span two sentences."""
        sentences = np.array([mention.sentence for mention in self.document.mentions])[self.pairs]
        return sentences[:, 0] != sentences[:, 1]


def by_example(rows: Floats, examples: Sequence[Example]) -> list[Floats]:
    """Divide rows that follow the pairs of all the examples."""
    return np.split(rows, np.cumsum([len(example.pairs) for example in examples])[:-1])


def scope_masks(examples: Sequence[Example]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return which of all the examples' pairs are within a sentence, and which are not."""
    cross = np.concatenate([example.cross for example in examples])
    return ~cross, cross


def all_labels(examples: Sequence[Example]) -> Indices:
    return np.concatenate([example.labels for example in examples])
