"""From a parse to its hits: the patterns' links, less those that are no pair of events or that are not asserted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from subevent.ingest import cues, order_patterns, paper_patterns, refinements, subevent_patterns
from subevent.ingest.event_phrases import Event, event_at, tree_for, trigger_at
from subevent.ingest.factuality import NOT_ASSERTED, fact, weakest
from subevent.ingest.lexicon import Lexicon
from subevent.ingest.links import Link
from subevent.ingest.tokens import Parse

VERSION = 11
"""Increase this when a rule of this package changes. Projects then find their hits again, from their cached parses."""


class Hit(NamedTuple):
    relation: str
    """`subevent`, `before` or `causes`."""
    pattern: str
    source: Event
    """The parent, the earlier event or the cause."""
    target: Event
    status: str
    """`stated` or `expected`."""


@dataclass(frozen=True)
class Patterns:
    """The patterns of one preset, over one lexicon."""

    nouns: Lexicon

    def may_match(self, text: str) -> bool:
        return cues.may_match(text, self.nouns)

    def hits(self, parse: Parse, dropped: Counter[str] | None = None) -> list[Hit]:
        """Return a sentence's hits. `dropped` counts the links that gave none, under their reason."""
        return self.hits_in(tree_for(parse, self.nouns), dropped)

    def hits_in(self, parse: Parse, dropped: Counter[str] | None = None) -> list[Hit]:
        """Return `hits` for a tree from `tree_for`."""
        found: dict[tuple[str, int, int], Hit] = {}
        reasons = []
        for relation, pattern, *ends, carrier in self._links(parse):
            source, target = (trigger_at(parse, end, self.nouns) for end in ends)
            if source is None or target is None or source == target:
                continue
            fault = self.nouns.refined and refinements.fault(parse, relation, pattern, source, target)
            status = None if fault else relation_status(parse, relation, source, target, carrier)
            if status is None:
                reasons.append(fault or "not asserted")
                continue
            first, second = (event_at(parse, token, self.nouns) for token in (source, target))
            if first.phrase != second.phrase:
                found.setdefault((relation, source, target), Hit(relation, pattern, first, second, status))
        if dropped is not None:
            dropped.update(reasons)
        return list(found.values())

    def _links(self, parse: Parse) -> Iterator[Link]:
        yield from paper_patterns.links(parse, self.nouns)
        if self.nouns.refined:
            yield from subevent_patterns.links(parse, self.nouns)
            yield from order_patterns.links(parse, self.nouns)


def relation_status(parse: Parse, relation: str, source: int, target: int, carrier: int | None = None) -> str | None:
    """Return `stated` or `expected` for a relation between any two triggers of a tree from `tree_for`.

    Returns None if the sentence denies, asks or only supposes it. `carrier` is a verb that says the relation.
    """
    facts = [fact(parse, token) for token in (source, target, carrier) if token is not None]
    first, second, *said = facts
    if first.negated and (relation == "subevent" or parse.pos[source] != "VERB"):
        return None
    if relation == "causes" and second.negated and _may_deny_the_reason(parse, source, target):
        return None
    status = weakest(*(each.status for each in facts))
    return None if status == NOT_ASSERTED or any(each.negated for each in said) else status


def _may_deny_the_reason(parse: Parse, cause: int, effect: int) -> bool:
    """Whether "not" can bear on "because": "was not cancelled because of the storm". After "could" it cannot."""
    helpers = {parse.lemmas[i] for i in parse.children(effect)}
    return parse.pos[effect] != "VERB" or ("not" in helpers and cause > effect and not helpers & {"can", "could"})
