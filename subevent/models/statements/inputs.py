"""From parsed sentences and their events to the arrays that the network reads."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from subevent.ingest.refinements import root
from subevent.ingest.tokens import Parse
from subevent.models.common.types import Indices
from subevent.models.statements import features

RELATIONS = ("subevent", "before", "causes", "same")
"""The network's outputs for an ordered pair. The source is the parent, the earlier event or the cause."""

MOST_PIECES = 128
"""A longer sentence is encoded in several windows."""
MOST_EVENTS_APART = 12
"""Within a sentence, so that a list of hundreds of events does not give pairs by the square."""
_PIECES_A_WORD = 4


class Sentence(NamedTuple):
    parse: Parse
    events: Sequence[int]
    """The tokens of its triggers, in text order."""


class Inputs(NamedTuple):
    """One sentence, or several in a row. Feature 0 and link -1 are padding."""

    pieces: Indices
    """The word pieces of all windows."""
    tags: Indices
    """The features of each piece's part of speech and role. Shape (pieces, 2)."""
    windows: Indices
    """The number of pieces in each."""
    events: Indices
    """Each event's first piece."""
    event_features: Indices
    pairs: Indices
    """Source and target, as indices of `events`. Shape (pairs, 2)."""
    pair_features: Indices
    links: Indices
    """The pieces that link each pair in the parse."""


class InputMaker:
    def __init__(self, encoder: Path, feature_id: Callable[[str], int]) -> None:
        self._tokenizer = Tokenizer.from_file(str(encoder / "tokenizer.json"))
        self._tokenizer.no_padding()
        ids = self._tokenizer.get_vocab()
        self._opening, self._closing, self._unknown = (ids[name] for name in ("[CLS]", "[SEP]", "[UNK]"))
        self._id = feature_id
        self._pieces = lru_cache(maxsize=1 << 16)(self._word_pieces)

    def make(self, sentences: Sequence[Sentence], whole: bool = True) -> Inputs:
        """Pair the events within each sentence, then across sentences. `whole` says that they are a document."""
        pieces: list[tuple[int, int, int]] = []
        events: list[int] = []
        windows, described, pairs, pair_features, links = [], [], [], [], []
        for parse, tokens in sentences:
            places, lengths = self._append_pieces(parse, pieces)
            windows += lengths
            paths = features.Paths(parse, tokens)
            for i, source in enumerate(tokens):
                for j in range(max(0, i - MOST_EVENTS_APART), min(len(tokens), i + MOST_EVENTS_APART + 1)):
                    if source != tokens[j]:
                        names, words = paths.features(source, tokens[j])
                        pairs.append((len(events) + i, len(events) + j))
                        pair_features.append(list(map(self._id, names)))
                        links.append([places[word] for word in words])
            events += [places[token] for token in tokens]
            described += [list(map(self._id, features.event_features(parse, token))) for token in tokens]
        far_pairs, far_features = self._across_sentences(sentences, whole)
        table = _padded(pieces, 3)
        return Inputs(
            table[:, 0].copy(),
            table[:, 1:].copy(),
            np.array(windows, np.int64),
            np.array(events, np.int64),
            _padded(described, features.EVENT_FEATURES),
            np.vstack([_padded(pairs, 2), far_pairs]),
            np.vstack([_padded(pair_features, features.PAIR_FEATURES), far_features]),
            np.vstack([_padded(links, features.LINK_WORDS, -1), np.full((len(far_pairs), features.LINK_WORDS), -1)]),
        )

    def _word_pieces(self, word: str) -> list[int]:
        return self._tokenizer.encode(word, add_special_tokens=False).ids[:_PIECES_A_WORD] or [self._unknown]

    def _append_pieces(self, parse: Parse, pieces: list[tuple[int, int, int]]) -> tuple[list[int], list[int]]:
        """Add a sentence's pieces with their tags. Return where each word starts, and the length of each window."""
        places, bounds = [], [len(pieces)]
        pieces.append((self._opening, 0, 0))
        for word, pos, dep in zip(parse.words, parse.pos, parse.deps, strict=True):
            if len(pieces) - bounds[-1] + _PIECES_A_WORD >= MOST_PIECES:
                pieces += [(self._closing, 0, 0), (self._opening, 0, 0)]
                bounds.append(len(pieces) - 1)
            places.append(len(pieces))
            tags = self._id(f"pos {pos}"), self._id(f"dep {dep}")
            pieces += [(piece, *tags) for piece in self._pieces(word)]
        pieces.append((self._closing, 0, 0))
        return places, np.diff([*bounds, len(pieces)]).tolist()

    def _across_sentences(self, sentences: Sequence[Sentence], whole: bool) -> tuple[Indices, Indices]:
        events = [(number, parse, token) for number, (parse, tokens) in enumerate(sentences) for token in tokens]
        numbers = [number for number, _, _ in events]
        pairs = np.argwhere(np.not_equal.outer(numbers, numbers))
        ids = np.zeros((len(pairs), features.PAIR_FEATURES), np.int64)
        if len(pairs):
            roots = [root(parse.lemmas[token]) for _, parse, token in events]
            verbs = [parse.pos[token] == "VERB" for _, parse, token in events]
            columns = features.place_features(roots, verbs, numbers, pairs, whole)
            columns["shared"] = features.shared_words([each.parse for each in sentences], roots, numbers, pairs)
            for column, (name, values) in enumerate(columns.items()):
                ids[:, column] = np.array([self._id(f"{name} {value}") for value in range(values.max() + 1)])[values]
        return pairs, ids


def _padded(rows: Sequence[Sequence[int]], width: int, padding: int = 0) -> Indices:
    fill = [padding] * width
    cells = chain.from_iterable(row if len(row) == width else [*row, *fill[len(row) :]] for row in rows)
    return np.fromiter(cells, np.int64).reshape(-1, width)
