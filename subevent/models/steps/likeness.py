"""Whether two terms tell of one happening, judged by a shipped network over WordNet's links and the word vectors."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from subevent import wordnet
from subevent.ingest.event_terms import verb_of
from subevent.models.common.types import Floats
from subevent.models.steps.networks import Networks
from subevent.phrase import PARTICLES, Phrase
from subevent.vectors import WordVectors, unit

WEIGHTS = Path(__file__).with_name("likeness.safetensors")

COMMON_TERMS = 4_000
"""A term is compared with the nearest of those that are commoner than it, and among the commonest so many."""
_NEIGHBOURS_OF_THE_COMMONEST, _NEIGHBOURS = 20, 4
_LEAST_COSINE = 0.4
_LEAST_SHARE_OF_A_SENSE = 0.2
_WEIGHT_OF_OTHER_WORDS = 0.7
_BATCH_SIZE = 2_000


class _Entry(NamedTuple):
    """A term's words, and what WordNet says of its trigger. The noun and verb forms of a term have one entry."""

    verb: str
    others: frozenset[str]
    forms: tuple[str, ...]
    """The verb, its nouns, and its regular past form, which is less ambiguous: "wounded"."""
    main: frozenset[str]
    senses: frozenset[str]
    opposites: frozenset[str]
    kin: frozenset[str]
    """The senses one link away from a main one: its kinds, its heads, its results and its derivations."""
    defining: frozenset[str]


def likeness(first: Sequence[str], second: Sequence[str], vectors: WordVectors) -> tuple[Floats, Floats]:
    """Return two probabilities for each pair of terms.

    The first is that they always tell of one happening, as "buy" and "purchase" do. The second is that they repeat each
    other as steps of one event, as "flee" and "escape" do.
    """
    networks, starts = Networks.load(WEIGHTS), range(0, len(first), _BATCH_SIZE)
    batches = (features(first[at : at + _BATCH_SIZE], second[at : at + _BATCH_SIZE], vectors) for at in starts)
    same, repeats = expit(np.vstack([np.empty((0, 2), np.float32), *map(networks.predict, batches)]).T)
    return same, repeats


def are_opposed(first: str, second: str) -> bool:
    """Return whether one term is negated and the other is not, or WordNet has their verbs as opposites."""
    one, other = _entry(first), _entry(second)
    is_denied = ("not" in one.others) != ("not" in other.others)
    return is_denied or _are_antonyms(one, other)


def neighbours(terms: Sequence[str], vectors: WordVectors) -> list[tuple[int, int]]:
    """Return the pairs of terms that are worth judging. They are sorted by use, and a pair's second is commoner."""
    matrix, pairs = term_vectors(terms, vectors), set[tuple[int, int]]()
    for start in range(0, len(terms), _BATCH_SIZE):
        cosines = np.tril(matrix[start : start + _BATCH_SIZE] @ matrix[:COMMON_TERMS].T, start - 1)
        most = min(_NEIGHBOURS if start else _NEIGHBOURS_OF_THE_COMMONEST, len(terms) - 1)
        nearest = np.argpartition(-cosines, most)[:, :most]
        rows, places = np.nonzero(np.take_along_axis(cosines, nearest, 1) >= _LEAST_COSINE)
        pairs.update(zip((rows + start).tolist(), nearest[rows, places].tolist(), strict=True))
    by_sense: dict[str, list[int]] = defaultdict(list)
    for number, entry in enumerate(map(_entry, terms[:COMMON_TERMS])):
        for sense in sorted(entry.main) if not entry.others else ():
            pairs.update((number, other) for other in by_sense[sense])
            by_sense[sense].append(number)
    return sorted(pairs)


def features(first: Sequence[str], second: Sequence[str], vectors: WordVectors) -> Floats:
    """Return a row for each pair, in which the order of its two terms plays no part."""
    terms = {term: number for number, term in enumerate(dict.fromkeys([*first, *second]))}
    matrix = term_vectors(list(terms), vectors)
    one, other = (matrix[[terms[term] for term in side]] for side in (first, second))
    signs = np.array([_signs(_entry(a), _entry(b)) for a, b in zip(first, second, strict=True)], np.float32)
    cosine = (one * other).sum(axis=1, keepdims=True)
    return np.hstack([signs, cosine, np.maximum(cosine - 0.6, 0), one + other, one * other, abs(one - other)])


def _are_antonyms(one: _Entry, other: _Entry) -> bool:
    return bool(one.opposites & other.senses or other.opposites & one.senses)


def _signs(one: _Entry, other: _Entry) -> list[float]:
    same_verb, words = one.verb == other.verb, [{each.verb, *each.others} for each in (one, other)]
    links = [
        len(one.main & other.main) / max(1, min(len(one.main), len(other.main))),
        bool(one.main & other.senses or other.main & one.senses),
        bool(one.senses & other.senses),
        bool(one.kin & other.main or other.kin & one.main),
        bool(one.kin & other.kin),
        _are_antonyms(one, other),
        (one.verb in other.defining) + (other.verb in one.defining),
        next((end for end in range(6) if one.verb[: end + 1] != other.verb[: end + 1]), 6) / 6,
    ]
    return [
        *([0] * len(links) if same_verb else links),
        same_verb,
        same_verb and (one.others ^ other.others) <= PARTICLES,
        words[0] <= words[1] or words[1] <= words[0],
        bool(one.others & other.others),
        one.verb in other.others or other.verb in one.others,
        bool(one.others) + bool(other.others),
        math.log1p(max(len(one.senses), len(other.senses))),
        math.log1p(min(len(one.senses), len(other.senses))),
    ]


@lru_cache(maxsize=1 << 16)
def _entry(term: str) -> _Entry:
    phrase = Phrase.split(term)
    verb, *particle = verb_of(phrase.trigger).split()
    others = [word for word in (*phrase.before, *phrase.modifiers, *particle, *phrase.after) if word != "of"]
    phrasal = "_".join([verb, *others[-1:]])
    return _Entry(verb, frozenset(others), *_links(verb, phrasal if wordnet.senses(phrasal, "v") else verb))


@lru_cache(maxsize=1 << 14)
def _links(verb: str, phrasal: str) -> tuple[Any, ...]:
    nouns = sorted({verb, *(noun for noun in wordnet.derivations(verb, "v", "n") if verb_of(noun) == verb)})
    parts: list[tuple[str, wordnet.Pos]] = [(phrasal, "v"), *((noun, "n") for noun in nouns)]
    main = [
        sense
        for word, pos in parts
        for rank, sense in enumerate(wordnet.senses(word, pos))
        if rank == 0 or sense.uses + 1 >= _LEAST_SHARE_OF_A_SENSE * wordnet.uses(word, pos)
    ]

    def linked(pointers: str) -> frozenset[str]:
        return frozenset(each for sense in main for sign in pointers for each in wordnet.linked(sense.synset, sign))

    return (
        (*nouns, f"{verb.removesuffix('e')}ed"),
        frozenset(sense.synset for sense in main) | linked(">"),
        frozenset(sense.synset for word, pos in parts for sense in wordnet.senses(word, pos)),
        linked("!"),
        linked("@~+*"),
        frozenset(word for sense in main for word in re.findall("[a-z]+", sense.gloss)),
    )


def term_vectors(terms: Sequence[str], vectors: WordVectors) -> Floats:
    """Return a unit vector for each term."""
    entries = list(map(_entry, terms))
    triggers = unit(vectors.mean_units([entry.forms for entry in entries]))
    others = unit(vectors.mean_units([sorted(entry.others) for entry in entries]))
    return unit(triggers + _WEIGHT_OF_OTHER_WORDS * others)
