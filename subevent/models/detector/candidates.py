"""Candidate triggers (Definition 3): new words, each with the types that its sources suggest."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from subevent.models.detector.context import NOUNS, TrainingSentence
from subevent.models.detector.dictionary import Dictionary
from subevent.models.detector.neighbours import Space, cosines, possible_triggers
from subevent.models.detector.pattern_words import matched_types, pattern_words
from subevent.models.detector.records import DICTIONARY
from subevent.models.detector.stop_words import stop_class

_NEIGHBOURS = 12
_LEAST_COSINE = 0.3


@dataclass
class Candidate:
    anchor: str
    options: dict[str, list[str]] = field(default_factory=dict)
    """The sources that suggest each type."""
    codes: list[str] = field(default_factory=list)
    """The CAMEO subtypes whose patterns have the word."""
    type: str = ""
    """The automatic choice; empty for none."""
    confidence: float = 0.0


class Usage:
    """How a corpus uses each anchor."""

    def __init__(self, examples: Sequence[TrainingSentence]) -> None:
        self.occurrences = Counter(key for example in examples for key in example.context.anchors)
        self.triggered: dict[str, Counter[str]] = defaultdict(Counter)
        self.open_class: set[str] = set()
        self.arguments: set[str] = set()
        """The heads of annotated arguments."""
        for context, events, _ in examples:
            tagged = zip(context.anchors, context.parse.pos, strict=True)
            self.open_class.update(key for key, pos in tagged if pos in NOUNS or pos == "VERB")
            # A word that triggers two events of one type counts once, or its rate would pass 1.
            for token, name in dict.fromkeys((event.first, event.type) for event in events):
                self.triggered[context.anchors[token]][name] += 1
            for event in events:
                self.arguments.update(context.anchors[context.head(entity)] for _, entity in event.arguments)
        self.triggered = dict(sorted(self.triggered.items()))
        self.types = sorted({name for counts in self.triggered.values() for name in counts})

    def triggers(self, name: str) -> set[str]:
        return {key for key, counts in self.triggered.items() if name in counts}

    def is_new(self, key: str) -> bool:
        """Neither a training trigger nor a stop word."""
        return key not in self.triggered and not stop_class(key, self.arguments)


class Imported:
    """A dictionary's words, and the corpus's types that their CAMEO subtypes match."""

    def __init__(self, dictionary: Dictionary, usage: Usage) -> None:
        words = pattern_words(dictionary)
        self.matched = matched_types(words, {name: usage.triggers(name) for name in usage.types})
        self.codes: dict[str, list[str]] = defaultdict(list)
        self.votes: dict[str, Counter[str]] = defaultdict(Counter)
        for code, name in sorted(self.matched.items()):
            for key, lines in words[code].items():
                self.codes[key].append(code)
                self.votes[key][name] += lines


def propose(usage: Usage, imported: Imported | None, spaces: dict[str, Space]) -> list[Candidate]:
    """The new words of the dictionary, and those that lie near a training trigger in any of the spaces."""
    found: dict[str, Candidate] = {}

    def add(key: str, name: str, source: str) -> None:
        if usage.is_new(key):
            sources = found.setdefault(key, Candidate(key)).options.setdefault(name, [])
            sources += [source] * (source not in sources)

    if imported:
        for key, votes in imported.votes.items():
            for name in votes:
                add(key, name, DICTIONARY)
        for key, candidate in found.items():
            candidate.codes = imported.codes[key]
    for source, space in spaces.items():
        for trigger, key in _neighbours(space, list(usage.triggered)):
            add(key, usage.triggered[trigger].most_common(1)[0][0], source)
    return [found[key] for key in sorted(found)]


def _neighbours(space: Space, triggers: list[str]) -> Iterator[tuple[str, str]]:
    words = possible_triggers()
    rows = space(triggers + words)
    for trigger, near in zip(triggers, cosines(rows[: len(triggers)], rows[len(triggers) :]), strict=True):
        for i in np.argpartition(-near, _NEIGHBOURS)[:_NEIGHBOURS]:
            if near[i] >= _LEAST_COSINE:
                yield trigger, words[i]
