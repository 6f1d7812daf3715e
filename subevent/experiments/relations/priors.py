"""The systems that have a prior: the graph's, the shipped classifier's, or both.

A prior labels the unlabelled documents, on which the network is first trained, and is then added to the log-odds of
the trained network. The weights are fixed, because a few gold documents are too few to fit them.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import brentq

from subevent.experiments.classifier.shipped import parsed_sentences
from subevent.models.common.hierarchy import LINK_NAMES
from subevent.models.common.labels import OTHER, labelled
from subevent.models.common.types import Floats
from subevent.models.relations.decoding import share_thresholds
from subevent.models.relations.document import SCOPES, EventDocument
from subevent.models.relations.example import Example, by_example, scope_masks
from subevent.models.statements.classifier import load_classifier
from subevent.models.statements.inputs import RELATIONS

VERSION = 1
"""Increase this when a code change alters a prior's labels or the training on them, so that kept folds are not used."""

KNOWLEDGE, ANNOTATE, BOTH = "knowledge", "annotate", "annotate+knowledge"
PRIORS = {KNOWLEDGE: {KNOWLEDGE: 0.6}, ANNOTATE: {ANNOTATE: 1.5}, BOTH: {ANNOTATE: 1.5, KNOWLEDGE: 0.6}}
"""The priors that each system adds up, each with its standard deviation in log-odds beside one gold document."""
LABELLING = {KNOWLEDGE: 1.5, ANNOTATE: 2.5}
"""The standard deviation of a prior where it labels documents. `BOTH` has the networks of `ANNOTATE`."""

_FADING = 0.25
"""A prior is divided by this power of the number of gold documents."""
_LEAST_LOG_ODDS = -8.0
"""For a pair that the classifier does not score."""
_LARGEST_SHIFT = 50.0


def annotate_terms(document: EventDocument, relation: str, parser: str) -> Floats:
    """Return the shipped classifier's log-odds, as an array of sources by targets by one term."""
    scores = load_classifier().score(parsed_sentences(document, parser))
    log_odds = np.full((len(document.mentions), len(document.mentions), 1), _LEAST_LOG_ODDS, dtype=np.float32)
    log_odds[*scores.pairs.T, 0] = scores.link_log_odds[:, RELATIONS.index(LINK_NAMES[relation])]
    return log_odds


def weighted_prior(
    terms: Sequence[Floats], deviation: float, reference: Sequence[int], gold_documents: int
) -> list[Floats]:
    """Return for each document its pairs by the two directions: the sum of its `terms`, each standardised.

    The documents at the `reference` positions set the scales. More gold documents leave a prior less weight.
    """
    values = np.concatenate([terms[position] for position in reference], dtype=np.float64)
    mean, spread = values.mean((0, 1)), values.std((0, 1))
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-6)
    scale *= deviation / max(gold_documents, 1) ** _FADING / max((values @ scale).std(), 1e-6)
    return [(own - mean) @ scale for own in terms]


def with_prior(probabilities: Floats, prior: Floats) -> Floats:
    """Add a prior to the log-odds of each pair's two directions."""
    odds = probabilities * np.exp(np.column_stack([np.zeros(len(prior)), prior]))
    return (odds / odds.sum(1, keepdims=True)).astype(np.float32)


def labelled_by_prior(examples: Sequence[Example], prior: Floats, share: float) -> list[Example]:
    """Return the examples with a prior's labels in place of their own. They relate `share` of each scope's pairs."""
    probabilities = np.empty((len(prior), 3), dtype=np.float32)
    for scope in scope_masks(examples):
        if scope.any():
            probabilities[scope] = _probabilities(prior[scope], share)
    thresholds = np.array(share_thresholds(examples, probabilities, [share] * len(SCOPES)))
    return [
        replace(
            example,
            document=replace(example.document, links=()),
            labels=labelled(own, thresholds[example.cross.astype(int)]),
            soft_labels=own,
        )
        for example, own in zip(examples, by_example(probabilities, examples), strict=True)
    ]


def _probabilities(prior: Floats, share: float) -> Floats:
    """Return the classes' probabilities, with the prior shifted so that the mean chance of a relation is `share`."""

    def shifted(shift: float) -> Floats:
        return with_prior(np.ones(3, dtype=np.float32), prior + shift)

    return shifted(
        brentq(lambda shift: 1 - shifted(shift)[:, OTHER].mean() - share, -_LARGEST_SHIFT, _LARGEST_SHIFT, xtol=1e-3)
    )
