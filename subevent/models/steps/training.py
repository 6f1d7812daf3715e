"""What the two shipped models of steps learn from: labelled candidates, and labelled pairs of terms."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from subevent.models.common.types import Floats
from subevent.models.steps import likeness
from subevent.models.steps.candidates import candidate_steps, told_mentions
from subevent.models.steps.fitting import Recipe
from subevent.models.steps.index import Index
from subevent.models.steps.model import PHASE_SCALE, PairPrior, features
from subevent.models.steps.order import MIDDLE_PHASE
from subevent.vectors import WordVectors

SHARES_OF_A_CORPUS = (1.0, 0.05)
"""Each label is also seen with the counts of a part of its corpus, so that the model suits small ones too."""

STEPS = Recipe(vector_columns=900, numeric=(False, False, True), networks=2, hidden=224, epochs=28, dropout=0.3)
LIKENESS = Recipe(vector_columns=900, numeric=(False, False), networks=2, hidden=160, epochs=22, dropout=0.2)
_ONE_IN = 4
"""Of the pairs of steps that never repeat each other, one in so many is kept."""


def labelled_candidates(index: Index, labels: pl.DataFrame, seed: int = 0) -> Iterator[pl.DataFrame]:
    """Yield the candidates that labels name by `event` and `step`, with `labelled_phase` and `labelled_essential`."""
    concepts = dict(index.terms.select("term", "concept").rows())
    event, step = (
        pl.col(name).replace_strict(concepts, default=None, return_dtype=pl.UInt32) for name in ("event", "step")
    )
    labels = labels.group_by(event=event, concept=step).agg(
        labelled_phase=pl.col("phase").filter(pl.col("phase") > 0).mean(), labelled_essential=pl.max("essential")
    )
    events = labels["event"].drop_nulls().unique().to_list()
    for share in SHARES_OF_A_CORPUS:
        part = index.restricted(index.documents["id"].sample(fraction=share, seed=seed))
        yield candidate_steps(part, events, told_mentions(part, events), only=labels)


def step_examples(candidates: pl.DataFrame, prior: PairPrior, vectors: WordVectors) -> tuple[Floats, Floats]:
    """Return the candidates' features, and whether each is a step, whether it is essential, and its phase."""
    phase = (pl.col("labelled_phase") - MIDDLE_PHASE) / PHASE_SCALE
    labels = candidates.select(phase.is_not_null().alias("is_step"), "labelled_essential", phase)
    return features(candidates, prior, vectors), _numbers(labels)


def labelled_pairs(wordings: pl.DataFrame, steps: pl.DataFrame) -> pl.DataFrame:
    """Return pairs of terms, with whether they are the `same` or how often one `repeats` the other in an event."""
    rows = steps.filter(pl.col("row") > 0).select("corpus", "event", "row", first="step")
    pairs = rows.join(rows.rename({"first": "second"}), on=["corpus", "event"]).filter(
        pl.col("first") < pl.col("second")
    )
    pairs = pairs.group_by("first", "second").agg(repeats=(pl.col("row") == pl.col("row_right")).mean())
    pairs = pairs.sort("first", "second").filter((pl.col("repeats") > 0) | (pl.int_range(pl.len()) % _ONE_IN == 0))
    return pl.concat([wordings, pairs], how="diagonal")


def likeness_examples(pairs: pl.DataFrame, vectors: WordVectors) -> tuple[Floats, Floats]:
    """Return the features and the labels of `labelled_pairs`."""
    matrix = likeness.features(pairs["first"].to_list(), pairs["second"].to_list(), vectors)
    return matrix, _numbers(pairs.select("same", "repeats"))


def _numbers(labels: pl.DataFrame) -> Floats:
    return np.array(labels.cast(pl.Float32).to_numpy(), order="C")
