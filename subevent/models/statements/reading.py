"""A sentence's statements: its pattern hits with the classifier's confidence, and the pairs that only it finds."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from subevent.ingest import refinements
from subevent.ingest.event_phrases import event_at, tree_for, triggers
from subevent.ingest.mining import Rules, wording
from subevent.ingest.patterns import Hit, Patterns, relation_status
from subevent.ingest.tokens import Parse
from subevent.models.common.types import Floats
from subevent.models.statements.adaptation import Correction
from subevent.models.statements.classifier import StatementClassifier, load_classifier
from subevent.models.statements.inputs import RELATIONS, Sentence
from subevent.schema import BELIEVED

Link = tuple[str, int, int]
"""A relation, and the tokens of its source and target."""

_WITHOUT_PATTERN = 0.85
"""The confidence that a pair needs to be a statement although no pattern joins it."""


class Scored(NamedTuple):
    """A relation between two tokens of a sentence."""

    relation: str
    source: int
    target: int
    log_odds: float
    hidden: Floats
    hit: Hit | None


def score_sentence(tree: Parse, patterns: Patterns, classifier: StatementClassifier) -> list[Scored]:
    """Score the hits of a tree from `tree_for`, and add the other pairs that the classifier believes."""
    hits = {(hit.relation, hit.source.token, hit.target.token): hit for hit in patterns.hits_in(tree)}
    tokens = sorted(set(triggers(tree, patterns.nouns)).union(*(ends for _, *ends in hits)))
    scores = classifier.score([Sentence(tree, tokens)])
    rows = {(tokens[source], tokens[target]): row for row, (source, target) in enumerate(scores.pairs.tolist())}
    chances = np.zeros((len(tree.words), len(tree.words), len(RELATIONS)), np.float32)
    chances[*np.array(tokens)[scores.pairs].T] = expit(scores.log_odds)
    found = []
    for relation, source, target in (*hits, *_without_pattern(chances, list(hits))):
        hit, row = hits.get((relation, source, target)), rows.get((source, target))
        if row is None:  # too many events lie between the two
            found.append(Scored(relation, source, target, -np.inf, 0 * scores.hidden[0], hit))
        else:
            log_odds = float(scores.log_odds[row, RELATIONS.index(relation)])
            found.append(Scored(relation, source, target, log_odds, scores.hidden[row], hit))
    return found


def _without_pattern(chances: Floats, hits: list[Link]) -> list[Link]:
    """List the believed pairs that say something new, the surest first. `chances` is by source, target and relation.

    "Suffered" adds nothing to its "injuries", nor does an order that follows from a cause or from two other orders.
    """
    same = np.maximum(chances[..., -1], chances[..., -1].T) + np.eye(len(chances)) >= BELIEVED
    ordered, causes = (chances[..., RELATIONS.index(name)] >= BELIEVED for name in ("before", "causes"))
    known = [hit for hit in hits if chances[hit[1], hit[2], RELATIONS.index(hit[0])] >= BELIEVED]
    places, found = np.argwhere(chances[..., :-1] >= _WITHOUT_PATTERN).tolist(), list[Link]()
    for source, target, column in sorted(places, key=lambda place: -chances[*place]):
        link = RELATIONS[column], source, target
        follows = link[0] == "before" and (causes[source, target] or (ordered[source] & ordered[:, target]).any())
        if not follows and not any(
            each == link[0] and same[a, source] and same[b, target] for each, a, b in known + found
        ):
            found.append(link)
    return found


def as_hits(tree: Parse, patterns: Patterns, scored: list[Scored]) -> Iterator[tuple[Hit, Scored]]:
    """Give each pair its phrases and status. One with no pattern is dropped wherever a hit would be."""
    for each in scored:
        relation, source, target = each[:3]
        if each.hit:
            yield each.hit, each
        elif not refinements.fault(tree, relation, "", source, target) and (
            status := relation_status(tree, relation, source, target)
        ):
            first, second = (event_at(tree, token, patterns.nouns) for token in (source, target))
            if first.phrase != second.phrase:
                yield Hit(relation, "", first, second, status), each


class StatementReader:
    """Turns parses into rows of `schema.STATEMENTS`, without their `sentence`. It travels with each task."""

    def __init__(self, rules: Rules, correction: Correction) -> None:
        self._rules, self._correction = rules, correction
        self._waiting: dict[str, list[Scored]] = {}

    def rows(self, parse: Parse) -> list[tuple[Any, ...]]:
        """This may raise `NamesNeeded`. The scores are then kept for the second try."""
        patterns = self._rules.patterns
        tree = tree_for(parse, patterns.nouns)
        if parse.text not in self._waiting:
            self._waiting[parse.text] = score_sentence(tree, patterns, load_classifier(self._correction))
        rows = []
        for hit, scored in as_hits(tree, patterns, self._waiting[parse.text]):
            ends = hit.relation, str(hit.source.phrase), str(hit.target.phrase)
            place = (
                wording(parse, scored.source, scored.target),
                [*parse.span(scored.source), *parse.span(scored.target)],
            )
            rows.append((*ends, hit.status, hit.pattern or None, *place, round(float(expit(scored.log_odds)), 3)))
        del self._waiting[parse.text]
        return rows
