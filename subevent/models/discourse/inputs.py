"""A paragraph as the model takes it: word vectors, discourse units, and the subevent links between its words."""

import re
from collections.abc import Callable, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
import torch

from subevent.ingest.event_phrases import trigger_at
from subevent.ingest.lexicon import event_nouns
from subevent.ingest.parser import load_parser
from subevent.ingest.sentences import sentence_spans
from subevent.models.common.encoder import TextEncoder, middle_layers, windows
from subevent.models.common.knowledge import GraphEncoder
from subevent.models.common.mentions import one_line
from subevent.models.common.types import Floats, Indices, Span
from subevent.models.discourse.paragraphs import SENSES, Paragraph
from subevent.vectors import WordVectors

WordReader = Callable[[str], Floats]
"""Gives a vector for each of `word_spans(text)`."""

_WORD = re.compile(r"\w+|[^\w\s]")


class Words(NamedTuple):
    """The word vectors of several paragraphs, one after another."""

    vectors: Floats
    counts: Indices


class EventWords(NamedTuple):
    """The event words of several paragraphs."""

    paragraphs: Indices
    words: Indices
    lemmas: np.ndarray


class Input(NamedTuple):
    vectors: Floats
    units: Indices
    """Each word's discourse unit. The text is cut wherever an argument starts or ends."""
    arguments: np.ndarray
    """Relations by the two arguments by units: whether the unit is in the argument."""
    implicit: np.ndarray
    senses: np.ndarray
    """Relations by senses: whether it is a right answer."""
    links: Indices
    """The (parent, child) positions of words in different units whose events are a subevent pair."""
    link_counts: Floats
    """For each relation, log counts of the edges from the first argument's events to the second's, and back."""


def word_spans(text: str) -> list[Span]:
    return [word.span() for word in _WORD.finditer(text)]


def static_reader(vectors: WordVectors) -> WordReader:
    return lambda text: vectors.lookup([text[start:end].lower() for start, end in word_spans(text)])


def contextual_reader(name: str, precision: str = "auto") -> WordReader:
    encoder = TextEncoder(name).for_inference(precision)

    def read(text: str) -> Floats:
        ids, ranges = encoder.pieces(text, word_spans(text))
        parts = [encoder.layer_states(ids[start:end])[0] for start, end in windows([(0, len(ids))], encoder.max_pieces)]
        return middle_layers(torch.cat(parts))[[first for first, _ in ranges]].numpy()

    return read


def read_words(paragraphs: Sequence[Paragraph], reader: WordReader) -> Words:
    vectors = [reader(paragraph.text) for paragraph in paragraphs]
    return Words(np.vstack(vectors).astype(np.float16), np.array(list(map(len, vectors))))


def find_events(paragraphs: Sequence[Paragraph], parser: str) -> EventWords:
    sentences = [(number, *span) for number, each in enumerate(paragraphs) for span in sentence_spans(each.text)]
    parses = load_parser(parser).parse(
        [one_line(paragraphs[number].text[start:end]) for number, start, end in sentences]
    )
    nouns, ends = event_nouns(refined=False), [[end for _, end in word_spans(each.text)] for each in paragraphs]
    found = [
        (number, np.searchsorted(ends[number], start + parse.starts[token], "right"), parse.lemmas[token])
        for (number, start, _), parse in zip(sentences, parses, strict=True)
        for token in range(len(parse.words))
        if trigger_at(parse, token, nouns) == token
    ]
    return EventWords(*(np.array([row[column] for row in found], kind) for column, kind in enumerate((int, int, str))))


def plain_input(paragraph: Paragraph, vectors: Floats) -> Input:
    """Return a paragraph's input with no knowledge."""
    (starts, ends), relations = np.array(word_spans(paragraph.text)).T, paragraph.relations
    inside = np.zeros((len(relations), 2, len(starts)), dtype=bool)
    for row, relation in zip(inside, relations, strict=True):
        for words, argument in zip(row, (relation.first, relation.second), strict=True):
            for start, end in argument:
                words |= (starts < end) & (ends > start)
    opens = np.r_[True, (inside[..., 1:] != inside[..., :-1]).any((0, 1))]
    return Input(
        vectors=vectors,
        units=opens.cumsum() - 1,
        arguments=inside[..., opens],
        implicit=np.array([relation.implicit for relation in relations]),
        senses=np.array([[sense in relation.senses for sense in range(len(SENSES))] for relation in relations]),
        links=np.zeros((0, 2), dtype=np.int64),
        link_counts=np.zeros((len(relations), 2), dtype=np.float32),
    )


def linked_input(plain: Input, words: Indices, lemmas: Sequence[str], encoder: GraphEncoder) -> Input:
    """Add the subevent links among a paragraph's events, which are matched by trigger lemma as in section 8.1."""
    units = plain.units[words]
    pairs = [(one, other) for one, other in permutations(range(len(words)), 2) if units[one] != units[other]]
    counts = np.zeros((len(words), len(words)))
    if pairs:
        counts[tuple(zip(*pairs, strict=True))] = encoder.link_counts((lemmas[a], lemmas[b]) for a, b in pairs)[:, 0]
    first, second = plain.arguments[:, 0, units], plain.arguments[:, 1, units]
    between = np.column_stack([((first @ counts) * second).sum(1), ((second @ counts) * first).sum(1)])
    return plain._replace(links=words[np.argwhere(counts)], link_counts=np.log1p(between).astype(np.float32))
