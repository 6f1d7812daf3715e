"""Estimating the graph's precision from a labelled sample that was drawn by source (section 7.2)."""

import math
from collections.abc import Sequence
from typing import Any

import polars as pl

REJECTED = "rejected"

_Z = 1.96


def wilson(share: float, size: float) -> tuple[float, float]:
    """The 95% score interval of a share that was observed in `size` trials."""
    centre = share + _Z**2 / (2 * size)
    margin = _Z * math.sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2))
    return max(0.0, (centre - margin) / (1 + _Z**2 / size)), min(1.0, (centre + margin) / (1 + _Z**2 / size))


def estimate(key: pl.DataFrame, labellers: Sequence[pl.DataFrame]) -> list[dict[str, Any]]:
    """A row for each source, and one for all accepted pairs if there are several sources of them. In percent.

    `key` has each sampled pair's `id`, `origin` and that source's `population`. Each labeller's table has `id` and
    `right`. A pair on which labellers differ counts by the share that called it right.
    """
    votes = pl.concat([table.with_columns(labeller=number) for number, table in enumerate(labellers)])
    pairs = votes.group_by("id").agg(pl.col("right").mean())
    couples = votes.join(votes, on="id", suffix="_2").filter(pl.col("labeller") < pl.col("labeller_2"))
    pairs = key.join(pairs, on="id").with_columns(weight=pl.col("population") / pl.len().over("origin"))
    groups = {origin: pairs.filter(origin=origin) for origin in pairs["origin"].unique().sort()}
    if len(groups.keys() - {REJECTED}) > 1:
        groups["all accepted"] = pairs.filter(pl.col("origin") != REJECTED)
    return [
        {"source": name, **_precision(table), **_agreement(couples.join(table, on="id", how="semi"))}
        for name, table in groups.items()
    ]


def _precision(pairs: pl.DataFrame) -> dict[str, Any]:
    weights, right = pairs["weight"].to_numpy(), pairs["right"].to_numpy()
    share = float(weights @ right / weights.sum())
    low, high = wilson(share, weights.sum() ** 2 / (weights @ weights))  # Kish's effective sample size
    percents = {
        name: round(100 * float(value), 1) for name, value in (("precision", share), ("low", low), ("high", high))
    }
    return {"pairs": round(float(weights.sum())), "labelled": len(pairs), **percents}


def _agreement(couples: pl.DataFrame) -> dict[str, Any]:
    """Cohen's kappa, pooled over every two labellers of a pair."""
    if couples.is_empty():
        return {"agreement": None, "kappa": None}
    first, last = couples["right"].to_numpy(), couples["right_2"].to_numpy()
    observed = float((first == last).mean())
    chance = float(first.mean() * last.mean() + (1 - first.mean()) * (1 - last.mean()))
    kappa = round((observed - chance) / (1 - chance), 3) if chance < 1 else None
    return {"agreement": round(100 * observed, 1), "kappa": kappa}
