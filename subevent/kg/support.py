"""From statements to edges: how strongly a pair's statements support it, and which of them are its evidence."""

import polars as pl

from subevent.ingest.factuality import STATED
from subevent.ingest.pairs import MOST_EVIDENCE, PAIR_COLUMNS
from subevent.schema import BELIEVED, EVIDENCE

KEYS = ["relation", *PAIR_COLUMNS]

_EXPECTED_PENALTY = 1.5
"""What a statement loses, in log-odds, if it tells only of what will or may happen."""
_SHARE_WEIGHT = 0.5
_BIAS, _NO_PATTERN_PENALTY, _MOST_GAIN = 0.7, 2.5, 1.5
_LOWEST_PRIOR = -4
_TRUST_RANGE = (0.4, 0.65)
"""The mean prior of a corpus's clearly stated pairs, from which the prior counts at all, and in full."""
_RELATION_PENALTY = 1.0
"""What a temporal or causal pair loses if no pattern states it."""
_UNSTATED = "no sentence clearly states it"


def supports_its_pair() -> pl.Expr:
    """Select the statements that the classifier believes, or all of a pair's if it believes or judged none."""
    believed = (pl.col("confidence") >= BELIEVED).fill_null(False)
    return believed | ~believed.any().over(KEYS)


def tally(statements: pl.LazyFrame) -> pl.DataFrame:
    """Return each pair's `support`, its `evidence` with `spans`, and the `strength` of its statements in log-odds.

    The best statement sets the strength. It grows with the number of others that are believed, and shrinks with the
    share that are not. Copies of a sentence count once.
    """
    expected = pl.col("status") != STATED
    believed, doubted = (pl.col("confidence") >= BELIEVED).sum().clip(1), (pl.col("confidence") < BELIEVED).sum()
    best = (_log_odds(pl.col("confidence")) - _EXPECTED_PENALTY * expected).max()
    number = believed.log() + _SHARE_WEIGHT * (believed / (believed + doubted)).log()
    return (
        statements.with_columns(supports=supports_its_pair())
        .sort(~pl.col("supports"), expected, -pl.col("confidence"), "sentence", "spans")
        .unique([*KEYS, "sentence"], keep="first", maintain_order=True)
        .unique([*KEYS, "wording"], keep="first", maintain_order=True)
        .group_by(KEYS)
        .agg(
            support=pl.col("supports").sum().cast(pl.Int64),
            strength=best + number,
            has_pattern=pl.col("pattern").is_not_null().any(),
            evidence=pl.col("sentence").filter("supports").head(MOST_EVIDENCE),
            spans=pl.col("spans").filter("supports").head(MOST_EVIDENCE),
        )
        .sort(KEYS)
        .collect()
    )


def with_statements(mined: pl.DataFrame, tallied: pl.DataFrame) -> pl.DataFrame:
    """Replace the support and evidence of the patterns' pairs by their tally's, and add the pairs with no pattern."""
    return tallied.join(mined.drop("support", *EVIDENCE), on=KEYS, how="left", maintain_order="left")


def prior_trust(candidates: pl.DataFrame) -> float:
    """Return the weight of the scorer's `confidence` in a corpus, from 0 to 1.

    The scorer learnt from news. Where it doubts most of what the text clearly states, it does not know the domain.
    The weight moves in quarters, so that a refresh seldom changes every edge.
    """
    priors, (low, high) = candidates.filter(pl.col("strength") >= 1)["confidence"], _TRUST_RANGE
    mean = (float(priors.sum()) + low + high) / (len(priors) + 2)
    return round(4 * min(max((mean - low) / (high - low), 0), 1)) / 4


def with_confidence(candidates: pl.DataFrame) -> pl.DataFrame:
    """Keep the scorer's `confidence` as `prior`, and weigh it with the `strength` of each candidate's statements.

    An imported candidate never falls below its prior, since the text that it came from is elsewhere.
    """
    prior, strength, trust = pl.col("confidence"), pl.col("strength"), prior_trust(candidates)
    by_phrases = _log_odds(prior).clip(_LOWEST_PRIOR) - _NO_PATTERN_PENALTY * ~pl.col("has_pattern")
    combined = _probability(strength + (_BIAS + trust * by_phrases).clip(None, _MOST_GAIN))
    return candidates.with_columns(
        prior=prior,
        confidence=pl.max_horizontal(combined, pl.when("imported").then(prior)),
        doubt=pl.when((prior >= BELIEVED) | (trust == 0))
        .then(pl.when(strength.is_null()).then("doubt").otherwise(pl.lit(_UNSTATED)))
        .when(strength < 0)
        .then(pl.format(f"{_UNSTATED}, and {{}}", "doubt"))
        .otherwise("doubt"),
    )


def relation_confidence() -> pl.Expr:
    """Return the confidence of a temporal or causal pair, of which the scorer knows nothing."""
    return _probability(pl.col("strength") - _RELATION_PENALTY * ~pl.col("has_pattern"))


def _log_odds(probability: pl.Expr) -> pl.Expr:
    bounded = probability.clip(0.001, 0.999)
    return (bounded / (1 - bounded)).log()


def _probability(log_odds: pl.Expr) -> pl.Expr:
    return (1 / (1 + (-log_odds).exp())).round(3)
