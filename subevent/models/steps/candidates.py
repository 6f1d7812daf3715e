"""The concepts that may be steps of an event, each with its true count and the signs by which it is judged."""

from collections.abc import Sequence

import polars as pl

from subevent.models.steps.index import Index

STEP = ["event", "concept"]
MOST_BY_DOCUMENTS, MOST_BY_STATEMENTS = 70, 40


def event_documents(index: Index, events: Sequence[int]) -> pl.DataFrame:
    """Return each `event` with each `document` that tells of it or states a part of it."""
    told = index.topics.filter(pl.col("event").is_in(events))
    return pl.concat([told, stated_parts(index, events).select("document", "event")]).unique()


def stated_parts(index: Index, events: Sequence[int]) -> pl.DataFrame:
    """Return the statements that a `concept` is part of an `event`."""
    parts = index.statements.filter(pl.col("first").is_in(events), relation="subevent")
    return parts.rename({"first": "event", "second": "concept"})


def told_mentions(index: Index, events: Sequence[int]) -> pl.DataFrame:
    """Return the mentions in the documents that tell of each `event`. `beside` says that the sentence has it too."""
    mentions = index.topics.filter(pl.col("event").is_in(events)).join(index.mentions, on="document")
    beside = (pl.col("concept") == pl.col("event")).any().over("event", "document", "place")
    return mentions.with_columns(beside=beside).filter(pl.col("concept") != pl.col("event"))


def step_documents(index: Index, events: Sequence[int], mentions: pl.DataFrame | None = None) -> pl.DataFrame:
    """Return the documents behind every count: those that tell of the `event` and mention the `concept`, and those
    that state that the one is part of the other. `mentions` is `told_mentions`, if the caller has it."""
    mentions = told_mentions(index, events) if mentions is None else mentions
    return pl.concat([table.select(*STEP, "document") for table in (mentions, stated_parts(index, events))]).unique()


def candidate_steps(
    index: Index, events: Sequence[int], mentions: pl.DataFrame, only: pl.DataFrame | None = None
) -> pl.DataFrame:
    """Return the likeliest steps of each event, or `only` some, with `documents`, `share` and other counts."""
    told = event_documents(index, events).join(index.documents, on="document")
    sizes = told.group_by("event").agg(event_documents=pl.len(), breadth=pl.sum("breadth"))
    narrated = mentions.filter(pl.col("place") >= 0).group_by(*STEP, "document").agg(pl.min("place"), pl.any("beside"))
    narrated = narrated.join(index.documents, on="document").with_columns(
        depth=(pl.col("place") + 0.5) / pl.col("length")
    )
    table = (
        step_documents(index, events, mentions)
        .group_by(STEP)
        .len("documents")
        .join(sizes, on="event")
        .join(narrated.group_by(STEP).agg(pl.sum("beside"), pl.mean("depth").round(6)), on=STEP, how="left")
        .join(index.concepts, on="concept")
        .join(
            index.concepts.select(event="concept", event_name="name", event_term="term", event_head="head"), on="event"
        )
    )
    for name, statements in _statements_by_kind(index, events).items():
        table = table.join(
            statements.group_by(STEP).agg(pl.col("document").n_unique().alias(name)), on=STEP, how="left"
        )
        table = table.with_columns(pl.col(name).fill_null(0))
    expected = pl.col("mentioned") * pl.col("breadth") / max(index.documents["breadth"].sum(), 1)
    table = table.with_columns(
        pl.col("beside").fill_null(0),
        pl.col("depth").fill_null(0.5),
        share=pl.col("documents") / pl.col("event_documents"),
        lift=(pl.col("documents") + 0.5) / (expected + 0.5),
        reach=pl.col("event_documents") / len(index.documents),
        spread=pl.col("mentioned") / len(index.documents),
    ).sort(STEP)
    if only is not None:
        return table.join(only, on=STEP, maintain_order="left")
    is_kind = pl.col("head").eq_missing(pl.col("event")) | pl.col("event_head").eq_missing(pl.col("concept"))
    table = table.filter(~is_kind, (pl.col("documents") > 1) | (pl.col("stated") > 0) | (pl.col("event_documents") < 3))
    table = table.filter(~pl.col("term").str.starts_with("not ") | (pl.col("stated") > 0))
    distinctive = pl.col("share") * pl.col("lift").log()
    is_near_the_top = (distinctive.rank("ordinal", descending=True).over("event") <= MOST_BY_DOCUMENTS) | (
        (pl.col("stated").rank("ordinal", descending=True).over("event") <= MOST_BY_STATEMENTS) & (pl.col("stated") > 0)
    )
    return table.filter(is_near_the_top)


def _statements_by_kind(index: Index, events: Sequence[int]) -> dict[str, pl.DataFrame]:
    """Return the statements that relate a concept to an event, by what they say of the concept."""
    onward = index.statements.filter(pl.col("first").is_in(events)).rename({"first": "event", "second": "concept"})
    backward = index.statements.filter(pl.col("second").is_in(events)).rename({"second": "event", "first": "concept"})
    return {
        "stated": onward.filter(relation="subevent"),
        "containing": backward.filter(relation="subevent"),
        "following": onward.filter(pl.col("relation") != "subevent"),
        "preceding": backward.filter(pl.col("relation") != "subevent"),
    }
