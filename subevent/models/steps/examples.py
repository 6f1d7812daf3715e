"""The sentences that show a step, and the choice among them."""

import polars as pl

from subevent.ingest.corpus import Corpus
from subevent.models.steps.candidates import STEP, stated_parts, told_mentions
from subevent.models.steps.index import Index
from subevent.phrase import TRIGGER_PATTERN

_BEST_LENGTH = 130
_ROUNDS = 3
_IS_BROKEN = r" [,.]|^[^A-Z0-9]"
_READS_BADLY = r"""["“”]|[^.]$|^(He|She|It|They|This|These|But|However)\b"""


def showing_sentences(mentions: pl.DataFrame, parts: pl.DataFrame) -> pl.DataFrame:
    """Return each `document` and `sentence` that counts for a step, with a `merit`.

    A statement is best, and then a sentence that has the event too. A title has no sentence.
    """
    stated = parts.select(*STEP, "document", "sentence", merit=1.6 + pl.col("confidence").fill_null(0.5))
    return pl.concat([stated, mentions.select(*STEP, "document", "sentence", merit=1.4 * pl.col("beside"))])


def with_fitting_merit(
    sentences: pl.DataFrame, steps: pl.DataFrame, mentions: pl.DataFrame, index: Index
) -> pl.DataFrame:
    """Raise the merit of a sentence from a typical document of its event, or with the word that names its step.

    A document is typical if much of what it mentions is among the event's `steps`, which keeps other senses out.
    """
    shown = mentions.join(
        steps.select(*STEP, "step", weight=pl.col("essential") * pl.col("lift").clip(1).log()), on=STEP
    )
    typical = shown.unique([*STEP, "document"]).group_by("event", "document").agg(pl.sum("weight"))
    density = (pl.col("weight") / pl.col("breadth").sqrt()).round(6)
    typical = typical.join(index.documents, on="document").select(
        "event", "document", typical=(density.rank() / pl.len()).over("event")
    )
    same_word = shown.join(index.terms.select("number", "term"), on="number").filter(
        pl.col("term").str.extract(TRIGGER_PATTERN) == pl.col("step").str.extract(TRIGGER_PATTERN)
    )
    same_word = same_word.select(*STEP, "sentence", same_word=0.5).unique()
    table = sentences.join(typical, on=["event", "document"], how="left").join(
        same_word, on=[*STEP, "sentence"], how="left"
    )
    return table.select(
        *STEP, "document", "sentence", merit=pl.sum_horizontal("merit", 2 * pl.col("typical"), "same_word")
    )


def best_first(index: Index, corpus: Corpus, sentences: pl.DataFrame, about: str | None = None) -> pl.DataFrame:
    """Add each sentence's `text` and its document's `id`. Sort by merit, and by how well the text reads in a table."""
    text = pl.col("text")
    merit = (
        pl.col("merit") - (text.str.len_chars() / _BEST_LENGTH).log().abs() / 2 - text.str.contains(_READS_BADLY) / 3
    )
    merit -= text.str.contains(_IS_BROKEN)
    if about:
        merit += 3 * text.str.contains(about) + text.str.contains(r"\d") / 4
    texts = corpus.texts(sentences["sentence"]).rename({"id": "sentence"})
    table = sentences.join(texts, on="sentence", how="left").join(
        index.documents.select("document", "id"), on="document"
    )
    return table.sort(-merit, "sentence", "id", nulls_last=True)


def varied(best: pl.DataFrame) -> pl.DataFrame:
    """Move a sentence back for a step if it is already the first example of another step of the event."""
    for _ in range(_ROUNDS):
        is_first = pl.int_range(pl.len()).over(STEP) == 0
        best = best.with_columns(is_first=is_first)
        is_taken = pl.col("is_first") & (pl.col("is_first").cum_sum().over("event", "sentence") > 1)
        best = best.sort(is_taken, maintain_order=True)
    return best.drop("is_first")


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
