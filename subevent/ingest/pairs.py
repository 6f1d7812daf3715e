"""Pattern hits gathered into pairs, with their counts and their best sentences."""

import polars as pl

from subevent.ingest.mining import CUES
from subevent.ingest.paper_patterns import CONTAINMENT
from subevent.ingest.subevent_patterns import LIKE

COUNTS = (*CONTAINMENT, *LIKE)
PAIR_COLUMNS = ["source", "target"]
MOST_EVIDENCE = 20


def gather(hits: pl.LazyFrame) -> pl.DataFrame:
    """A row for each relation and pair, sorted.

    `support` counts distinct wordings, as does the column of each containment pattern. Each cue is a share of
    them. `evidence` lists sentence ids, the plainest first, and `spans` has each one's four trigger offsets.
    """
    keys = ["relation", *PAIR_COLUMNS]
    return (
        hits.sort(pl.col("pattern") != "during", ~pl.col("direct"), "length", "sentence", "pattern", "spans")
        .unique([*keys, "sentence"], keep="first", maintain_order=True)
        .unique([*keys, "wording"], keep="first", maintain_order=True)
        .group_by(keys)
        .agg(
            pl.len().cast(pl.Int64).alias("support"),
            *((pl.col("pattern") == name).sum().cast(pl.Int64).alias(name) for name in COUNTS),
            *(pl.col(cue).mean() for cue in CUES),
            pl.col("sentence").head(MOST_EVIDENCE).alias("evidence"),
            pl.col("spans").head(MOST_EVIDENCE),
        )
        .sort(keys)
        .collect()
    )


def mentions(hits: pl.LazyFrame) -> pl.DataFrame:
    """For each `phrase`, the number of distinct sentences that have a statement about it."""
    places = pl.concat([hits.select(phrase=end, sentence="sentence") for end in PAIR_COLUMNS])
    return places.group_by("phrase").agg(mentions=pl.col("sentence").n_unique().cast(pl.Int64)).sort("phrase").collect()
