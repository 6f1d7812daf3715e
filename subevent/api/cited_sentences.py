"""Sentences from the project folder, in the form that `evidence` has when it is read from the graph."""

from typing import Any

import polars as pl

from subevent.ingest.corpus import Corpus


def cited_sentences(corpus: Corpus, documents: pl.LazyFrame, ids: pl.Series) -> dict[int, dict[str, Any]]:
    """Return each `sentence` that one of `documents` has, with those `documents`, by its id."""
    places = documents.select("id", "title", "date", "sentences").explode("sentences")
    places = places.filter(pl.col("sentences").is_in(ids.implode())).unique().sort("id")
    cited = places.group_by("sentences").agg(documents=pl.struct("id", "title", "date")).collect()
    table = corpus.texts(ids).join(cited, left_on="id", right_on="sentences").select("id", "text", "documents")
    return {id: {"sentence": text, "documents": found} for id, text, found in table.rows()}


def with_spans(sentence: dict[str, Any], spans: list[int]) -> dict[str, Any]:
    """Add the offsets of a statement's two triggers."""
    return sentence | {"parent_span": spans[:2], "child_span": spans[2:]}
