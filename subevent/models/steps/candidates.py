"""The concepts that may be steps of an event, each with its true count and the signs by which it is judged."""

from collections.abc import Sequence
from typing import Literal

import polars as pl

from subevent.ingest.event_terms import is_vague
from subevent.ingest.selection import SENTENCES_PER_MENTION
from subevent.models.steps.index import Index
from subevent.phrase import Phrase

STEP = ["event", "concept"]
MOST_BY_DOCUMENTS, MOST_BY_STATEMENTS = 140, 60
_NEAR = 3
"""In sentences."""
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


def event_documents(index: Index, events: Sequence[int]) -> pl.DataFrame:
    """Return each `event` with each `document` that tells of it or states a part of it."""
    told = index.topics.filter(pl.col("event").is_in(events))
    return pl.concat([told, stated_parts(index, events).select("document", "event")]).unique()


def stated_parts(index: Index, events: Sequence[int]) -> pl.DataFrame:
    """Return the statements that a `concept` is part of an `event`."""
    parts = index.statements.filter(pl.col("first").is_in(events), relation="subevent")
    return parts.rename({"first": "event", "second": "concept"})


def told_mentions(index: Index, events: Sequence[int]) -> pl.DataFrame:
    """Return the mentions in the documents that tell of each `event`. `beside` says that the sentence has it too.

    A proper name can say what a document tells of, but it is no step. A long document tells of other things too, so
    only the sentences near a mention of the event count.
    """
    told = index.topics.filter(pl.col("event").is_in(events))
    length = index.documents["length"].gather(told["document"])
    rows = pl.int_ranges(*(index.mentions["document"].search_sorted(told["document"], side) for side in _SIDES))
    # The documents are laid end to end with room between them, so that no distance reaches from one into the next.
    start = (length.cast(pl.Int64) + 2 * _NEAR).cum_sum() - length
    told = told.select("event", start=start, is_short=length <= SENTENCES_PER_MENTION, row=rows)
    told = told.explode("row").drop_nulls()
    mentions = told.drop("row").hstack(index.mentions[told["row"]])
    is_event, place = pl.col("concept") == pl.col("event"), pl.col("start") + pl.col("place")
    places = pl.when(is_event).then(place)
    distance = pl.min_horizontal(place - places.forward_fill(), places.backward_fill() - place)
    is_near = (pl.col("distance") <= _NEAR) | pl.col("is_short")
    counted = mentions.with_columns(distance=distance).filter(is_near, ~is_event, in_name=False)
    return counted.select("event", *index.mentions.columns, beside=pl.col("distance") == 0)


def _used_terms(index: Index, mentions: pl.DataFrame) -> pl.DataFrame:
    """Return the terms that an event's documents have `used` for each concept, the commonest first."""
    used = mentions.group_by(*STEP, "number").agg(uses=pl.n_unique("document"))
    used = used.join(index.terms.select("number", "term"), on="number")
    return used.sort("uses", "term", descending=[True, False]).group_by(STEP).agg(used="term")


def step_documents(index: Index, events: Sequence[int], mentions: pl.DataFrame) -> pl.DataFrame:
    """Return the documents behind every count: those that tell of the `event` and mention the `concept`, and those
    that state that the one is part of the other. `mentions` is `told_mentions`.

    `place` is that of the first mention below the title, if there is one. `beside` says that one of those mentions
    shares a sentence with the event.
    """
    in_text = pl.col("place") >= 0
    found = mentions.select(*STEP, "document", place=pl.when(in_text).then("place"), beside=in_text & pl.col("beside"))
    stated = stated_parts(index, events).select(*STEP, "document", beside=False)
    return pl.concat([found, stated], how="diagonal").group_by(*STEP, "document").agg(pl.min("place"), pl.any("beside"))


def candidate_steps(
    index: Index, events: Sequence[int], mentions: pl.DataFrame, only: pl.DataFrame | None = None
) -> pl.DataFrame:
    """Return the likeliest steps of each event, or `only` some, with `documents`, `share` and other counts.

    The `term` is the one that the event's own documents prefer: crowds disperse where storms dissipate.
    `lift` is the count over what chance would give, and `surprise` their difference in standard deviations. `reach` and
    `spread` are the shares of all documents that tell of the event and that mention the step. `beside` counts the
    documents with both in one sentence, and `depth` is how far into a document the step comes, from 0 to 1.
    """
    counted = step_documents(index, events, mentions)
    sizes = event_documents(index, events).group_by("event").len("event_documents")
    sizes = sizes.join(counted.group_by("event").len("all_counts"), on="event")
    counted = counted.with_columns(
        depth=(counted["place"] + 0.5) / index.documents["length"].gather(counted["document"])
    )
    table = (
        counted.group_by(STEP)
        .agg(pl.sum("beside"), pl.mean("depth").round(6).fill_null(0.5), documents=pl.len())
        .join(sizes, on="event")
        .join(index.concepts, on="concept")
        .join(_used_terms(index, mentions), on=STEP, how="left")
        .with_columns(term=pl.coalesce(pl.col("used").list.first(), "term"), usual_term="term")
        .join(
            index.concepts.select(event="concept", event_name="name", event_term="term", event_head="head"), on="event"
        )
    )
    for name, statements in _statements_by_kind(index, events).items():
        table = table.join(
            statements.group_by(STEP).agg(pl.col("document").n_unique().alias(name)), on=STEP, how="left"
        )
        table = table.with_columns(pl.col(name).fill_null(0))
    expected = pl.col("mentioned").cast(pl.Float64) * pl.col("all_counts") / max(index.documents["breadth"].sum(), 1)
    table = table.with_columns(
        share=pl.col("documents") / pl.col("event_documents"),
        lift=(pl.col("documents") + 0.5) / (expected + 0.5),
        surprise=(pl.col("documents") - expected) / (expected + 0.5).sqrt(),
        reach=pl.col("event_documents") / len(index.documents),
        spread=pl.col("mentioned") / len(index.documents),
        is_vague=pl.col("term").is_in(list(filter(_is_vague, table["term"].unique()))),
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


def _is_vague(term: str) -> bool:
    """Return whether a term is a verb of many senses that stands alone, as `[take]` does."""
    phrase = Phrase.split(term)
    return len(phrase.words) == 1 and is_vague(phrase.trigger)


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
