"""The sentences that show a step, and the choice among them."""

import polars as pl

from subevent.ingest.corpus import Corpus
from subevent.models.steps.candidates import STEP, stated_parts, told_mentions
from subevent.models.steps.index import Index

_BEST_LENGTH = 130
_READS_BADLY = r""" [,.]|^\W|["“”]|[^.]$|^(He|She|It|They|This|These|But|However)\b"""


def showing_sentences(mentions: pl.DataFrame, parts: pl.DataFrame) -> pl.DataFrame:
    """Return each `document` and `sentence` that counts for a step, with a `merit`.

    A statement is best, and then a sentence that has the event too. A title has no sentence.
    """
    stated = parts.select(*STEP, "document", "sentence", merit=2 + pl.col("confidence").fill_null(0.5))
    return pl.concat([stated, mentions.select(*STEP, "document", "sentence", merit=pl.col("beside").cast(pl.Float64))])


def best_first(index: Index, corpus: Corpus, sentences: pl.DataFrame, about: str | None = None) -> pl.DataFrame:
    """Add each sentence's `text` and its document's `id`. Sort by merit, and by how well the text reads in a table."""
    text = pl.col("text")
    merit = (
        pl.col("merit") - (text.str.len_chars() / _BEST_LENGTH).log().abs() / 2 - text.str.contains(_READS_BADLY) / 3
    )
    if about:
        merit += 3 * text.str.contains(about) + text.str.contains(r"\d") / 4
    texts = corpus.texts(sentences["sentence"]).rename({"id": "sentence"})
    table = sentences.join(texts, on="sentence", how="left").join(
        index.documents.select("document", "id"), on="document"
    )
    return table.sort(-merit, "sentence", "id", nulls_last=True)


def counted_documents(
    index: Index, corpus: Corpus, events: list[int], steps: list[str], about: str | None
) -> pl.DataFrame:
    """Return each named `step` with each `document` behind its count, and that document's best `example` of it.

    The documents with the best examples come first. The example is null if only the title has the step.
    """
    names = index.concepts.filter(pl.col("name").is_in(steps)).select("concept", step="name")
    sentences = showing_sentences(told_mentions(index, events), stated_parts(index, events)).join(names, on="concept")
    best = best_first(index, corpus, sentences, about).unique(["step", "id"], keep="first", maintain_order=True)
    return best.select("step", document="id", example="text")
