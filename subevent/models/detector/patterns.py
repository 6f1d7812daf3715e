"""Passes 1 and 2 of the baseline (pattern paper, "Baseline System Description"): collect patterns, and score them.

The points and tallies are those of AceJet, the system that the paper builds on.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from subevent.models.detector.context import CHUNKS, MAX_ARCS, Context, EntityMention, Reach, TrainingSentence
from subevent.models.detector.records import TRAINING, GoldEvent

OVERALL = ""
"""The tally of all of a pattern's matches, beside one for each role."""

_ARGUMENT_POINTS = 10_000
_SYNTAX_POINTS = 50
_MATCH_WEIGHT = 100
_MATCHING_RATIO = 0.5


class Argument(NamedTuple):
    role: str
    path: str
    mention: EntityMention


Found = list[tuple[Argument, int]]
"""The arguments that matched, each with its token."""


@dataclass(eq=False)
class Pattern:
    anchor: str
    type: str
    syntactic: bool
    """Whether its paths are dependency paths; else they are chunk paths."""
    arguments: tuple[Argument, ...]
    rest: tuple[str, ...] = ()
    """The later lemmas of a trigger of several words."""
    origin: str = TRAINING
    tallies: dict[str, list[int]] = field(default_factory=dict)
    """Successes and failures."""

    def score(self, roles: Iterable[str] = (), ratio: float = 1.0) -> int:
        """The event score, 0 to 49: the best tally with `ratio` successes to a failure. -1 if there is none."""
        tallies = (self.tallies[role] for role in (OVERALL, *roles) if role in self.tallies)
        return max((50 * good // (good + bad + 10) for good, bad in tallies if good >= ratio * bad), default=-1)

    def found(self, reach: Reach, mentions: dict[int, EntityMention]) -> Found:
        """Matching is partial: a pattern matches its anchor with however many of its arguments are there."""
        return [
            (each, filler)
            for each in self.arguments
            if each.path in reach
            and (filler := _filler(each.path, each.mention, reach[each.path], mentions)) is not None
        ]

    def cloned(self, anchor: str, origin: str) -> "Pattern":
        return replace(self, anchor=anchor, origin=origin, rest=())


class Match(NamedTuple):
    pattern: Pattern
    found: Found

    @property
    def score(self) -> int:
        return self.pattern.score(argument.role for argument, _ in self.found)

    def __str__(self) -> str:
        paths = (f"({argument.path} {argument.mention.type})" for argument, _ in self.found)
        return " ".join((self.pattern.anchor, *self.pattern.rest, *paths))


class PatternSet:
    """Patterns by anchor, indexed by path so that matching visits only the arguments that are there."""

    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self.by_anchor: dict[str, list[Pattern]] = {}
        self._by_path: dict[str, dict[str, dict[EntityMention, list[int]]]] = {}
        for pattern in patterns:
            siblings = self.by_anchor.setdefault(pattern.anchor, [])
            paths = self._by_path.setdefault(pattern.anchor, {})
            for argument in pattern.arguments:
                paths.setdefault(argument.path, {}).setdefault(argument.mention, []).append(len(siblings))
            siblings.append(pattern)
        # Walking the tree is the dearest part of matching, so it goes no further than some pattern does.
        lengths = (each.path.count(" ") // 2 + 1 for pattern in self if pattern.syntactic for each in pattern.arguments)
        self._arcs = min(max(lengths, default=1), MAX_ARCS)

    def __iter__(self) -> Iterator[Pattern]:
        return (pattern for patterns in self.by_anchor.values() for pattern in patterns)

    def occurrences(self, context: Context) -> list[int]:
        return [token for token, key in enumerate(context.anchors) if key in self.by_anchor]

    @cached_property
    def _ceilings(self) -> dict[str, tuple[list[int], list[int]]]:
        """Each pattern's highest score, alone and with its bonus. With these, few patterns need scoring at a match."""
        found = {}
        for key, patterns in self.by_anchor.items():
            scores = [pattern.score(pattern.tallies, _MATCHING_RATIO) for pattern in patterns]
            found[key] = scores, [x + _SYNTAX_POINTS * each.syntactic for x, each in zip(scores, patterns, strict=True)]
        return found

    def reach(self, context: Context, token: int) -> Reach:
        return context.reach(token, self._arcs) if self._by_path[context.anchors[token]] else {}

    def best_match(self, context: Context, token: int) -> Match | None:
        """Return the match with the most and closest arguments, then the highest score, which must be positive."""
        key, reach, mentions = context.anchors[token], self.reach(context, token), context.mentions
        patterns = self.by_anchor[key]
        ceilings, bounds = self._ceilings[key]
        bounds = bounds.copy()  # the most points that each pattern can have here
        for path, fillers in reach.items():
            for wanted, holders in self._by_path[key].get(path, {}).items():
                if (filler := _filler(path, wanted, fillers, mentions)) is not None:
                    gained = _points(wanted, mentions[filler])
                    for i in holders:
                        bounds[i] += gained
        best, most = None, (0, 0)
        for i in sorted(range(len(patterns)), key=bounds.__getitem__, reverse=True):
            if (bounds[i], -i) < most:
                break
            pattern = patterns[i]
            found = pattern.found(reach, mentions)
            score = pattern.score([argument.role for argument, _ in found], _MATCHING_RATIO)
            points = bounds[i] - ceilings[i] + score, -i
            if score > 0 and points > most and _continues(context, token, pattern.rest):
                best, most = Match(pattern, found), points
        return best


def _filler(path: str, wanted: EntityMention, fillers: list[int], mentions: dict[int, EntityMention]) -> int | None:
    """Any mention fills a chunk path; one of the same type, a dependency path."""
    if path[0] == CHUNKS:
        return fillers[0]
    for filler in fillers:
        if mentions[filler].type == wanted.type:
            return filler
    return None


def _points(wanted: EntityMention, found: EntityMention) -> int:
    if wanted.type != found.type:
        return _ARGUMENT_POINTS
    return _ARGUMENT_POINTS + (100 if wanted.subtype != found.subtype else 200 if wanted.head != found.head else 300)


def _continues(context: Context, token: int, rest: tuple[str, ...]) -> bool:
    return not rest or tuple(context.parse.lemmas[token + 1 : token + 1 + len(rest)]) == rest


def collect(examples: Sequence[TrainingSentence]) -> PatternSet:
    """Pass 1: a chunk pattern for each event, and a syntactic one if a dependency path leads to an argument."""
    seen = set()
    for context, events, _ in examples:
        for event in events:
            roles = context.arguments(event)
            rest = tuple(context.parse.lemmas[event.first + 1 : event.last + 1])
            for syntactic in (False, True):
                arguments = {
                    path: Argument(roles[filler], path, context.mentions[filler])
                    for path, fillers in context.reach(event.first).items()
                    for filler in fillers
                    if filler in roles and (path[0] == CHUNKS) != syntactic
                }
                if arguments or not syntactic:
                    ordered = tuple(sorted(arguments.values()))
                    seen.add((context.anchors[event.first], event.type, syntactic, ordered, rest))
    return PatternSet(Pattern(*fields) for fields in sorted(seen))


def score(patterns: PatternSet, examples: Sequence[TrainingSentence]) -> None:
    """Pass 2: try every pattern at every occurrence of its anchor, and tally its successes and failures."""
    tallies: dict[Pattern, dict[str, list[int]]] = defaultdict(lambda: defaultdict(lambda: [0, 0]))
    for context, events, _ in examples:
        for token in patterns.occurrences(context):
            reach = patterns.reach(context, token)
            covering = [event for event in events if _covers(event, token)]
            gold = {e.type: context.arguments(e) for e in sorted(covering, key=lambda e: e.first == token)}
            for pattern in patterns.by_anchor[context.anchors[token]]:
                if not _continues(context, token, pattern.rest):
                    continue
                arguments = pattern.found(reach, context.mentions)
                roles = gold.get(pattern.type)
                right = sum(roles.get(filler) == argument.role for argument, filler in arguments) if roles else 0
                good = 0 if roles is None else _MATCH_WEIGHT + right
                for role in {OVERALL, *(argument.role for argument, _ in arguments)}:
                    tally = tallies[pattern][role]
                    tally[0] += good
                    tally[1] += _MATCH_WEIGHT + len(arguments) - good
    for pattern in patterns:
        pattern.tallies = dict(sorted(tallies[pattern].items()))


def _covers(event: GoldEvent, token: int) -> bool:
    first, last = event.extent or (event.first, event.last)
    return first <= token <= last or token == event.first


def learn(examples: Sequence[TrainingSentence]) -> PatternSet:
    patterns = collect(examples)
    score(patterns, examples)
    return patterns


def confident_patterns(patterns: PatternSet) -> dict[str, Pattern]:
    """Each type's pattern with the highest score (Definition 7); of equals, the most often right."""
    ranked = sorted(patterns, key=lambda pattern: (pattern.score(ratio=0), pattern.tallies[OVERALL][0]))
    return {pattern.type: pattern for pattern in ranked}
