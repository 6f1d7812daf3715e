"""Training instances from the seeds alone: positives (section 4.2.2) and negatives (section 5.1)."""

import math
from collections.abc import Callable

import numpy as np
import polars as pl

from subevent.ingest.contexts import ContextIndex, SentenceEvents
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.models.classifier.seed_search import SeedSearch, without
from subevent.models.common.labels import BACKWARD, FORWARD, OTHER
from subevent.models.common.types import Floats
from subevent.settings.classifier import ClassifierSettings

Prior = Callable[[pl.DataFrame], Floats]
"""Gives the pair scorer's confidence in each row's pair, both ways round."""

_COLUMNS = [*PAIR_COLUMNS, "sentence", "wording", "spans", "stated"]
_PLACE = ["sentence", "wording"]
_HELD_OUT = 0.1
_MOST_HELD_OUT = 20_000
_SPARE = 1.2  # so that enough negatives are left when the plausible ones are dropped
_UNSTATED_SHARE = 0.6  # of the positives, if the budget has no room for all


def instances(
    index: ContextIndex,
    found: SeedSearch,
    related: pl.DataFrame,
    doubted: pl.DataFrame | None,
    settings: ClassifierSettings,
    seed: int,
    prior: Prior,
) -> pl.DataFrame:
    """Return sentences, by id, with their `label`, `kind` (positive, unrelated, related or doubted) and `held_out`.

    `related` has the temporal and causal pairs, and `doubted` the pattern hits that are surely no subevents. Without
    it, as before the semantic check, the scorer has no say in the negatives.
    """
    random = np.random.default_rng(seed)
    positives = _positives(found.contexts, settings, random)
    count = len(positives)
    related = without(related.filter(pl.col("support") >= settings.relation_hits), found.seeds, found.candidates)
    ceiling = 1.0 if doubted is None else settings.plausible
    spare, wanted = _SPARE if ceiling < 1 else 1, round(settings.negatives * count)
    negatives = {
        "related": _implausible(_contexts_of(index, related, count, settings.contexts, random), ceiling, prior),
        "unrelated": _implausible(_unrelated(index, found, round(spare * wanted), random), ceiling, prior).head(wanted),
    }
    if doubted is not None:
        wanted = round(settings.doubted * count)
        negatives["doubted"] = _contexts_of(index, without(doubted, found.seeds), wanted, 1, random)
    label = pl.when("forward").then(FORWARD).otherwise(BACKWARD)
    parts = [positives.select(*_COLUMNS, label=label, kind=pl.lit("positive"))]
    parts += [table.select(*_COLUMNS, label=OTHER, kind=pl.lit(kind)) for kind, table in negatives.items()]
    table = pl.concat(parts).unique("wording", keep="first", maintain_order=True)
    return with_held_out(table, random)


def with_held_out(table: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    """Hold out whole pairs, whichever way round they are written."""
    pair = pl.concat_str(pl.min_horizontal(PAIR_COLUMNS), pl.max_horizontal(PAIR_COLUMNS), separator="\t")
    pairs = table.select(pair.unique().sort())
    held = _drawn(pairs, min(math.ceil(_HELD_OUT * len(pairs)), _MOST_HELD_OUT), random).to_series()
    return table.with_columns(held_out=pair.is_in(held.implode()))


def _drawn(table: pl.DataFrame, count: int, random: np.random.Generator) -> pl.DataFrame:
    return table[random.permutation(len(table))[:count]]


def _positives(contexts: pl.DataFrame, settings: ClassifierSettings, random: np.random.Generator) -> pl.DataFrame:
    """Draw as many positives as the budget allows. Those without a pattern are rarer and teach more, so go first."""
    if not settings.budget:
        return contexts
    room = math.ceil(settings.budget / (1 - _HELD_OUT) / (2 + settings.negatives + settings.doubted))
    stated, unstated = contexts.filter("stated"), contexts.filter(~pl.col("stated"))
    unstated = _drawn(unstated, max(round(_UNSTATED_SHARE * room), room - len(stated)), random)
    return pl.concat([unstated, _drawn(stated, room - len(unstated), random)])


def _contexts_of(
    index: ContextIndex, pairs: pl.DataFrame, count: int, most: int, random: np.random.Generator
) -> pl.DataFrame:
    """About `count` contexts, with no more pairs searched for than that takes."""
    pairs = _drawn(pairs.sort(*PAIR_COLUMNS, "evidence"), count, random)
    reading = index.search(pairs, most) if most > 1 else index.read(pairs["evidence"].list.first())
    return _drawn(reading.contexts(pairs, most), count, random)


def _unrelated(index: ContextIndex, found: SeedSearch, count: int, random: np.random.Generator) -> pl.DataFrame:
    """Pairs that are neither seeds nor candidates, from as many different sentences as there are.

    Sentences that were read in search of the seeds come first: they are on the positives' topics, and need no parse.
    """

    def unrelated(reading: SentenceEvents, *columns: str) -> pl.DataFrame:
        return reading.gather(lambda part: without(part.pairs, found.seeds, found.candidates).select(columns))

    places = unrelated(found.reading, *_PLACE)  # the other columns follow for the few that are drawn
    if places["sentence"].n_unique() < count:
        places = pl.concat([places, unrelated(index.read(_drawn(index.ids(), count, random)["id"]), *_PLACE)])
    places = _drawn(places.unique("wording", keep="first", maintain_order=True), len(places), random)
    places = places.sort(pl.int_range(pl.len()).over("sentence"), maintain_order=True).head(count)
    pairs = unrelated(index.read(places["sentence"]), *_COLUMNS).unique(_PLACE, keep="first", maintain_order=True)
    return places.join(pairs, on=_PLACE, maintain_order="left")


def _implausible(negatives: pl.DataFrame, ceiling: float, prior: Prior) -> pl.DataFrame:
    """Keep the negatives that the scorer doubts too. In a small corpus, many subevent pairs are no seeds."""
    if ceiling == 1:
        return negatives
    return negatives.filter(pl.Series(prior(negatives).max(1) <= ceiling))
