"""What the network reads of a phrase: a vector for each word, and which word is the trigger."""

import zlib
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subevent.errors import InputError
from subevent.phrase import Phrase
from subevent.vectors import Matrix, WordVectors, unit

PADDING = -1
_WORDS_PER_BLOCK = 2048


class Tokens(NamedTuple):
    table: Matrix
    """A row for each distinct (word, is trigger): the word's vector, then the mark."""
    rows: NDArray[np.int64]
    """Phrases by longest phrase: rows of `table`, then `PADDING`."""


def tokenise(phrases: Sequence[Phrase], vectors: WordVectors) -> Tokens:
    kinds: dict[tuple[str, bool], int] = {}
    rows = np.full((len(phrases), max(len(phrase.words) for phrase in phrases)), PADDING, dtype=np.int64)
    for row, phrase in zip(rows, phrases, strict=True):
        marked = [(word, len(phrase.before) <= i <= phrase.position) for i, word in enumerate(phrase.words)]
        row[: len(marked)] = [kinds.setdefault(kind, len(kinds)) for kind in marked]
    marks = np.array([[1 if is_trigger else -1] for _, is_trigger in kinds], dtype=np.float32)
    return Tokens(np.hstack([word_units([word for word, _ in kinds], vectors), marks]), rows)


def word_units(words: Sequence[str], vectors: WordVectors) -> Matrix:
    """Unit vectors. An unknown word gets the mean of its hyphenated parts, or failing that one from its spelling."""
    found = vectors.lookup(words)
    for i in np.flatnonzero(~found.any(axis=1)).tolist():
        parts = vectors.lookup(words[i].split("-"))
        found[i] = unit(parts).sum(axis=0) if parts.any() else _from_spelling(words[i], vectors.size)
    return unit(found)


def _from_spelling(word: str, size: int) -> Matrix:
    """The sum of a fixed random vector for each letter trigram, so that words spelt alike lie close."""
    padded = f"<{word}>".encode(errors="replace")
    seeds = [zlib.crc32(padded[i : i + 3]) for i in range(len(word) or 1)]
    return np.sum([np.random.default_rng(seed).random(size, dtype=np.float32) - 0.5 for seed in seeds], axis=0)


def word_centre(vectors: WordVectors, phrases: Iterable[Phrase]) -> Matrix:
    """Return what the vectors of the phrases' words have in common."""
    known = _known_words(vectors, phrases)
    return np.asarray(unit(vectors.lookup(known)).sum(axis=0) / (len(known) + 1))


def kept_words(vectors: WordVectors, phrases: Iterable[Phrase], most: int, centre: Matrix) -> WordVectors:
    """The part of `vectors` that an encoder carries: the first `most` lower-case words, and those of the phrases.

    The `centre` is taken off each. Only direction is used, so each number is scaled to a byte.
    """
    usable = (word for word in vectors.words if word.islower() and word.replace("-", "").isalpha())
    words = list(dict.fromkeys([*islice(usable, most), *_known_words(vectors, phrases)]))
    if not words:
        raise InputError("The word vectors have no lower-case word to use; choose others with the setting vectors.")
    matrix: Any = np.empty((len(words), vectors.size), dtype=np.int8)
    for start in range(0, len(words), _WORDS_PER_BLOCK):
        block = unit(vectors.lookup(words[start : start + _WORDS_PER_BLOCK])) - centre
        block *= 127 / np.abs(block).max(axis=1, keepdims=True).clip(min=1e-12)
        matrix[start : start + len(block)] = block.round()
    return WordVectors(words, matrix)


def _known_words(vectors: WordVectors, phrases: Iterable[Phrase]) -> list[str]:
    own = {part for phrase in phrases for word in phrase.words for part in (word, *word.split("-"))}
    return sorted(own & vectors.index.keys())
