"""The scorer's second step: what the corpus and the semantic check say of a candidate."""

import polars as pl

from subevent.ingest.mining import CUES
from subevent.ingest.pairs import COUNTS
from subevent.ingest.refinements import root
from subevent.ingest.subevent_patterns import LIKE
from subevent.phrase import TRIGGER_PATTERN

GRAPH = ("agreement", "definition_fit")
COUNTED = ("hits", "patterns", "during", "in", "while", "when", "trigger_hits", "reverse_hits", "parent_during")
SIGNALS = (*GRAPH, *COUNTED, *CUES)

# Counts saturate, so that a large corpus does not make every pair look certain.
_MOST_HITS = 12
_DURING_PRIOR, _PRIOR_HITS = 0.2, 5


def signals(candidates: pl.DataFrame) -> pl.DataFrame:
    """A column for each of `SIGNALS`. It is null where a pair has no counts, sentences or place in the graph."""
    missing = [name for name in (*GRAPH, *COUNTS, *CUES) if name not in candidates.columns]
    table = candidates.with_columns(pl.lit(None, pl.Float64).alias(name) for name in missing)
    table = table.with_columns(
        hits=pl.sum_horizontal(COUNTS), parent=_roots(table["source"]), child=_roots(table["target"])
    )
    # The scorer was fitted to fewer patterns, so each newer one counts as the one that it is most like.
    table = table.with_columns(
        pl.sum_horizontal({known, *(name for name, like in LIKE.items() if like == known)}).alias(known)
        for known in set(LIKE.values())
    )
    table = table.with_columns(pl.lit(0).alias(name) for name, like in LIKE.items() if name != like)
    # An event's noun and verb forms, with any arguments, pool their hits.
    pooled = table.group_by("parent", "child").agg(pooled=pl.sum("hits"))
    reverse = pooled.select(parent="child", child="parent", reverse="pooled")
    table = table.join(pooled, on=["parent", "child"], maintain_order="left")
    table = table.join(reverse, on=["parent", "child"], how="left", maintain_order="left")
    hits = pl.col("hits")
    counted = {
        "hits": _saturating(hits - 1),
        "patterns": (pl.sum_horizontal(pl.col(COUNTS) > 0) > 1).cast(pl.Float64),
        **{name: pl.col(name) / hits for name in ("during", "in", "while", "when")},
        "trigger_hits": _saturating(pl.col("pooled") - hits),
        "reverse_hits": pl.col("reverse").fill_null(0) / (pl.col("reverse").fill_null(0) + pl.col("pooled")),
        # Only events have things happen during them, so this tells how surely the corpus uses the parent as one.
        "parent_during": (pl.sum("during").over("parent") + _DURING_PRIOR * _PRIOR_HITS)
        / (hits.sum().over("parent") + _PRIOR_HITS),
    }
    return table.select(*GRAPH, *(pl.when(hits > 0).then(counted[name]).alias(name) for name in COUNTED), *CUES)


def _saturating(count: pl.Expr) -> pl.Expr:
    return count.clip(0, _MOST_HITS).log1p()


def _roots(phrases: pl.Series) -> pl.Series:
    triggers = phrases.str.extract(TRIGGER_PATTERN)
    return triggers.replace_strict({word: root(word) for word in triggers.unique()}, return_dtype=pl.String)
