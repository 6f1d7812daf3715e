"""The order of an event's steps, from the statements made within that event and each step's usual phase."""

import numpy as np
import polars as pl

from subevent.models.steps.candidates import STEP
from subevent.models.steps.index import Index

PHASE_WIDTH = 0.7
"""Steps whose phases are rounded to the same multiple of this have no order between them."""

MIDDLE_PHASE = 3.0
_GAP = 1.5
"""How many phases apart two steps are taken to be if all statements put one first."""
_WEIGHT_OF_STATEMENTS = 0.3


def ordering_statements(index: Index, steps: pl.DataFrame) -> pl.DataFrame:
    """Return, for each `event`, how many of its `documents` say that step `first` precedes or causes `second`."""
    told = index.topics.join(steps, on="event", how="semi")
    links = index.statements.filter(pl.col("relation") != "subevent").select("document", "first", "second").unique()
    links = told.join(links, on="document")
    for end in ("first", "second"):
        links = links.join(steps, left_on=["event", end], right_on=STEP, how="semi")
    return links.group_by("event", "first", "second").len("documents").sort("event", "first", "second")


def with_positions(steps: pl.DataFrame, statements: pl.DataFrame) -> pl.DataFrame:
    """Add each step's `position` within its event. It is null for a step with neither a phase nor a statement."""
    links = statements.partition_by("event", as_dict=True)
    parts = [
        _timed(own, links.get(event, statements.clear())) for event, own in steps.group_by("event", maintain_order=True)
    ]
    timed = pl.concat(parts) if parts else steps.with_columns(time=pl.lit(None, pl.Float64))
    tier = ((pl.col("time") - MIDDLE_PHASE) / PHASE_WIDTH).round()
    return timed.with_columns(position=tier.rank("dense").over("event").cast(pl.Int64)).drop("time")


def _timed(steps: pl.DataFrame, statements: pl.DataFrame) -> pl.DataFrame:
    """Find by least squares the times that best fit both the steps' usual phases and the stated gaps between them."""
    numbers = {concept: number for number, concept in enumerate(steps["concept"])}
    counts = np.zeros((len(steps), len(steps)))
    for _, first, second, documents in statements.rows():
        counts[numbers[first], numbers[second]] = documents
    both = counts + counts.T
    weights, gaps = _WEIGHT_OF_STATEMENTS * np.log1p(both), _GAP * (counts - counts.T) / (both + 1)
    has_phase = steps["phase"].is_not_null().to_numpy()
    pull = np.where(has_phase, 1.0, 0.01)
    laplacian = np.diag(weights.sum(axis=1) + pull) - weights
    times = np.linalg.solve(
        laplacian, pull * steps["phase"].fill_null(MIDDLE_PHASE).to_numpy() - (weights * gaps).sum(axis=1)
    )
    return steps.with_columns(
        time=pl.Series(np.where(has_phase | both.any(axis=1), times.round(6), np.nan)).fill_nan(None)
    )
