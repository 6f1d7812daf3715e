"""Candidate seed pairs (section 4.1): pattern hits and imports as one table, and the paper's rule for them."""

import polars as pl

from subevent.ingest.pairs import COUNTS, PAIR_COLUMNS
from subevent.ingest.paper_patterns import CONTAINMENT


def merged(mined: pl.DataFrame, imported: pl.DataFrame) -> pl.DataFrame:
    """One sorted row for each pair, with its counts added up. What only a sentence can tell is null for an import."""
    counts = (pl.col("counts").list.get(i, null_on_oob=True).alias(name) for i, name in enumerate(CONTAINMENT))
    imported = imported.select(*PAIR_COLUMNS, *counts, support=pl.coalesce("support", pl.col("counts").list.sum()))
    origin = pl.when("has_pattern").then(pl.lit("pattern")).otherwise(pl.lit("classifier"))
    mined = mined.drop("relation").with_columns(origin=origin, imported=False)
    both = pl.concat([mined, imported.with_columns(origin=pl.lit("import"), imported=True)], how="diagonal_relaxed")
    added = ["support", *COUNTS]
    return (
        both.filter(pl.col("source") != pl.col("target"))
        .group_by(PAIR_COLUMNS)
        .agg(pl.col(added).sum(), pl.col("imported").any(), pl.exclude(*PAIR_COLUMNS, *added, "imported").first())
        .sort(PAIR_COLUMNS)
    )


def seed_pairs(candidates: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, int]]:
    """The pairs that pass the paper's thresholds, and how many each removed. Imports without counts need none."""
    has_argument = pl.any_horizontal(
        pl.col(end).str.strip_prefix("not ").str.contains(r" \[|\] ") for end in PAIR_COLUMNS
    )
    hits = pl.sum_horizontal(CONTAINMENT)
    two_patterns = (pl.sum_horizontal(pl.col(CONTAINMENT) > 0) >= 2) & (hits >= 3)
    one_strong = pl.max_horizontal(name for name in CONTAINMENT if name != "in") >= 4
    with_argument = candidates.filter(has_argument)
    kept = with_argument.filter(two_patterns | one_strong | (pl.sum_horizontal(COUNTS) == 0))
    return kept, {
        "neither event has an argument": len(candidates) - len(with_argument),
        'fewer than three hits of two patterns, or four of one other than "in"': len(with_argument) - len(kept),
    }


def pattern_counts() -> pl.Expr:
    """The `patterns` property, such as ["during: 3", "in: 1"]."""
    named = (pl.when(pl.col(name) > 0).then(pl.format(f"{name}: {{}}", name)) for name in COUNTS)
    return pl.concat_list(named).list.drop_nulls().alias("patterns")
