"""The one place that decides which pairs are subevents."""

from typing import NamedTuple

import polars as pl

from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.schema import EVIDENCE

_EDGE = [*PAIR_COLUMNS, "confidence", "support", "origin", *EVIDENCE]


class Decided(NamedTuple):
    candidates: pl.DataFrame
    """Each with `accepted`, and a `reason` if it is not."""
    subevents: pl.DataFrame
    """The `HAS_SUBEVENT` edges, where `origin` is pattern, classifier, import or review."""


def decide(
    candidates: pl.DataFrame, acquired: pl.DataFrame, imported: pl.DataFrame, verdicts: pl.DataFrame, threshold: float
) -> Decided:
    """Users' verdicts win over imports, imports over scores, and the check's scores over the classifier's.

    Of two scored pairs that are each other's reverse, only the more confident stands.
    """
    passing = candidates.filter(pl.col("confidence") >= threshold).select(_EDGE)
    added = acquired.with_columns(origin=pl.lit("classifier")).select(_EDGE)
    added = added.join(passing, on=PAIR_COLUMNS, how="anti").join(_reversed(passing), on=PAIR_COLUMNS, how="anti")
    found = pl.concat([passing, added]).join(verdicts.filter(~pl.col("verdict")), on=PAIR_COLUMNS, how="anti")

    known = pl.concat([candidates.select(_EDGE), added]).unique(PAIR_COLUMNS, keep="last", maintain_order=True)
    stated = imported.group_by(PAIR_COLUMNS).agg(pl.col("confidence").max().fill_null(1.0), pl.col("support").max())
    stated = stated.join(known.select(*PAIR_COLUMNS, *EVIDENCE, hits="support"), on=PAIR_COLUMNS, how="left")
    stated = stated.with_columns(support=pl.coalesce("support", "hits", 0), origin=pl.lit("import"))
    known = pl.concat([known, stated.select(_EDGE)]).unique(PAIR_COLUMNS, keep="first", maintain_order=True)
    confirmed = verdicts.filter("verdict").join(known, on=PAIR_COLUMNS, how="left")
    confirmed = confirmed.with_columns(
        pl.col("support").fill_null(0), pl.col("origin").fill_null("review"), confidence=1.0
    )
    given = pl.concat([confirmed.select(_EDGE), stated.select(_EDGE)]).unique(
        PAIR_COLUMNS, keep="first", maintain_order=True
    )
    given = given.join(verdicts.filter(~pl.col("verdict")), on=PAIR_COLUMNS, how="anti")

    rivals = (
        _reversed(pl.concat([found, given.with_columns(confidence=2.0)]))
        .group_by(PAIR_COLUMNS)
        .agg(rival=pl.max("confidence"))
    )
    found = found.join(rivals, on=PAIR_COLUMNS, how="left").filter(pl.col("rival").fill_null(0) <= pl.col("confidence"))
    subevents = pl.concat([given, found.select(_EDGE).join(given, on=PAIR_COLUMNS, how="anti")])
    subevents = subevents.filter(pl.col("source") != pl.col("target")).sort(PAIR_COLUMNS)

    judged = candidates.join(
        subevents.select(*PAIR_COLUMNS, accepted=True), on=PAIR_COLUMNS, how="left", maintain_order="left"
    )
    judged = judged.join(verdicts, on=PAIR_COLUMNS, how="left", maintain_order="left")
    reason = (
        pl.when(pl.col("accepted"))
        .then(None)
        .when(~pl.col("verdict"))
        .then(pl.lit("rejected in review"))
        .when(pl.col("confidence") >= threshold)
        .then(pl.lit("the reverse pair is better supported"))
        .otherwise("doubt")
    )
    return Decided(judged.with_columns(pl.col("accepted").fill_null(False), reason=reason), subevents)


def _reversed(pairs: pl.DataFrame) -> pl.DataFrame:
    return pairs.select(source="target", target="source", confidence="confidence")
