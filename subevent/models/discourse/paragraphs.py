"""A document's discourse relations, and the paragraphs in which the model reads them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from subevent.models.common.types import Span

SENSES = ("Comparison", "Contingency", "Expansion", "Temporal")

_LONGEST = 900
"""The most characters read together. A longer paragraph, or a transcript with none, is read in parts."""


class Relation(NamedTuple):
    implicit: bool
    senses: tuple[int, ...]
    """Positions in `SENSES`. Any of them is a right answer."""
    first: tuple[Span, ...]
    second: tuple[Span, ...]
    """The arguments in text order. Each may be in several pieces."""

    @property
    def extent(self) -> Span:
        return extent([*self.first, *self.second])


@dataclass(frozen=True)
class DiscourseDocument:
    id: str
    part: str
    """`train`, `dev`, `test` or another that is not used."""
    text: str
    paragraph_starts: Sequence[int]
    relations: Sequence[Relation]


class Paragraph(NamedTuple):
    text: str
    relations: list[Relation]
    """The relations are in text order, with offsets into this text."""


def extent(spans: Sequence[Span]) -> Span:
    return min(start for start, _ in spans), max(end for _, end in spans)


def paragraphs(document: DiscourseDocument) -> list[Paragraph]:
    """Every implicit relation is in exactly one, with the explicit relations of its paragraph as context."""

    def home(offset: int) -> int:
        return bisect_right(document.paragraph_starts, offset)

    def is_context(relation: Relation) -> bool:
        start, end = relation.extent
        return home(start) == home(end - 1) and end - start <= _LONGEST

    kept = sorted((each for each in document.relations if each.implicit or is_context(each)), key=_position)
    parts = (part for _, own in groupby(kept, lambda each: home(each.second[0][0])) for part in _parts(list(own)))
    return [_cut(document.text, part) for part in parts if any(relation.implicit for relation in part)]


def _position(relation: Relation) -> tuple[object, ...]:
    return relation.second, relation.first, relation.implicit


def _parts(relations: list[Relation]) -> Iterator[list[Relation]]:
    part: list[Relation] = []
    for relation in relations:
        start, end = extent([each.extent for each in (*part, relation)])
        if part and end - start > _LONGEST:
            yield part
            part = []
        part.append(relation)
    yield part


def _cut(text: str, relations: list[Relation]) -> Paragraph:
    start, end = extent([relation.extent for relation in relations])

    def moved(argument: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple((opens - start, closes - start) for opens, closes in argument)

    return Paragraph(text[start:end], [r._replace(first=moved(r.first), second=moved(r.second)) for r in relations])
