"""The one document type that every corpus is read into and every relation model works on."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, TypeVar

from subevent.models.common.types import Span

Pair = tuple[int, int]
Key = TypeVar("Key", bound=Hashable)

SCOPES = ("intra", "cross")
RELATIONS = ("subevent", "temporal", "causal")
COREFERENT = frozenset({"Coref", "IDENTICAL", "IDENTITY"})
"""The labels under which corpora link two mentions of one event."""


class Mention(NamedTuple):
    """An event's character offsets in the document, end exclusive, and the index of its sentence."""

    start: int
    end: int
    sentence: int


class Link(NamedTuple):
    """Reads "source LABEL target"; both are indices of mentions. An inverse label such as AFTER is turned round."""

    source: int
    target: int
    label: str


class Instance(NamedTuple):
    """A pair to classify. `first` and `second` are indices of mentions, in text order."""

    first: int
    second: int
    scope: str
    label: int


@dataclass(frozen=True, slots=True)
class EventDocument:
    id: str
    text: str
    sentences: tuple[Span, ...]
    mentions: tuple[Mention, ...]
    """The mentions are in text order."""
    links: tuple[Link, ...] = ()

    @classmethod
    def of(
        cls,
        id: str,
        text: str,
        sentences: Iterable[Span],
        events: Mapping[Key, Span],
        links: Iterable[tuple[Key, Key, str]] = (),
    ) -> "EventDocument":
        """Put events, under a corpus's own keys, in order. A link with an end that is no event is left out."""
        spans = _unbroken(list(sentences), list(events.values()))
        starts = [start for start, _ in spans]
        order = {key: index for index, key in enumerate(sorted(events, key=events.__getitem__))}
        mentions = [Mention(*events[key], bisect_right(starts, events[key][0]) - 1) for key in order]
        kept = [Link(order[one], order[other], label) for one, other, label in links if one in order and other in order]
        return cls(id, text, tuple(spans), tuple(mentions), tuple(kept))

    def words(self, mention: int) -> str:
        start, end, _ = self.mentions[mention]
        return self.text[start:end]

    def sentence(self, index: int) -> str:
        return self.text[slice(*self.sentences[index])]

    def mentions_by_sentence(self) -> dict[int, list[int]]:
        """The sentences that hold a mention, in order."""
        grouped: dict[int, list[int]] = {}
        for index, mention in enumerate(self.mentions):
            grouped.setdefault(mention.sentence, []).append(index)
        return grouped

    def in_sentence(self, mention: int) -> tuple[str, Span]:
        """The text of a mention's sentence, and the mention's offsets in that."""
        start, end, sentence = self.mentions[mention]
        opens, closes = self.sentences[sentence]
        return self.text[opens:closes], (start - opens, end - opens)

    def scope(self, first: int, second: int) -> str:
        return SCOPES[self.mentions[first].sentence != self.mentions[second].sentence]

    def pairs(self) -> list[Pair]:
        return list(combinations(range(len(self.mentions)), 2))


def _unbroken(sentences: Sequence[Span], events: Sequence[Span]) -> list[Span]:
    """Join sentences where a boundary falls inside an event."""
    joined: list[Span] = []
    waiting, reach = sorted(events, reverse=True), 0
    for start, end in sentences:
        while waiting and waiting[-1][0] < start:
            reach = max(reach, waiting.pop()[1])
        if joined and reach > joined[-1][1]:
            joined[-1] = (joined[-1][0], end)
        else:
            joined.append((start, end))
    return joined
