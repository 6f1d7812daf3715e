"""Events to offer for a phrase that the graph lacks: by its words, then by their meaning, and last by spelling."""

import math
import re
from difflib import SequenceMatcher
from typing import Any

from subevent import wordnet
from subevent.cypher import statement
from subevent.kg.connection import Connection
from subevent.phrase import PARTICLES, PREPOSITIONS, readings

_SUGGESTIONS = 5
_LEAST_SHARE_OF_BEST = 0.65
_SENSES = 2
_LONGEST_WORD = 40
_LEAST_LIKENESS = 0.7
# How well a word of the graph stands for a typed word. The word itself has 1.
_SAME_ROOT, _SYNONYM, _BROADER_OR_NARROWER, _MISSPELT = 0.9, 0.7, 0.5, 0.6
_ARGUMENT_WEIGHT = 0.4

Variants = dict[str, float]


def suggestions(connection: Connection, text: str) -> list[str]:
    """Return the phrases that best match `text`, with a bias to short ones that have subevent edges."""
    typed = [word[:_LONGEST_WORD] for word in re.findall(r"[^\W_]+", readings(text)[0].name)]
    words = {word: _variants(word) for word in typed if word not in PREPOSITIONS | PARTICLES | {"not"}}
    if not words:
        return []
    terms = [f"{variant}^{weight}" for variants in words.values() for variant, weight in variants.items()]
    search = " ".join([*terms, *(f"{word}~" for word in words if not _is_english(word))])
    events = connection.read(statement("read/suggestions"), words=search)
    ranked = sorted((-score, event["phrase"]) for event in events if (score := _score(event, words)))
    return [phrase for score, phrase in ranked[:_SUGGESTIONS] if score / ranked[0][0] >= _LEAST_SHARE_OF_BEST]


def _score(event: dict[str, Any], words: dict[str, Variants]) -> float:
    """Return 0 unless a typed word stands for the event's trigger, since a shared argument makes no similar event."""
    arguments = [word for word in event["name"].split() if word != event["trigger"] and word not in PREPOSITIONS]
    best = 0.0
    for head in words:
        if fit := _fit(head, words[head], event["trigger"]):
            others = [word for word in words if word != head]
            matches = [max((_fit(word, words[word], each) for word in others), default=0) for each in arguments]
            best = max(best, fit + _ARGUMENT_WEIGHT * sum(matches) - 0.05 * matches.count(0))
    return best and best + 0.15 * bool(event["edges"]) + 0.02 * math.log1p(event["edges"])


def _fit(word: str, variants: Variants, found: str) -> float:
    if found in variants or _is_english(word):
        return variants.get(found, 0)
    likeness = SequenceMatcher(None, word, found).ratio()
    return _MISSPELT * likeness if likeness >= _LEAST_LIKENESS else 0


def _is_english(word: str) -> bool:
    return any(wordnet.senses(word, pos) for pos in ("n", "v", "a", "r"))


def _variants(word: str) -> Variants:
    """Return the words that may stand for a word, each with how well it does."""
    synsets = [sense.synset for pos in ("n", "v") for sense in wordnet.senses(word, pos)[:_SENSES]]
    near = [other for synset in synsets for pointer in "@~" for other in wordnet.linked(synset, pointer)]
    layers = (
        (_BROADER_OR_NARROWER, _chief_words(near)[:50]),
        (_SYNONYM, _chief_words(synsets)),
        (_SAME_ROOT, [*wordnet.derivations(word, "n", "v"), *wordnet.derivations(word, "v", "n")]),
        (1.0, [word, wordnet.verb_lemma(word, inflected=True), wordnet.noun_lemma(word)]),
    )
    return {each: weight for weight, found in layers for each in found if each.isalnum()}


def _chief_words(synsets: list[str]) -> list[str]:
    """Return the single words that have one of these senses among their commonest."""
    return [
        word
        for synset in synsets
        for word in wordnet.members(synset)
        if word.isalnum()
        and any(sense.synset == synset for pos in ("n", "v") for sense in wordnet.senses(word, pos)[:_SENSES])
    ]
