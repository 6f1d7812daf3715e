"""The system `knowledge`: what the graph and the shipped scorer say of a pair, as a prior on its log-odds.

The weights are fixed, because a few gold documents are too few to fit them.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.special import logit

from subevent import progress
from subevent.files import file_fingerprint
from subevent.models.common.types import Floats
from subevent.models.embeddings.encoder import Encoder
from subevent.models.relations.example import Example
from subevent.models.scorer.confidence import confidence_both_ways
from subevent.models.scorer.weights import WEIGHTS
from subevent.phrase import Phrase

_VERSION = 1
"""Increase this when a code change alters the prior."""
_WEIGHT = 0.4
_EDGES = {"subevent": ("subevent",), "temporal": ("before", "causes"), "causal": ("causes", "subevent")}
"""The edges that speak for each relation. A cause precedes its effect, and an event often brings about its parts."""
_LEAST_CONFIDENCE = 0.001


def stamp() -> object:
    """Return what the prior depends on, beside the encoder."""
    return _VERSION, file_fingerprint(WEIGHTS)


def terms(
    relation: str, encoder: Encoder, examples: Sequence[Example], phrases: Sequence[Sequence[Phrase]]
) -> list[Floats]:
    """Return for each example an array of its pairs by the two directions by the terms of the prior.

    The terms are the log counts of the edges between the two triggers, and of all edges from the source's trigger.
    Where subevent edges count, so do the embedding score and the shipped scorer's log-odds.
    """
    edges = sum(map(encoder.trigger_edges, _EDGES[relation]), Counter[tuple[str, str]]())
    if not edges:
        progress.log.warning(
            "The encoder has no %s edges, so `knowledge` knows nothing of %s relations; export it from a graph that "
            "has some.",
            " or ".join(_EDGES[relation]),
            relation,
        )
    leaving = Counter[str]()
    for (source, _), count in edges.items():
        leaving[source] += count
    found = []
    for example, events in zip(progress.track(examples, "Scoring pairs"), phrases, strict=True):
        sources, targets, triggers = example.pairs, example.pairs[:, ::-1], [event.trigger for event in events]
        between = np.array([[edges[source, target] for target in triggers] for source in triggers])
        columns = [np.log1p(between[sources, targets]), np.log1p([leaving[each] for each in triggers])[sources]]
        if "subevent" in _EDGES[relation]:
            columns.append(encoder.score(events, events)[sources, targets])
        found.append(np.stack(columns, axis=2))
    if "subevent" in _EDGES[relation]:
        found = [np.dstack(parts) for parts in zip(found, _scorer_log_odds(examples, phrases), strict=True)]
    return [each.astype(np.float32) for each in found]


def with_priors(examples: Sequence[Example], found: Sequence[Floats], reference: Sequence[int]) -> list[Example]:
    """Give each example the weighted sum of its terms, standardised over the examples at the `reference` positions."""
    values = np.concatenate([found[position] for position in reference], dtype=np.float64)
    mean, spread = values.mean((0, 1)), values.std((0, 1))
    scale = np.divide(_WEIGHT, spread, out=np.zeros_like(spread), where=spread > 1e-6)
    return [replace(example, prior=(own - mean) @ scale) for example, own in zip(examples, found, strict=True)]


def _scorer_log_odds(examples: Sequence[Example], phrases: Sequence[Sequence[Phrase]]) -> list[Floats]:
    """Return pairs by the two directions for each example. The scorer meets each distinct pair once."""
    ends = [np.array(list(map(str, events)))[each.pairs] for each, events in zip(examples, phrases, strict=True)]
    distinct, places = np.unique(np.vstack(ends), axis=0, return_inverse=True)
    confidence = confidence_both_ways(pl.DataFrame({"source": distinct[:, 0], "target": distinct[:, 1]}))
    log_odds = logit(confidence.clip(_LEAST_CONFIDENCE, 1 - _LEAST_CONFIDENCE))[places.ravel()]
    return np.split(log_odds, np.cumsum(list(map(len, ends)))[:-1])
