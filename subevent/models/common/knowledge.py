"""What the downstream models ask of the subevent graph (subevent paper, 8.1)."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from subevent.models.common.types import Floats, Indices
from subevent.phrase import Phrase


class GraphEncoder(Protocol):
    """The part of `embeddings.encoder.Encoder` that gives event embeddings and subevent links."""

    def encode(self, phrases: Iterable[Phrase]) -> Floats: ...

    def score(self, parents: Iterable[Phrase], children: Iterable[Phrase]) -> Floats: ...

    def link_counts(self, pairs: Iterable[Sequence[str | Phrase]]) -> Indices: ...
