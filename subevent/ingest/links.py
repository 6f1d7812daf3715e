"""A link is what a pattern finds: two tokens and their relation. These functions spread one over conjuncts."""

from collections.abc import Iterator
from typing import NamedTuple

from subevent.ingest import refinements
from subevent.ingest.arguments import counted, preposition
from subevent.ingest.lexicon import Lexicon
from subevent.ingest.tokens import Parse

LATER = frozenset({"then", "later", "subsequently", "eventually", "finally", "afterwards", "afterward", "thereafter"})


class Link(NamedTuple):
    relation: str
    pattern: str
    source: int
    target: int
    carrier: int | None = None
    """A verb that itself says the relation, as "caused" does. The link holds only if that verb does."""


def conjuncts(parse: Parse, token: int, nouns: Lexicon, word: str = "") -> Iterator[int]:
    """Yield the events at a token and at those conjoined to it that have no preposition of their own."""
    if nouns.refined:
        yield refinements.meant_event(parse, refinements.whole_event(parse, token, word), nouns)
    else:
        yield counted(parse, token)
    for other in parse.children(token, "conj"):
        alike = (parse.pos[other] == "VERB") == (parse.pos[token] == "VERB")
        if alike and not preposition(parse, other) and not (nouns.refined and _is_later(parse, other)):
            yield from conjuncts(parse, other, nouns, word)


def governors(parse: Parse, governor: int, dependent: int, word: str, nouns: Lexicon) -> list[int]:
    """Return the governor and the verbs conjoined to it, where the dependent stands before or after them all."""
    if nouns.refined:
        governor = refinements.reattached(parse, governor, word, nouns)
    verbs = [governor]
    if parse.pos[governor] in ("VERB", "AUX"):
        if dependent < governor:
            for verb in verbs:
                verbs.extend(i for i in parse.children(verb, "conj") if _shares_setting(parse, i, word))
        else:
            while parse.deps[verbs[-1]] == "conj" and _shares_setting(parse, parse.heads[verbs[-1]], word):
                if not _alike(parse, parse.heads[verbs[-1]], verbs[-1], governor):
                    break
                verbs.append(parse.heads[verbs[-1]])
    return [refinements.meant_event(parse, verb, nouns) for verb in verbs] if nouns.refined else verbs


def introduced(
    parse: Parse, dependent: int, relation: str, word: str, dependent_is_source: bool, nouns: Lexicon
) -> Iterator[Link]:
    """Yield the links between the events that `word` introduces and those that they modify."""
    first = dependent
    while parse.deps[first] == "conj":
        first = parse.heads[first]
    if parse.heads[first] < 0 or is_excluded(parse, dependent):
        return
    for inner in conjuncts(parse, dependent, nouns, word):
        for outer in governors(parse, parse.heads[first], dependent, word, nouns):
            yield Link(relation, word, *((inner, outer) if dependent_is_source else (outer, inner)))


def is_excluded(parse: Parse, dependent: int) -> bool:
    """Whether the phrase itself is negated: "not during the protest", "except during the landing"."""
    first = min(parse.children(dependent, "case", "mark"), default=0)
    before = parse.lemmas[max(0, first - 2) : first]
    return before[-1:] in (["not"], ["never"], ["except"], ["neither"], ["nor"], ["than"]) or before == [
        "instead",
        "of",
    ]


def _is_later(parse: Parse, verb: int) -> bool:
    return any(parse.lemmas[i] in LATER - {"then"} for i in parse.children(verb, "advmod"))


def _shares_setting(parse: Parse, verb: int, word: str) -> bool:
    """Whether a conjoined verb is placed in time by nothing of its own."""
    own = {preposition(parse, i) for i in parse.children(verb, "obl", "advcl")}
    return parse.pos[verb] == "VERB" and not _is_later(parse, verb) and not own & {word, "during", "after", "before"}


def _alike(parse: Parse, first: int, second: int, last: int) -> bool:
    """Whether conjuncts are parallel enough to share what follows the last: "killed three and hurt ten in…"."""
    own_clause = parse.children(last, "aux") or parse.children(second, "nsubj")
    return last - first <= 7 and not parse.children(first, "ccomp", "xcomp", "advcl") and not own_clause
