"""Which concepts each document mentions and tells of, and what its sentences state of them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from subevent.ingest.event_terms import terms_of
from subevent.ingest.selection import tells_of
from subevent.models.steps.concepts import concept_name, group_terms, term_of
from subevent.phrase import NAME_PATTERN, Phrase
from subevent.tables import read_table, write_table
from subevent.vectors import WordVectors, unit

TITLE = -1
"""The place of a document's title among its sentences."""

_STOCK_DOCUMENTS, _STOCK_SHARE = 50, 0.05
_DOCUMENTS_TO_COMPARE = 5
_RARE_KIND = 0.1
_LEAST_LIKENESS_OF_A_KIND = 0.2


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
    """`document`, the `place` and id of the `sentence`, the `concept` and its term's `number`. A mention of a kind is
    one of its head too, with no term."""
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
    """Index documents (`id`, `sentences`) by the terms that their sentences and titles mention (`id`, `term`).

    `statements` are the believed ones: `sentence`, `relation`, `source`, `target` and `confidence`.
    """
    documents = _without_stock_sentences(documents.sort("id").with_row_index("document"))
    places = documents.select("document", sentence="sentences", place=pl.int_ranges("length", dtype=pl.Int32))
    places = places.explode("sentence", "place").drop_nulls()
    ends = pl.concat([statements.select("sentence", phrase=end) for end in ("source", "target")]).unique()
    known = dict.fromkeys(mentions["term"].unique())
    wordings = pl.DataFrame({"phrase": ends["phrase"].unique()})
    wordings = wordings.with_columns(
        term=pl.Series([term_of(each, known) for each in wordings["phrase"]], dtype=pl.String)
    )
    ends = ends.join(wordings, on="phrase")
    found = pl.concat([mentions.rename({"id": "sentence"}), ends.drop("phrase")]).unique().join(places, on="sentence")
    titles = title_mentions.join(documents.select("id", "document"), on="id").select("document", "term", place=TITLE)
    found = pl.concat([found, titles], how="diagonal_relaxed")

    terms, concepts = _concepts(found["term"], ends, verb_shares, vectors)
    terms = terms.sort("term").with_row_index("number")
    found = found.join(terms.select("term", "number", "concept"), on="term").drop("term").unique()
    concepts = _without_unlike_kinds(concepts, found, len(documents))
    gathering = pl.concat([concepts.select("concept", counted="concept"), concepts.select("concept", counted="head")])
    gathering = gathering.drop_nulls()
    own_term = pl.when(pl.col("concept") == pl.col("counted")).then("number")
    found = (
        found.join(gathering, on="concept")
        .group_by("document", "place", "sentence", "counted")
        .agg(number=own_term.min())
    )
    found = found.rename({"counted": "concept"})

    counted = wordings.join(terms, on="term").join(gathering, on="concept").select("phrase", "counted")
    links = statements.join(places.drop("place").unique(), on="sentence")
    for end, name in (("source", "first"), ("target", "second")):
        links = links.join(counted.rename({"phrase": end, "counted": name}), on=end)
    columns = ["document", "sentence", "relation", "first", "second", "target", "confidence"]
    links = links.filter(pl.col("first") != pl.col("second")).select(columns).sort(columns)

    parts = links.filter(relation="subevent")
    present = found.group_by("document", "concept").agg(mentions=pl.len(), first_place=pl.min("place"))
    as_parent = parts.select("document", concept="first", is_parent=1).unique()
    weighed = present.join(as_parent, on=["document", "concept"], how="left").join(
        documents.select("document", "length"), on="document"
    )
    is_topic = tells_of(pl.col("mentions") + pl.col("is_parent").fill_null(0), pl.col("first_place"), pl.col("length"))
    totals = {"mentioned": present, "parent": as_parent, "child": parts.select("document", concept="second").unique()}
    for name, table in totals.items():
        concepts = concepts.join(table.group_by("concept").len(name), on="concept", how="left")
    breadths = present.group_by("document").len("breadth")
    return Index(
        documents.select("document", "id", "length")
        .join(breadths, on="document", how="left")
        .fill_null(0)
        .sort("document"),
        concepts.with_columns(pl.col(list(totals)).fill_null(0)).sort("concept"),
        terms,
        found.sort("document", "place", "concept"),
        weighed.filter(is_topic).select("document", event="concept").sort("event", "document"),
        links,
    )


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
    meanings = group_terms(uses, verbs, vectors)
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


def _without_unlike_kinds(concepts: pl.DataFrame, mentions: pl.DataFrame, size: int) -> pl.DataFrame:
    """Part a rare name from its head if their documents tell of other things: "clinical trial" and "trial"."""
    present = mentions.select("document", "concept").unique()
    cells = (np.ones(len(present), np.float32), (present["concept"].to_numpy(), present["document"].to_numpy()))
    matrix = csr_array(cells, shape=(len(concepts), size))
    totals = matrix.sum(axis=1)
    is_name = pl.col("term").str.contains(NAME_PATTERN)
    named = concepts.filter(is_name).drop_nulls("head").select("concept", "head").rows()
    named = [(kind, head) for kind, head in named if _DOCUMENTS_TO_COMPARE <= totals[kind] <= _RARE_KIND * totals[head]]
    common = matrix[np.sort(np.argsort(-totals, kind="stable")[:2000])]
    usual, unlike = common.sum(axis=1) + 1, []
    for start in range(0, len(named), 500):
        batch = np.array(named[start : start + 500])
        together = [(matrix[batch[:, end]] @ common.T).toarray() for end in (0, 1)]
        expected = [counts.sum(axis=1, keepdims=True) * usual / usual.sum() for counts in together]
        kinds, heads = (unit(np.sqrt(seen) - np.sqrt(even)) for seen, even in zip(together, expected, strict=True))
        unlike += batch[(kinds * heads).sum(axis=1) < _LEAST_LIKENESS_OF_A_KIND, 0].tolist()
    return concepts.with_columns(head=pl.when(~pl.col("concept").is_in(unlike)).then("head"))
