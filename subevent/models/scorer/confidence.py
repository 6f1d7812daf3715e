"""Each candidate's `confidence`, and its `doubt`: the reason to give if it is rejected."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from subevent import vectors
from subevent.files import file_fingerprint
from subevent.ingest import patterns
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.models.scorer.scorer import WEIGHTS, shipped_scorer


def by_agreement(candidates: pl.DataFrame) -> pl.DataFrame:
    """The paper's verdict (section 4.2): a pair is spurious if its events fall into different clusters."""
    return candidates.with_columns(confidence="agreement", doubt=pl.lit("the events fall into different communities"))


def scorer_stamp() -> object:
    """Return a value that changes with the shipped scorer's weights, its word vectors and the form of phrases."""
    return patterns.VERSION, file_fingerprint(WEIGHTS), vectors.cache_name(vectors.DEFAULT)


def prior(pairs: pl.DataFrame) -> NDArray[np.float64]:
    """Return for each row the confidence that its `target` is part of its `source`, from the two phrases alone.

    The shipped scorer reads the word vectors that it was trained on, whichever the project uses.
    """
    return shipped_scorer().prior(pairs["source"].to_list(), pairs["target"].to_list(), vectors.load())


def confidence_both_ways(pairs: pl.DataFrame) -> NDArray[np.float64]:
    """Return for each row the confidence that its `source` is the parent, and that its `target` is."""
    turned = pl.concat([pairs.select(PAIR_COLUMNS), pairs.select(source="target", target="source")])
    return prior(turned).reshape(2, -1).T
