"""Which concepts each document mentions and tells of, and what its sentences state of them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Self

import polars as pl

from subevent.ingest.event_terms import terms_of
from subevent.ingest.selection import SENTENCES_PER_MENTION, tells_of
from subevent.models.steps.concepts import concept_name, group_terms, term_of
from subevent.models.steps.kinds import without_unlike_kinds
from subevent.phrase import Phrase
from subevent.tables import read_table, write_table
from subevent.vectors import WordVectors

TITLE = -1
"""The place of a document's title among its sentences."""

_STOCK_DOCUMENTS, _STOCK_SHARE = 50, 0.05
_MOSTLY_A_VERB = 0.75


@dataclass(frozen=True)
class Index:
    """Documents and concepts are numbered from 0, in the order of their ids and names."""

    documents: pl.DataFrame
    """`document`, its `id`, its `length` in sentences, and its `breadth` in distinct concepts."""
    concepts: pl.DataFrame
    """`concept`, its `name`, its commonest `term`, the `head` that gathers it, its share of uses as a `verb`, and the
    numbers of documents in which it is `mentioned`, a stated `child` and a stated `parent`."""
    terms: pl.DataFrame
    """Each `term`, with its `number`, its `concept` and its `uses`."""
    mentions: pl.DataFrame
    """`document`, the `place` and id of the `sentence`, the `concept`, its term's `number`, and whether it is only
    `in_name`, sorted by the first two. A mention of a kind is one of its head too, with no term."""
    topics: pl.DataFrame
    """Each `event` with each `document` that tells of it."""
    statements: pl.DataFrame
    """`document`, `sentence`, `relation`, the concepts `first` and `second`, the phrase `target`, and `confidence`."""

    def save(self, folder: Path) -> None:
        for field in fields(self):
            write_table(getattr(self, field.name), folder / f"{field.name}.parquet")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(*(read_table(folder / f"{field.name}.parquet") for field in fields(cls)))

    def restricted(self, ids: pl.Series) -> Self:
        """Return the index in which only some documents tell of anything. All still show what is usual."""
        chosen = self.documents.filter(pl.col("id").is_in(ids.implode()))["document"].implode()
        topics, statements = (
            table.filter(pl.col("document").is_in(chosen)) for table in (self.topics, self.statements)
        )
        return replace(self, topics=topics, statements=statements)


def build_index(
    documents: pl.DataFrame,
    mentions: pl.DataFrame,
    title_mentions: pl.DataFrame,
    statements: pl.DataFrame,
    verb_shares: pl.DataFrame,
    vectors: WordVectors,
) -> Index:
    """Index documents (`id`, `sentences`) by the mentions in their sentences and titles (`id`, `term`, `in_name`).

    `statements` are the believed ones: `sentence`, `relation`, `source`, `target` and `confidence`.
    """
    documents = _without_stock_sentences(documents.sort("id").with_row_index("document"))
    places = _places(documents)
    statements = statements.join(places, on="sentence", how="semi")
    ends = pl.concat([statements.select("sentence", phrase=end) for end in ("source", "target")]).unique()
    known = dict.fromkeys(mentions["term"].unique())
    wordings = pl.DataFrame({"phrase": ends["phrase"].unique()})
    wordings = wordings.with_columns(
        term=pl.Series([term_of(each, known) for each in wordings["phrase"]], dtype=pl.String)
    )
    ends = ends.join(wordings, on="phrase")
    found = _placed(mentions, title_mentions, ends, places, documents)

    terms, concepts = _concepts(found["term"], ends, verb_shares, vectors)
    terms = terms.sort("term").with_row_index("number")
    number = found["term"].cast(pl.Enum(terms["term"])).to_physical().cast(pl.UInt32)
    found = found.select("row", "in_name", number=number, concept=terms["concept"].gather(number))
    concepts = without_unlike_kinds(
        concepts, found.select("concept", document=places["document"].gather(found["row"])), len(documents)
    )
    found = _with_heads(found, concepts, places)
    gathering = pl.concat([concepts.select("concept", counted="concept"), concepts.select("concept", counted="head")])
    gathering = gathering.drop_nulls()

    counted = wordings.join(terms, on="term").join(gathering, on="concept").select("phrase", "counted")
    stating = places.join(statements, on="sentence", how="semi").select("document", "sentence").unique()
    links = statements.join(stating, on="sentence")
    for end, name in (("source", "first"), ("target", "second")):
        links = links.join(counted.rename({"phrase": end, "counted": name}), on=end)
    columns = ["document", "sentence", "relation", "first", "second", "target", "confidence"]
    links = links.filter(pl.col("first") != pl.col("second")).select(columns).sort(columns)

    parts = links.filter(relation="subevent")
    counts = found.group_by("document", "concept").agg(
        pl.all("in_name"), mentions=pl.len(), first_place=pl.min("place")
    )
    mentioned = counts.filter(in_name=False)
    totals = {"mentioned": mentioned} | {
        name: parts.select("document", concept=end).unique() for name, end in (("parent", "first"), ("child", "second"))
    }
    for name, table in totals.items():
        concepts = concepts.join(table.group_by("concept").len(name), on="concept", how="left")
    breadths = mentioned.group_by("document").len("breadth")
    return Index(
        documents.select("document", "id", "length")
        .join(breadths, on="document", how="left")
        .fill_null(0)
        .sort("document"),
        concepts.with_columns(pl.col(list(totals)).fill_null(0)).sort("concept"),
        terms,
        found,
        _topics(counts, links, documents, concepts),
        links,
    )


