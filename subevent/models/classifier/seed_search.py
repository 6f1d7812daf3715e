"""What the corpus holds for some seeds: their contexts (section 4.2.2) and the candidates that they lead to (6.1)."""

from dataclasses import dataclass

import polars as pl

from subevent.ingest import candidate_pairs
from subevent.ingest.contexts import ContextIndex, SentenceEvents
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.settings.classifier import ClassifierSettings


@dataclass(frozen=True)
class SeedSearch:
    seeds: pl.DataFrame
    reading: SentenceEvents
    """The events of every sentence that was read in search of the seeds."""
    contexts: pl.DataFrame
    candidates: pl.DataFrame
    """Each with its `kind` (pattern, neighbour or triggers) and the `evidence` that it came from."""


def search_seeds(
    index: ContextIndex, seeds: pl.DataFrame, mined: pl.DataFrame, settings: ClassifierSettings
) -> SeedSearch:
    """`mined` has every pair that a containment pattern states."""
    seeds = (
        seeds.select(PAIR_COLUMNS)
        .join(mined.select(*PAIR_COLUMNS, "evidence"), on=PAIR_COLUMNS, how="left")
        .sort(PAIR_COLUMNS)
    )
    reading = index.search(seeds, settings.contexts)
    contexts = reading.contexts(seeds, settings.contexts)
    kinds = {
        "pattern": candidate_pairs.by_patterns(mined, settings.pattern_hits),
        "neighbour": candidate_pairs.by_neighbours(index, reading, contexts),
    }
    if settings.same_triggers:
        kinds["triggers"] = candidate_pairs.by_triggers(reading, seeds)
    found = pl.concat(pairs.with_columns(kind=pl.lit(kind)) for kind, pairs in kinds.items())
    return SeedSearch(
        seeds, reading, contexts, without(found.unique(PAIR_COLUMNS, keep="first"), seeds).sort(PAIR_COLUMNS)
    )


def without(table: pl.DataFrame, *others: pl.DataFrame) -> pl.DataFrame:
    """The rows whose pair is in none of the other tables, either way round."""
    pairs = pl.concat(other.select(PAIR_COLUMNS) for other in others)
    both = pl.concat([pairs, pairs.select(source="target", target="source")])
    return table.join(both, on=PAIR_COLUMNS, how="anti", maintain_order="left")
