"""The nouns and verbs of a dictionary's patterns (Definition 1), and its subtypes' matches among a corpus's types."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache

from subevent import wordnet
from subevent.models.detector.context import lemma_and_pos
from subevent.models.detector.dictionary import Dictionary

_WORD = re.compile(r"(&?[A-Z][A-Z0-9]*)(_(?![A-Z*&]))?")
_SHORTEST_PREFIX = 3
_LONGEST_ENDING = 5
_ENDINGS = frozenset(["e", "y", "al", "ion", "ation", "ment", "ance", "ence", "ure", "ing"])


@cache
def _lemmas(pos: wordnet.Pos) -> list[str]:
    return wordnet.lemmas(pos)


@lru_cache(maxsize=1 << 15)
def completions(word: str, prefix: bool) -> tuple[str, ...]:
    """The anchors of the nouns and verbs that a dictionary's word stands for: `ABUS` gives `abuse` and `abuse/n`.

    A prefix that is a word in itself is extended only by derivational endings, so that `ARM` does not give `armada`.
    """
    word = word.lower()
    found = {f"{base}/n" for base in (word, *wordnet.bases(word, "n")) if wordnet.senses(base, "n")}
    found |= {base for base in (word, *wordnet.bases(word, "v")) if wordnet.senses(base, "v")}
    whole = bool(found or wordnet.senses(word, "a") or wordnet.senses(word, "r"))
    if prefix and len(word) >= _SHORTEST_PREFIX:
        kinds: tuple[tuple[wordnet.Pos, str], ...] = (("v", ""), ("n", "/n"))
        for pos, mark in kinds:
            lemmas = _lemmas(pos)
            for lemma in lemmas[bisect_left(lemmas, word) : bisect_left(lemmas, f"{word}~")]:
                ending = lemma[len(word) :]
                if ending in _ENDINGS or (not whole and len(ending) <= _LONGEST_ENDING):
                    found.add(lemma + mark)
        found |= {base for base in wordnet.bases(f"{word}d", "v") if word.endswith("ie")}  # DENIE
    return tuple(sorted(found))


def pattern_words(dictionary: Dictionary) -> dict[str, Counter[str]]:
    """Return for each CAMEO subtype the anchors in its patterns, and how many lines have each."""

    def anchors(text: str) -> set[str]:
        found: set[str] = set()
        for word, closed in _WORD.findall(text):
            for each in dictionary.synonyms.get(word, [word]):
                found.update(completions(each, dictionary.prefixes and not closed))
        return found

    words: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in dictionary.entries:
        verbs = [anchors(verb.text) for verb in entry.verbs]
        for verb, found in zip(entry.verbs, verbs, strict=True):
            if verb.code:
                words[verb.code].update(found)
        for pattern in entry.patterns:
            if pattern.code:
                words[pattern.code].update(anchors(pattern.text).union(*verbs))
    return dict(words)


def similarity(words: set[str], others: set[str]) -> int:
    """Definition 8."""
    return len(words & others)


def group_similarity(words: set[str], group: Mapping[str, set[str]]) -> float:
    """Definition 9."""
    return sum(similarity(words, others) for others in group.values()) / len(group)


def matched_types(words: Mapping[str, Counter[str]], triggers: Mapping[str, set[str]]) -> dict[str, str]:
    """The most similar type for each CAMEO subtype ("Automatic Matching"); none for one that is unlike the corpus.

    Of equally similar types, that with the fewest triggers is the likelier.
    """
    group = {name: {lemma_and_pos(key)[0] for key in keys} for name, keys in sorted(triggers.items())}
    matched = {}
    for code, keys in words.items():
        lemmas = {lemma_and_pos(key)[0] for key in keys}
        if group_similarity(lemmas, group) > 0:
            matched[code] = max((similarity(lemmas, each), -len(each), name) for name, each in group.items())[2]
    return matched
