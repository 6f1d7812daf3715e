"""The systems that add a prior to the log-odds of `base`: the graph's, the shipped classifier's, or both.

The weights are fixed, because a few gold documents are too few to fit them.
"""

from collections.abc import Sequence

import numpy as np

from subevent.experiments.classifier.shipped import parsed_sentences
from subevent.models.common.hierarchy import LINK_NAMES
from subevent.models.common.types import Floats
from subevent.models.relations.document import EventDocument
from subevent.models.statements.classifier import load_classifier
from subevent.models.statements.inputs import RELATIONS

KNOWLEDGE, ANNOTATE, BOTH = "knowledge", "annotate", "annotate+knowledge"
PRIORS = {KNOWLEDGE: {KNOWLEDGE: 1.25}, ANNOTATE: {ANNOTATE: 3.0}, BOTH: {ANNOTATE: 3.0, KNOWLEDGE: 0.75}}
"""The priors that each system adds up, each with its standard deviation in log-odds beside one gold document."""

_FADING = 0.25
"""A prior is divided by this power of the number of gold documents."""
_LEAST_LOG_ODDS = -8.0
"""For a pair that the classifier does not score."""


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
