"""The order of an event's steps, from the statements made within that event and each step's usual phase."""

import numpy as np
import polars as pl
from scipy.cluster.hierarchy import fclusterdata

from subevent.models.steps.candidates import STEP
from subevent.models.steps.index import Index

PHASE_WIDTH = 1.3
"""The steps of one position lie within so many phases. The closest are put together first."""

MIDDLE_PHASE = 5.0
_GAP = 2.5
"""How many phases apart two steps are taken to be if all statements put one first."""
_WEIGHT_OF_STATEMENTS = 0.1
_CLEAR_MAJORITY = 2.5
"""In standard deviations of a fair coin."""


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
        own.with_columns(position=_positions(_times(own, links.get(event, statements.clear()))))
        for event, own in steps.group_by("event", maintain_order=True)
    ]
    return pl.concat(parts) if parts else steps.with_columns(position=pl.lit(None, pl.Int64))


def _positions(times: pl.Series) -> pl.Series:
    known = times.drop_nulls().unique().sort()
    groups = (
        fclusterdata(known.to_numpy()[:, None], PHASE_WIDTH, "distance", method="complete") if len(known) > 1 else known
    )
    return times.replace_strict(known, pl.Series(groups).rle_id() + 1, default=None).cast(pl.Int64)


def _times(steps: pl.DataFrame, statements: pl.DataFrame) -> pl.Series:
    """Find by least squares the times that best fit both the steps' usual phases and the stated gaps between them."""
    numbers = {concept: number for number, concept in enumerate(steps["concept"])}
    counts = np.zeros((len(steps), len(steps)))
    for _, first, second, documents in statements.rows():
        counts[numbers[first], numbers[second]] = documents
    both, lead = counts + counts.T, counts - counts.T
    phases, has_phase = steps["phase"].fill_null(MIDDLE_PHASE).to_numpy(), steps["phase"].is_not_null().to_numpy()
    # A step with a phase is moved only by a clear majority about another such, if the two are not yet apart that way.
    is_news = (abs(lead) >= _CLEAR_MAJORITY * np.sqrt(both)) & (
        np.sign(lead) * (phases - phases[:, None]) < PHASE_WIDTH
    )
    weights = _WEIGHT_OF_STATEMENTS * np.sqrt(abs(lead)) * (is_news & has_phase | ~has_phase[:, None])
    gaps = _GAP * lead / (both + 1)
    pull = np.where(has_phase, 1.0, 0.01)
    laplacian = np.diag(weights.sum(axis=1) + pull) - weights
    times = np.linalg.solve(laplacian, pull * phases - (weights * gaps).sum(axis=1))
    return pl.Series(np.where(has_phase | weights.any(axis=1), times.round(6), np.nan)).fill_nan(None)
