"""What the classifier is told of a pair beside its words: the parse between the two events, or their places."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from subevent.ingest.arguments import preposition
from subevent.ingest.lexicon import eventness
from subevent.ingest.refinements import root
from subevent.ingest.tokens import Parse
from subevent.models.common.mentions import ancestry

EVENT_FEATURES, PAIR_FEATURES, LINK_WORDS = 8, 12, 5
"""How many of each a row has, once padded."""

_LONGEST_PATH = 4
_WORD_GAPS = (2, 3, 4, 6, 9, 13, 20, 30)
_SENTENCE_GAPS = (2, 3, 4, 6, 10)
_CONTENT, _MOST_SHARED = ("NOUN", "PROPN", "VERB", "NUM"), 3


def event_features(parse: Parse, token: int) -> list[str]:
    """Name an event's part of speech, its role in the sentence and the small words around it."""
    pos, dep, word = parse.pos[token], parse.deps[token], parse.words[token].lower()
    helpers = " ".join(parse.lemmas[i] for i in parse.children(token, "aux", "aux:pass", "det"))
    roles = {parse.deps[i] for i in parse.children(token)} & {"nsubj", "nsubj:pass", "obj", "ccomp", "xcomp"}
    negated = any(parse.lemmas[i] in ("not", "never", "no") for i in parse.children(token))
    return [
        f"role {pos} {dep}",
        f"introduced {pos} {_introducer(parse, token)}",
        f"helpers {pos} {helpers}",
        f"form {pos} {'ing' if word.endswith('ing') else word == parse.lemmas[token] or (word.endswith('s') and 's')}",
        f"roles {' '.join(sorted(roles))}",
        f"negated {negated}",
        f"eventness {'verb' if pos == 'VERB' else round(5 * eventness(parse.lemmas[token]))}",
        f"root {root(parse.lemmas[token])}",
    ]


class Paths:
    """The dependency paths between the events of one sentence."""

    def __init__(self, parse: Parse, events: Sequence[int]) -> None:
        self._parse = parse
        self._above = {token: [*ancestry(parse, token), -1] for token in events}
        passed = {token for chain in self._above.values() for token in chain[:-1]}
        self._markers = {token: _markers(parse, token) for token in passed}
        self._introducers = {token: _introducer(parse, token) for token in passed}

    def features(self, source: int, target: int) -> tuple[list[str], list[int]]:
        """Name the path from one event to another, and list the words on it that link them."""
        parse, introducers = self._parse, self._introducers
        above_source, above_target = self._above[source], self._above[target]
        top = next(token for token in above_source if token in above_target)
        up, down = above_source[: above_source.index(top)], above_target[: above_target.index(top)][::-1]
        roles = [f"^{parse.deps[token]}" for token in up] + [f"v{parse.deps[token]}" for token in down]
        worded = [role + introducers[token] for role, token in zip(roles, up + down, strict=True)]
        order, first, last = ("forward", source, target) if source < target else ("backward", target, source)
        kinds = f"{parse.pos[source]} {parse.pos[target]}"
        names = [
            f"gap {order} {bisect_right(_WORD_GAPS, last - first)}",
            f"shape {order} {min(len(up), _LONGEST_PATH)} {min(len(down), _LONGEST_PATH)}",
            f"kinds {order} {kinds} {root(parse.lemmas[source]) == root(parse.lemmas[target])}",
            f"leaves {order} {worded[0]}",
            f"arrives {order} {worded[-1]}",
            f"commas {order} {min(parse.words[first:last].count(','), 2)}",
            f"introducers {introducers[source]}|{introducers[target]}",
        ]
        if len(roles) > _LONGEST_PATH:
            return names, []
        between, path = [token for token in (*up, top, *down) if token not in (source, target, -1)], " ".join(worded)
        names += [
            f"roles {order} {' '.join(roles)}",
            f"path {path}",
            f"typed path {order} {kinds} {path}",
            f"short path {' '.join([step for step in worded if step[1:] not in ('conj', 'xcomp')])}",
            f"through {path} {' '.join([parse.lemmas[token] for token in between])}",
        ]
        return names, ([marker for token in up + down for marker in self._markers[token]] + between)[:LINK_WORDS]


def place_features(
    roots: Sequence[str], verbs: Sequence[bool], sentences: Sequence[int], pairs: NDArray[np.int64], whole: bool
) -> dict[str, NDArray[np.int64]]:
    """Describe pairs of events in different sentences by small numbers. `whole` says that the text is a document."""
    counts, (source, target) = Counter(roots), pairs.T
    _, first, word = np.unique(roots, return_index=True, return_inverse=True)
    sentence, verb = np.array(sentences), np.array(verbs, np.int64)
    forward = (source < target).astype(np.int64)
    columns = {
        "sentences apart": 2 * np.digitize(abs(sentence[source] - sentence[target]), _SENTENCE_GAPS) + forward,
        "events apart": 2 * np.digitize(abs(source - target), _WORD_GAPS) + forward,
        "alike": 4 * (word[source] == word[target]) + 2 * verb[source] + verb[target],
    }
    if whole:
        events = {
            "sentence": 2 * np.digitize(sentence, (1, 2, 4, 8)) + verb,
            "mentions": 2 * np.digitize([counts[each] for each in roots], (2, 3, 5)) + verb,
            "first named": 2 * np.digitize(sentence[first[word]], (1, 2, 4)) + verb,
            "rank": np.digitize(first[word], (1, 2, 3, 5, 9)),
        }
        for name, values in events.items():
            columns |= {f"source {name}": values[source], f"target {name}": values[target]}
    return columns


def shared_words(
    parses: Sequence[Parse], roots: Sequence[str], sentences: Sequence[int], pairs: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Say by one number how many words two events' sentences share, and whether each names the other's event."""
    words = [
        {root(lemma) for lemma, pos in zip(each.lemmas, each.pos, strict=True) if pos in _CONTENT} for each in parses
    ]
    shared = np.array([[min(len(one & other), _MOST_SHARED) for other in words] for one in words])
    named = np.array([[each in sentence for sentence in words] for each in roots], np.int64)
    (source, target), (first, second) = pairs.T, np.take(sentences, pairs.T)
    return 4 * shared[first, second] + 2 * named[source, second] + named[target, first]


def clue(parse: Parse, first: int, second: int) -> list[int]:
    """List the prepositions and conjunctions on the dependency path between two events."""
    path = set(ancestry(parse, first)) ^ set(ancestry(parse, second))
    return [marker for token in path for marker in _markers(parse, token)]


def _markers(parse: Parse, token: int) -> list[int]:
    adverbs = [i for i in parse.children(token, "advmod") if parse.lemmas[i] in ("when", "then", "later")]
    return parse.children(token, "case", "mark") + adverbs


def _introducer(parse: Parse, token: int) -> str:
    return preposition(parse, token) or " ".join(parse.lemmas[i] for i in _markers(parse, token))
