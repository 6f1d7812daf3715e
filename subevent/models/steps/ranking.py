"""Choosing an event's rows among its judged candidates: the best first, and none that repeats a better one."""

from collections import defaultdict

import numpy as np
import polars as pl

from subevent.models.steps.candidates import STEP
from subevent.models.steps.likeness import are_opposed, likeness, term_vectors
from subevent.phrase import NAME_PATTERN
from subevent.vectors import WordVectors

LEAST_CONFIDENCE = 0.4
MOST_STEPS = 40

MERIT = (
    pl.col("confidence")
    * pl.col("essential") ** 0.75
    * pl.col("share") ** 0.5
    * pl.col("lift").clip(1, 6) ** 0.35
    * (pl.col("stated") + 1) ** 0.13
)
_MOST_TO_COMPARE = 70
_MOST_OF_A_HEAD = 0.6
"""A kind that has this share of its head's documents is shown in its place."""
_LEAST_COSINE_OF_A_REPEAT, _LEAST_PROBABILITY_OF_A_REPEAT = 0.25, 0.5

_IS_OFTEN_STATED = pl.col("stated") >= 0.08 * pl.col("documents")
_BORNE_OUT = (
    # A sentence states it, or chance does not explain its count, or nearly all documents tell of the event.
    (pl.col("stated") > 0) | (pl.col("surprise") >= 2) | (pl.col("reach") > 0.5),
    # It is no rarer here than elsewhere, unless the text often states it.
    (pl.col("lift") >= 0.85) | _IS_OFTEN_STATED,
    # Among many documents, one is an anecdote.
    (pl.col("documents") > 1) | (pl.col("share") > 0.05),
    # A verb of many senses, such as "take", needs more, or its count would be mostly of other senses.
    ~pl.col("is_vague") | (pl.col("confidence") >= 0.6) & (_IS_OFTEN_STATED | (pl.col("lift") >= 2.7)),
    # What did not happen is a step only if the text often says so.
    ~pl.col("term").str.starts_with("not ") | (pl.col("stated") >= 0.15 * pl.col("documents")),
    # A step of which the networks are unsure needs more too.
    (pl.col("confidence") >= 0.55) | (pl.col("documents") >= 10) & (_IS_OFTEN_STATED | (pl.col("lift") >= 1)),
)
"""What the text must show of a step, however plausible it is."""


def best_steps(candidates: pl.DataFrame, vectors: WordVectors) -> pl.DataFrame:
    """Return the credible steps of each event, with their `rank`."""
    steps = candidates.filter(pl.col("confidence") >= LEAST_CONFIDENCE, *_BORNE_OUT).sort("event", -MERIT, "concept")
    plainer = _with_heads(steps).filter(pl.col("documents") >= _MOST_OF_A_HEAD * pl.col("documents_head"))
    steps = steps.join(plainer.select("event", concept="head"), on=STEP, how="anti", maintain_order="left")
    rank = pl.int_range(1, pl.len() + 1).over("event")
    steps = steps.filter(rank <= _MOST_TO_COMPARE)
    return steps.filter(~_repeats(steps, vectors)).with_columns(rank=rank).filter(pl.col("rank") <= MOST_STEPS)


def _with_heads(steps: pl.DataFrame) -> pl.DataFrame:
    """Join each step to the step of the same event that gathers it, as `[surge]` gathers `[storm surge]`."""
    return steps.join(steps, left_on=["event", "head"], right_on=STEP, suffix="_head")


def _repeats(steps: pl.DataFrame, vectors: WordVectors) -> pl.Series:
    """Return whether each step says the same as a better one of its event that stands."""
    terms, numbers = np.unique(steps["term"].to_numpy(), return_inverse=True)
    matrix, close = term_vectors(terms.tolist(), vectors), [np.empty((0, 2), np.int64)]
    for own in steps.with_row_index().partition_by("event"):
        rows = own["index"].to_numpy()
        cosines = np.tril(matrix[numbers[rows]] @ matrix[numbers[rows]].T, -1)
        close.append(rows[np.argwhere(cosines >= _LEAST_COSINE_OF_A_REPEAT)])
    pairs = np.vstack(close)
    distinct, places = np.unique(np.sort(numbers[pairs]), axis=0, return_inverse=True)
    _, probabilities = likeness(terms[distinct[:, 0]].tolist(), terms[distinct[:, 1]].tolist(), vectors)
    better: dict[int, list[int]] = defaultdict(list)
    for row, other in pairs[probabilities.round(3)[places.ravel()] >= _LEAST_PROBABILITY_OF_A_REPEAT].tolist():
        if not are_opposed(terms[numbers[row]], terms[numbers[other]]):
            better[row].append(other)
    for row, head in (
        _with_heads(steps.with_row_index())
        .filter(pl.col("index") > pl.col("index_head"), ~pl.col("term").str.contains(NAME_PATTERN))
        .select("index", "index_head")
        .rows()
    ):
        better[row].append(head)  # `[lose]` counts the documents of `[lose] seat` too
    repeats: list[bool] = []
    for row in range(len(steps)):
        repeats.append(any(not repeats[other] for other in better[row]))
    return pl.Series(repeats, dtype=pl.Boolean)
