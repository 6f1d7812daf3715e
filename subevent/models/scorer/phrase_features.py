"""What the scorer knows of a phrase: its words' vectors, its form, and what WordNet says of its words."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from subevent import wordnet
from subevent.ingest.lexicon import eventness
from subevent.ingest.refinements import root
from subevent.models.common.types import Indices
from subevent.phrase import NAME_TYPES, PARTICLES, PREPOSITIONS, Phrase
from subevent.vectors import Matrix, WordVectors, unit

_NOUNS = (
    "Tops act animal artifact attribute body cognition communication event feeling food group location motive object "
    "person phenomenon plant possession process quantity relation shape state substance time"
)
_VERBS = (
    "body change cognition communication competition consumption contact creation emotion motion perception "
    "possession social stative weather"
)
_SUPERSENSES = {"n": [f"noun.{name}" for name in _NOUNS.split()], "v": [f"verb.{name}" for name in _VERBS.split()]}
_COMMON_PREPOSITIONS = ("of", "in", "on", "with", "against", "at", "to", "for", "by")
# Unit vectors have small entries. These bring them near the scale of the other features.
_TRIGGER_SCALE, _ARGUMENT_SCALE, _COSINE_SCALE = 5.0, 4.0, 3.0

COSINES = 4
"""Between the parent's two words and the child's."""


class Pairs(NamedTuple):
    phrases: Matrix
    """A row of features for each distinct phrase."""
    parents: Indices
    children: Indices
    cosines: Matrix

    @classmethod
    def of(cls, parents: Sequence[str], children: Sequence[str], vectors: WordVectors) -> Self:
        rows: dict[str, int] = {}
        first, second = (np.array([rows.setdefault(p, len(rows)) for p in side]) for side in (parents, children))
        phrases = list(map(Phrase.split, rows))
        words = word_features(phrases, vectors)
        cosines = np.stack([np.einsum("ij,ij->i", a[first], b[second]) for a in words for b in words], axis=1)
        features = np.hstack([words[0] * _TRIGGER_SCALE, words[1] * _ARGUMENT_SCALE, form_features(phrases)])
        return cls(features, first, second, cosines * _COSINE_SCALE)


def word_features(phrases: Sequence[Phrase], vectors: WordVectors) -> tuple[Matrix, Matrix]:
    """Unit vectors of each trigger, pooled with its verb's, and of each argument."""
    triggers = vectors.mean_units([[phrase.trigger, root(phrase.trigger)] for phrase in phrases])
    return unit(triggers), vectors.mean_units([[phrase.argument or ""] for phrase in phrases])


def form_features(phrases: Sequence[Phrase]) -> Matrix:
    rows = [np.concatenate([_form(p), _trigger(p.trigger), _noun(p.argument or "")]) for p in phrases]
    return np.array(rows, np.float32)


def _form(phrase: Phrase) -> list[bool]:
    first, argument = phrase.after[0] if phrase.after else "", phrase.argument
    return [
        argument is None,
        phrase.negated,
        bool(phrase.before) and phrase.before[0] != "not",
        bool(first) and first not in PREPOSITIONS and first not in PARTICLES,
        first in PREPOSITIONS,
        first in PARTICLES,
        *(first == word for word in _COMMON_PREPOSITIONS),
        *(argument == name for name in sorted(NAME_TYPES)),
    ]


@lru_cache(maxsize=1 << 16)
def _trigger(word: str) -> np.ndarray:
    return np.concatenate([_noun(word), _supersenses(root(word), "v"), [np.log1p(wordnet.uses(word, "v")) / 5]])


@lru_cache(maxsize=1 << 16)
def _noun(word: str) -> np.ndarray:
    return np.concatenate([_supersenses(word, "n"), [eventness(word), np.log1p(wordnet.uses(word, "n")) / 5]])


def _supersenses(word: str, pos: wordnet.Pos) -> np.ndarray:
    """The share of a word's uses in each supersense."""
    shares = np.zeros(len(_SUPERSENSES[pos]))
    for rank, sense in enumerate(wordnet.senses(word, pos), 1):
        shares[_SUPERSENSES[pos].index(sense.supersense)] += sense.uses + 2 / rank
    return shares / max(shares.sum(), 1e-9)