def _places(documents: pl.DataFrame) -> pl.DataFrame:
    """Return a `row` for the title and each `sentence` of each `document`, in the order of their `place`."""
    places = documents.select(
        "document",
        sentence=pl.concat_list(pl.lit(None, pl.UInt64), "sentences"),
        place=pl.int_ranges(TITLE, "length", dtype=pl.Int32),
    )
    return places.explode("sentence", "place").with_row_index("row")


def _placed(
    mentions: pl.DataFrame, titles: pl.DataFrame, ends: pl.DataFrame, places: pl.DataFrame, documents: pl.DataFrame
) -> pl.DataFrame:
    """Return the `row` of `places`, the `term` and `in_name` for each mention. The end of a statement is one too."""
    mentions, columns = mentions.rename({"id": "sentence"}), ["row", "term", "in_name"]
    stated = ends.select("sentence", "term", in_name=False).unique()
    stated = stated.join(mentions.join(stated, on="sentence", how="semi"), on=stated.columns, how="anti")
    in_text = pl.concat([mentions, stated]).join(places.select("row", "sentence"), on="sentence")
    in_titles = titles.join(documents.select("id", "document"), on="id").join(places.filter(place=TITLE), on="document")
    return pl.concat([in_text.select(columns), in_titles.select(columns)])


def _with_heads(found: pl.DataFrame, concepts: pl.DataFrame, places: pl.DataFrame) -> pl.DataFrame:
    """Return `Index.mentions`, in which a place has each concept once. Millions sort fastest under a single key."""
    heads = found.with_columns(concept=concepts["head"].gather(found["concept"]), number=pl.lit(None, pl.UInt32))
    key = pl.col("row").cast(pl.UInt64) * len(concepts) + pl.col("concept")
    table = pl.concat([found, heads.drop_nulls("concept")]).select("in_name", "number", key=key).sort("key")
    table = table.group_by("key", maintain_order=True).agg(pl.all("in_name"), pl.min("number"))
    concept = (pl.col("key") % len(concepts)).cast(pl.UInt32)
    placed = places.select("document", "place", "sentence")[table["key"] // len(concepts)]
    return placed.hstack(table.select(concept.alias("concept"), "in_name", "number"))


def _topics(counts: pl.DataFrame, links: pl.DataFrame, documents: pl.DataFrame, concepts: pl.DataFrame) -> pl.DataFrame:
    """Return each `event` with each `document` that tells of it, given the count of its `mentions` there.

    A statement of an event's part, whole or cause is as good as a further mention. A verb tells that something happened
    where a noun may only refer to it, so in a short document one mention of a verb is enough.
    """
    ends = {"first": pl.col("relation") == "subevent", "second": pl.col("relation") != "before"}
    stated = pl.concat(links.filter(kept).select("document", concept=end) for end, kept in ends.items()).unique()
    table = (
        counts.join(stated.with_columns(stated=1), on=["document", "concept"], how="left")
        .join(documents.select("document", "length"), on="document")
        .join(concepts.select("concept", "verb"), on="concept")
    )
    is_topic = tells_of(pl.col("mentions") + pl.col("stated").fill_null(0), pl.col("first_place"), pl.col("length"))
    is_narrated = (pl.col("verb") >= _MOSTLY_A_VERB) & (pl.col("length") <= SENTENCES_PER_MENTION) & ~pl.col("in_name")
    return table.filter(is_topic | is_narrated).select("document", event="concept").sort("event", "document")


def _without_stock_sentences(documents: pl.DataFrame) -> pl.DataFrame:
    """Drop the sentences that much of a corpus repeats, such as a disclaimer, and add each document's `length`."""
    uses = documents.select(pl.col("sentences").list.unique().explode().drop_nulls().value_counts()).unnest("sentences")
    stock = uses.filter(pl.col("count") >= max(_STOCK_DOCUMENTS, _STOCK_SHARE * len(documents)))["sentences"]
    own = pl.col("sentences").list.filter(~pl.element().is_in(stock.implode()))
    return documents.with_columns(own, length=own.list.len())


def _concepts(
    mentioned: pl.Series, ends: pl.DataFrame, verb_shares: pl.DataFrame, vectors: WordVectors
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the terms with their concepts, and the concepts with their names and heads."""
    uses: dict[str, int] = dict(mentioned.value_counts().rows())
    heads = {term: str(terms_of(Phrase.split(term))[-1]) for term in uses}
    uses = dict.fromkeys(heads.values(), 0) | uses
    verbs = dict(verb_shares.rows())
    meanings = group_terms(uses, vectors)
    members: dict[str, dict[str, int]] = defaultdict(dict)
    for term, count in uses.items():
        members[meanings[term]][term] = count
    wordings: dict[str, Counter[str]] = defaultdict(Counter)
    for term, phrase, count in ends.group_by("term", "phrase").len().rows():
        wordings[meanings[term]][phrase] = count
    names = {meaning: concept_name(wordings[meaning], own) for meaning, own in members.items()}
    numbers = {meaning: number for number, meaning in enumerate(sorted(names, key=names.__getitem__))}
    rows = []
    for meaning, own in members.items():
        term = min(own, key=lambda term: (-own[term], term))
        head = meanings[heads.get(term, term)]
        verb = verbs.get(f"[{Phrase.split(term).trigger}]", 0.5)
        rows.append((numbers[meaning], names[meaning], term, None if head == meaning else numbers[head], verb))
    columns = {"concept": pl.UInt32, "name": pl.String, "term": pl.String, "head": pl.UInt32, "verb": pl.Float64}
    terms = [(term, numbers[meanings[term]], count) for term, count in uses.items()]
    term_columns = {"term": pl.String, "concept": pl.UInt32, "uses": pl.Int64}
    return pl.DataFrame(terms, term_columns, orient="row"), pl.DataFrame(rows, columns, orient="row").sort("concept")
