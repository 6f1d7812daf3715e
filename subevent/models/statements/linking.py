"""The links between all the events of a document, from the classifier's scores for their pairs."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from subevent.ingest.refinements import root
from subevent.models.common.hierarchy import PASSAGE_EVENTS, Found, consistent
from subevent.models.common.labels import FORWARD
from subevent.models.common.types import Floats, Indices
from subevent.models.statements.classifier import StatementClassifier
from subevent.models.statements.inputs import RELATIONS, Sentence

_THRESHOLDS = {"subevent": (0.5, 0.32), "before": (0.55, 0.7), "causes": (0.5, 0.5), "same": (0.5, 0.5)}
"""The confidence that a link needs within a sentence, and across sentences."""
_SENTENCE_SHARE = 0.3
_GRAPH_BONUS = 0.5
"""What a pair gains, in log-odds, if the graph has that relation between its triggers."""


class Edge(NamedTuple):
    """A relation between the roots of two triggers."""

    relation: str
    source: str
    target: str


def links(classifier: StatementClassifier, sentences: Sequence[Sentence], graph: Container[Edge] = ()) -> list[Found]:
    """Link a document's events, which are numbered through its sentences. A `same` link points to the later mention."""
    found, first = [], 0
    for passage in _passages(sentences):
        count = sum(len(each.events) for each in passage)
        for link in _passage_links(classifier, passage, graph) if count > 1 else ():
            found.append(link._replace(source=first + link.source, target=first + link.target))
        first += count
    return found


def _passages(sentences: Sequence[Sentence]) -> Iterator[list[Sentence]]:
    """Group the sentences. One that alone has too many events is read in parts."""
    passage, count = list[Sentence](), 0
    for parse, events in sentences:
        for start in range(0, len(events), PASSAGE_EVENTS):
            part = events[start : start + PASSAGE_EVENTS]
            if count + len(part) > PASSAGE_EVENTS:
                yield passage
                passage, count = [], 0
            passage.append(Sentence(parse, part))
            count += len(part)
    yield passage


def _passage_links(classifier: StatementClassifier, passage: list[Sentence], graph: Container[Edge]) -> Iterator[Found]:
    numbers = np.array([number for number, sentence in enumerate(passage) for _ in sentence.events])
    scores, pairs = classifier.score(passage), np.transpose(np.triu_indices(len(numbers), 1))
    log_odds = np.full((len(numbers), len(numbers), len(RELATIONS)), -np.inf)
    log_odds[*scores.pairs.T] = scores.link_log_odds
    log_odds[abs(numbers[:, None] - numbers) > 1, 1:3] = -np.inf  # order and causes were labelled only nearby
    log_odds[..., 0] = _with_neighbours(log_odds[..., 0], numbers)
    _add_graph(log_odds, [root(parse.lemmas[token]) for parse, tokens in passage for token in tokens], graph)
    across = numbers[pairs[:, 0]] != numbers[pairs[:, 1]]
    for column, relation in enumerate(RELATIONS):
        chances = expit(log_odds[..., column])
        both = np.column_stack([np.zeros(len(pairs)), chances[*pairs.T], chances.T[*pairs.T]])
        if relation == "same":
            both = np.column_stack([both[:, 0], both[:, 1:].mean(1), both[:, 0]])
        classes = consistent(pairs, both, np.take(_THRESHOLDS[relation], across), transitive=relation == "subevent")
        for row in np.flatnonzero(classes):
            source, target = pairs[row] if classes[row] == FORWARD else pairs[row, ::-1]
            yield Found(relation, int(source), int(target), round(float(both[row, classes[row]]), 3))


def _with_neighbours(log_odds: Floats, sentences: Indices) -> Floats:
    """Move a child's chance towards the mean of its sentence, whose events mostly share their parents elsewhere."""
    chances, together = expit(log_odds), sentences[:, None] == sentences
    mean = chances @ together / together.sum(0)
    return np.where(together, log_odds, logit(chances + _SENTENCE_SHARE * (mean - chances)))


def _add_graph(log_odds: Floats, roots: list[str], graph: Container[Edge]) -> None:
    within_reach = log_odds + _GRAPH_BONUS >= logit(np.min(list(_THRESHOLDS.values())))
    for source, target, column in np.argwhere(within_reach).tolist() if graph else ():
        if Edge(RELATIONS[column], roots[source], roots[target]) in graph:
            log_odds[source, target, column] += _GRAPH_BONUS
