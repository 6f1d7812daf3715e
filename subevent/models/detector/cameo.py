"""Coding events with a dictionary's own patterns, for a user who has no annotated corpus."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from subevent import wordnet
from subevent.ingest.tokens import Parse
from subevent.models.detector.context import NOUNS, Context
from subevent.models.detector.dictionary import CLASSES, Dictionary, Line
from subevent.models.detector.pattern_words import completions
from subevent.models.detector.phrases import phrase_parses
from subevent.models.detector.records import DICTIONARY, Detection
from subevent.models.detector.stop_words import stop_class
from subevent.phrase import Phrase

_ELEMENT = re.compile(r"(\{[^}\]]*[}\]]|[*$+%^]|&?[A-Z0-9][A-Z0-9'-]*)(_?)(\s*)")
_ACTORS = NOUNS | {"PRON"}
_REACH = 12


class _Element(NamedTuple):
    words: tuple[str, ...]
    """The alternatives; none for an actor."""
    prefixes: tuple[str, ...]
    adjacent: bool
    """Whether it must touch its neighbour on the verb's side."""


class _Rule(NamedTuple):
    text: str
    code: str
    before: tuple[_Element, ...]
    """The elements go from the verb outward."""
    after: tuple[_Element, ...]

    @property
    def words(self) -> int:
        return sum(bool(element.words) for element in (*self.before, *self.after))


def class_name(code: str) -> str:
    return f"CAMEO:{CLASSES[code[:2]]}"


class CameoCoder:
    """A detector in which, as in TABARI, the longest pattern that matches decides, or else the verb's own code."""

    needs_names = False

    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self._verbs: dict[str, list[tuple[Line, list[Line]]]] = defaultdict(list)
        for entry in dictionary.entries:
            for verb in entry.verbs:
                first, joined, _ = verb.text.partition("_")
                keys = set(completions(first, dictionary.prefixes and not joined))
                if not joined:  # "a meeting" is as much an event as "they meet"
                    keys |= {f"{noun}/n" for key in keys for noun in wordnet.derivations(key, "v", "n")}
                for key in keys:
                    if not key.endswith("/n") or not stop_class(key):
                        self._verbs[key].append((verb, entry.patterns))
        self._rules = cache(self._compile)

    def detect(self, contexts: Sequence[Context]) -> list[list[Detection]]:
        return [
            [
                Detection(token, token, class_name(rule.code), f"{rule.text} [{rule.code}]", DICTIONARY)
                for token in range(len(context.anchors))
                if (rule := self._rule(context, token, actors_implied=False))
            ]
            for context in contexts
        ]

    def phrase_type(self, phrase: Phrase) -> str | None:
        """An event phrase leaves its actors out, so they are implied."""
        rules = (self._rule(Context(parse), phrase.position, actors_implied=True) for parse in phrase_parses(phrase))
        return next((class_name(rule.code) for rule in rules if rule), None)

    def _rule(self, context: Context, token: int, actors_implied: bool) -> _Rule | None:
        """The rule that codes a token. Of equally long ones, one with the class that most of them give."""
        key, parse = context.anchors[token], context.parse
        if key not in self._verbs or parse.pos[token] not in ("VERB", "NOUN"):
            return None
        matching = [
            rule
            for rule in self._rules(key)
            if (rule.code or rule.words)
            and _matches(rule.after, parse, token, 1, actors_implied)
            and _matches(rule.before, parse, token, -1, actors_implied)
        ]
        longest = max((rule.words for rule in matching), default=0)
        equals = [rule for rule in matching if rule.words == longest]
        classes = Counter(rule.code[:2] for rule in equals)
        rule = max(equals, key=lambda rule: classes[rule.code[:2]], default=None)
        return rule if rule and rule.code else None

    def _compile(self, key: str) -> list[_Rule]:
        return [rule for verb, patterns in self._verbs[key] for rule in self._entry_rules(verb, patterns)]

    def _entry_rules(self, verb: Line, patterns: list[Line]) -> Iterator[_Rule]:
        _, joined, rest = verb.text.rstrip("_").partition("_")
        for pattern in (Line("*", verb.code), *patterns):
            parts = _ELEMENT.findall(pattern.text.replace("*", f"*_{rest}_ " if joined else "*", 1))
            names = [name for name, _, _ in parts]
            if "*" not in names:
                continue
            star = names.index("*")
            touches_next = [bool(mark) and not space for _, mark, space in parts]
            elements = [
                self._element(name, bool(mark), touches_next[i if i < star else i - 1])
                for i, (name, mark, _) in enumerate(parts)
            ]
            text = " ".join(pattern.text.replace("*", verb.text, 1).split())
            yield _Rule(text, pattern.code, tuple(reversed(elements[:star])), tuple(elements[star + 1 :]))

    def _element(self, name: str, closed: bool, adjacent: bool) -> _Element:
        if name in "$+%^*":
            return _Element((), (), adjacent)
        written = self.dictionary.synonyms.get(name) or [each.strip() for each in name.strip("{}]").split("|")]
        open_ended = [each for each in written if self.dictionary.prefixes and not closed and not each.endswith("_")]
        words = tuple(each.strip("_").lower() for each in written)
        return _Element(words, tuple(each.lower() for each in open_ended if each), adjacent)


def _matches(elements: tuple[_Element, ...], parse: Parse, token: int, step: int, actors_implied: bool) -> bool:
    """Whether the elements follow one another outward from a token."""
    if not elements:
        return True
    element = elements[0]
    for i in range(token + step, token + step * (2 if element.adjacent else _REACH), step):
        if not 0 <= i < len(parse.words):
            break
        if _fits(element, parse, i) and _matches(elements[1:], parse, i, step, actors_implied):
            return True
    return actors_implied and not element.words and _matches(elements[1:], parse, token, step, actors_implied)


def _fits(element: _Element, parse: Parse, token: int) -> bool:
    if not element.words:
        return parse.pos[token] in _ACTORS
    word = parse.words[token].lower()
    return word in element.words or parse.lemmas[token] in element.words or word.startswith(element.prefixes)
