"""The event nouns that a corpus teaches: by the five patterns of Appendix A and, in the default preset, by "during"."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from subevent import wordnet
from subevent.ingest import compounds
from subevent.ingest.arguments import whole_word
from subevent.ingest.event_phrases import follows_during
from subevent.ingest.lexicon import eventness, wordnet_event_nouns
from subevent.ingest.repairs import repaired
from subevent.ingest.tokens import Parse

_FIVE_CUES = r"\b(?:participat|involv|engag)\w+ (?:\w+ )?in\b|\broles? in\b|\bseries of\b"
_CUES = {False: re.compile(_FIVE_CUES, re.IGNORECASE), True: re.compile(rf"{_FIVE_CUES}|\bduring\b", re.IGNORECASE)}

_DURING, _ELSEWHERE, _NAME_KINDS = "during", "elsewhere", ("noun", "adjective")
_LEARNT_SHARE = 0.2
_WELL_ATTESTED_SHARE = 0.1  # for a noun that three of the patterns find
_UNKNOWN_WORD_HITS = 3
_MOST_LEARNT = 5_000
_LEAST_DURING_HITS, _LEAST_DURING_SHARE = 2, 0.25


class Noun(NamedTuple):
    """A noun or name that the corpus uses as an event, and whether that was enough."""

    noun: str
    learnt: bool
    hits: int
    reason: str


def may_teach(text: str, refined: bool) -> bool:
    """Whether a sentence can hold one of the patterns, and so is worth parsing."""
    return _CUES[refined].search(text) is not None


def noun_uses(parse: Parse, refined: bool) -> list[tuple[str, str]]:
    """Return a (noun, use) pair for all that a sentence tells of its nouns."""
    if not refined:
        return list(pattern_nouns(parse))
    parse = repaired(parse)
    found = list(pattern_nouns(parse))
    for token in (i for i, pos in enumerate(parse.pos) if pos == "NOUN" and parse.deps[i] != "compound"):
        noun = whole_word(parse, token)
        if noun not in wordnet_event_nouns():
            found.append((noun, _DURING if follows_during(parse, token) else _ELSEWHERE))
        if (noun in wordnet_event_nouns() or follows_during(parse, token)) and (
            name := compounds.attested(parse, token, noun)
        ):
            found.append(name)
    return found


def pattern_nouns(parse: Parse) -> Iterator[tuple[str, str]]:
    """Yield each (noun, pattern) for participate in, involve in, engage in, play role in and series of."""
    for token, head in enumerate(parse.heads):
        if parse.pos[token] != "NOUN" or parse.deps[token] not in ("obl", "nmod"):
            continue
        pattern = " ".join(parse.lemmas[i] for i in (head, *parse.children(token, "case")))
        neighbours = {parse.lemmas[i] for i in (parse.heads[head], *parse.children(head, "obj"))}
        if (pattern == "play in" and "role" in neighbours) or (pattern == "role in" and "play" in neighbours):
            yield whole_word(parse, token), "play role in"
        elif pattern in ("participate in", "involve in", "involved in", "engage in", "engaged in", "series of"):
            yield whole_word(parse, token), pattern.replace("ed in", "e in")


def judged_nouns(uses: Counter[tuple[str, str]]) -> list[Noun]:
    """Return the nouns and names beyond WordNet's that were learnt or nearly so, the commonest first."""
    named = {use: count for use, count in uses.items() if use[1] in _NAME_KINDS}
    five = {use: count for use, count in uses.items() if use[1] not in (*_NAME_KINDS, _DURING, _ELSEWHERE)}
    best: dict[str, Noun] = {}
    for noun in (*_by_during(uses), *_by_five_patterns(five), *_names(named)):
        if noun.noun not in wordnet_event_nouns() and (noun.noun not in best or noun.learnt > best[noun.noun].learnt):
            best[noun.noun] = noun
    return sorted(best.values(), key=lambda noun: (-noun.hits, noun.noun))


def _by_during(uses: Counter[tuple[str, str]]) -> Iterable[Noun]:
    for noun, hits in ((noun, count) for (noun, use), count in uses.items() if use == _DURING):
        if hits < _LEAST_DURING_HITS:
            yield Noun(noun, False, hits, 'follows "during" only once')
        elif hits < _LEAST_DURING_SHARE * (hits + uses[noun, _ELSEWHERE]):
            yield Noun(noun, False, hits, 'follows "during" in too few of its uses')
        else:
            yield Noun(noun, True, hits, 'follows "during"')


def _by_five_patterns(uses: dict[tuple[str, str], int]) -> Iterable[Noun]:
    """Rank the nouns by hits, then by distinct patterns, and keep those of the top that can be events."""
    hits: Counter[str] = Counter()
    for (noun, _), count in uses.items():
        hits[noun] += count
    patterns = Counter(noun for noun, _ in uses)
    for noun in sorted(hits, key=lambda noun: (-hits[noun], -patterns[noun], noun))[:_MOST_LEARNT]:
        if wordnet.senses(noun, "n"):
            learnt = eventness(noun) >= (_WELL_ATTESTED_SHARE if patterns[noun] >= 3 else _LEARNT_SHARE)
            doubt = "is seldom an event in WordNet"
        else:
            learnt = noun.isalpha() and not noun.endswith("thing") and hits[noun] >= _UNKNOWN_WORD_HITS
            doubt = "is not in WordNet, and is too rare here"
        if learnt or hits[noun] > 1:
            yield Noun(noun, learnt, hits[noun], 'follows "participate in" or the like' if learnt else doubt)


def _names(uses: dict[tuple[str, str], int]) -> Iterable[Noun]:
    hits: Counter[str] = Counter()
    for (name, _), count in uses.items():
        hits[name] += count
    learnt = compounds.learnt_names(uses)
    for name, count in hits.items():
        if name in learnt:
            yield Noun(name, True, count, "is a name that recurs")
        elif count > 1 and not compounds.is_in_wordnet(name):
            yield Noun(name, False, count, "recurs too seldom, or its adjective goes with many nouns")
