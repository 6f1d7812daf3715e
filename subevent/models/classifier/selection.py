"""Which candidates become subevent pairs, by the votes of their contexts (section 6.2)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from subevent.files import read_json
from subevent.ingest.pairs import MOST_EVIDENCE, PAIR_COLUMNS
from subevent.models.classifier.folder import CALIBRATION
from subevent.models.common.labels import BACKWARD, FORWARD
from subevent.settings.classifier import ClassifierSettings

Score = Callable[[pl.DataFrame], tuple[NDArray[np.float32], NDArray[np.int64]]]

_PRIOR = pl.col("prior").clip(0.001, 0.999)
FEATURES = {
    "bias": pl.lit(1.0),
    "prior": (_PRIOR / (1 - _PRIOR)).log(),
    "pattern": pl.col("pattern").cast(pl.Float64),
    "votes": pl.col("votes").log1p(),
}
"""The features of a pair's tally. `prior` is the pair scorer's confidence."""


@dataclass(frozen=True)
class Rule:
    """A decision on a pair's tally. No vote for a pair may count against it, or a vote could not be stopped early."""

    confidence: pl.Expr
    accepts: pl.Expr


def chosen_rule(settings: ClassifierSettings) -> Rule:
    enough = pl.col("votes") >= settings.votes
    if settings.selection == "majority":
        share = pl.col("votes") / pl.col("contexts")
        return Rule(share, enough & (share > 0.5))
    weights = read_json(CALIBRATION)
    confidence = 1 / (1 + (-pl.sum_horizontal(weights[name] * value for name, value in FEATURES.items())).exp())
    return Rule(confidence, enough & (confidence >= settings.threshold))


def can_still_pass(candidates: pl.DataFrame, rule: Rule, most_contexts: int) -> pl.DataFrame:
    """Keep the candidates that would pass with the most contexts, all in favour. The others need no search."""
    best = {name: pl.lit(most_contexts) for name in ("contexts", "votes")}
    return candidates.with_columns(**best).filter(rule.accepts).drop(*best)


def vote(candidates: pl.DataFrame, contexts: pl.DataFrame, score: Score, rule: Rule) -> pl.DataFrame:
    """The accepted candidates with their full tally, `confidence`, and the `evidence` and `spans` in favour.

    Contexts are scored in rounds of doubling size, and a pair is dropped as soon as it cannot win.
    """
    waiting = contexts.with_columns(turn=pl.int_range(pl.len()).over(PAIR_COLUMNS))
    tally = candidates.drop("evidence", strict=False).join(
        waiting.group_by(PAIR_COLUMNS).len("contexts"), on=PAIR_COLUMNS
    )
    tally = tally.with_columns(votes=pl.col("contexts").cast(pl.Int64))
    cast, reach = [], 1
    while True:  # a context counts as wholly in favour until it is scored
        tally = tally.filter(rule.accepts)
        waiting = waiting.join(tally, on=PAIR_COLUMNS, how="semi", maintain_order="left")
        cast.append(_votes(waiting.filter(pl.col("turn") < reach), score))
        if waiting.is_empty():
            break
        losses = cast[-1].group_by(PAIR_COLUMNS).agg(against=(~pl.col("vote")).sum())
        tally = tally.join(losses, on=PAIR_COLUMNS, how="left").with_columns(
            votes=pl.col("votes") - pl.col("against").fill_null(0)
        )
        tally, waiting, reach = tally.drop("against"), waiting.filter(pl.col("turn") >= reach), 2 * reach
    in_favour = pl.concat(cast).filter("vote").sort(-pl.col("probability"), "sentence").group_by(PAIR_COLUMNS)
    evidence = in_favour.agg(
        pl.col("sentence").head(MOST_EVIDENCE).alias("evidence"), pl.col("spans").head(MOST_EVIDENCE)
    )
    return tally.with_columns(confidence=rule.confidence).join(evidence, on=PAIR_COLUMNS, how="left").sort(PAIR_COLUMNS)


def one_way(accepted: pl.DataFrame) -> pl.DataFrame:
    """Keep the more confident of two pairs that are each other's reverse, and neither if they are level."""
    rivals = accepted.select(source="target", target="source", rival="confidence")
    joined = accepted.join(rivals, on=PAIR_COLUMNS, how="left", maintain_order="left")
    return joined.filter(pl.col("confidence") > pl.col("rival").fill_null(-1)).drop("rival")


def _votes(contexts: pl.DataFrame, score: Score) -> pl.DataFrame:
    """A context is in favour if its label makes the pair's source the parent."""
    probabilities, labels = score(contexts)
    wanted = np.where(contexts["forward"].to_numpy(), FORWARD, BACKWARD)
    chances = probabilities[np.arange(len(wanted)), wanted].astype(np.float64)
    return contexts.select(*PAIR_COLUMNS, "sentence", "spans").with_columns(
        probability=pl.Series(chances), vote=pl.Series(labels == wanted)
    )
