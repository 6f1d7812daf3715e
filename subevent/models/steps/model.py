"""The shipped model of steps: a few small networks over a candidate's counts and its word vectors.

They give the probability that the candidate is a step of the event, that it is one of the main ten or so, and the phase
in which such a step usually falls, from 1 (the lead-up) to 9 (the aftermath).
"""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import expit

from subevent.models.common.types import Floats
from subevent.models.steps.likeness import likeness
from subevent.models.steps.networks import Networks
from subevent.models.steps.order import MIDDLE_PHASE
from subevent.phrase import NAME_PATTERN, PARTICLES, Phrase
from subevent.vectors import WordVectors, unit

WEIGHTS = Path(__file__).with_name("weights.safetensors")

PHASE_SCALE = 2.0
"""The networks count phases from the middle one, in this unit."""

_WEIGHT_OF_STATEMENTS, _FEW_STATEMENTS = 0.35, 5
"""A step that many documents state gains log-odds, so that the text can overrule networks that lack its domain."""

PairPrior = Callable[[pl.DataFrame], NDArray[np.float64]]
"""It gives the confidence that `target` is part of `source`, from the two phrases alone."""


def _log_ratio(part: str, whole: str) -> pl.Expr:
    return ((pl.col(part) + 0.5) / (pl.col(whole) + 2)).log()


SIGNS = {
    "documents": pl.col("documents").clip(upper_bound=50).log(),
    "share": pl.col("share").log(),
    "lift": pl.col("lift").log(),
    "spread": pl.col("spread").log(),
    **{name: _log_ratio(name, "documents") for name in ("beside", "stated", "containing", "following", "preceding")},
    "ever stated": pl.col("stated").clip(upper_bound=20).log1p(),
    "stated share": _log_ratio("stated", "event_documents"),
    "stated here": _log_ratio("stated", "child"),
    "mentioned here": _log_ratio("documents", "mentioned"),
    "reach": pl.col("reach").sqrt(),
    "child": _log_ratio("child", "mentioned"),
    "parent": _log_ratio("parent", "mentioned"),
    "depth": pl.col("depth"),
    "verb": pl.col("verb"),
    "vague": pl.col("is_vague"),
    "negated": pl.col("term").str.starts_with("not "),
    "named": pl.col("term").str.contains(NAME_PATTERN),
    "with object": ~pl.col("term").str.ends_with("]"),
    "prior": (pl.col("prior").clip(0.01, 0.99) / (1 - pl.col("prior").clip(0.01, 0.99))).log(),
    "cosine": pl.col("cosine"),
    "near synonym": (pl.col("cosine") - 0.5).clip(0),
    "repeats the event": pl.col("repeats"),
    "event documents": pl.col("event_documents").clip(upper_bound=200).log(),
    "typical": pl.col("typical"),
    "event is focused": pl.col("focus"),
    "shares a word": pl.col("shares_a_word"),
}


def judge(candidates: pl.DataFrame, prior: PairPrior, vectors: WordVectors) -> pl.DataFrame:
    """Add each candidate's `confidence`, how likely it is to be `essential`, and its usual `phase`.

    The phase is null for a word that has no vector, and where the networks doubt that it is a step at all.
    """
    matrix = features(candidates, prior, vectors)
    odds, essential, phase = Networks.load(WEIGHTS).predict(matrix).astype(np.float64).T
    stated = _WEIGHT_OF_STATEMENTS * np.log1p(candidates["stated"].to_numpy() / _FEW_STATEMENTS)
    is_known = pl.Series(np.abs(matrix[:, len(SIGNS) : len(SIGNS) + vectors.size]).sum(axis=1) > 0)
    return candidates.with_columns(
        confidence=pl.Series(expit(odds + stated)).round(3),
        essential=pl.Series(expit(essential + stated)).round(3),
        phase=pl.when(is_known & pl.Series(odds > 0)).then(pl.Series(MIDDLE_PHASE + PHASE_SCALE * phase).round(3)),
    )


def features(candidates: pl.DataFrame, prior: PairPrior, vectors: WordVectors) -> Floats:
    """Return a row for each candidate: its `SIGNS`, its vector, its event's vector, and their product."""
    steps, events = (list(map(_words, candidates[name])) for name in ("term", "event_term"))
    step_vectors, event_vectors = (unit(vectors.mean_units(each)) for each in (steps, events))
    shared = [not set(step).isdisjoint(event) for step, event in zip(steps, events, strict=True)]
    # A step is typical if it is like the other concepts that mark out its event.
    _, groups = np.unique(candidates["event"].to_numpy(), return_inverse=True)
    weights = candidates.select(pl.col("share") * pl.col("lift").log().clip(0) + 1e-6).to_numpy().astype(np.float32)
    weighted, centres = weights * step_vectors, np.zeros((len(set(groups)), vectors.size), np.float32)
    np.add.at(centres, groups, weighted)
    table = candidates.with_columns(
        prior=prior(candidates.select(source="event_term", target="name")),
        cosine=pl.Series((step_vectors * event_vectors).sum(axis=1)),
        typical=pl.Series((unit(centres[groups] - weighted) * step_vectors).sum(axis=1)),
        focus=pl.Series((unit(centres)[groups] * event_vectors).sum(axis=1)),
        repeats=pl.Series(likeness(candidates["term"].to_list(), candidates["event_term"].to_list(), vectors)[1]),
        shares_a_word=pl.Series(shared, dtype=pl.Boolean),
    )
    signs = table.select(**SIGNS).cast(pl.Float32).to_numpy()
    return np.hstack([signs, step_vectors, event_vectors, step_vectors * event_vectors], dtype=np.float32)


@lru_cache(maxsize=1 << 16)
def _words(term: str) -> tuple[str, ...]:
    return tuple(word for word in Phrase.split(term).words if word not in PARTICLES | {"of", "not"})
