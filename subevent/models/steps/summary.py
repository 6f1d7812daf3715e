"""An event's summary: its best steps, each with its count, its position, its wordings and sentences that show it."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from subevent import schema
from subevent.ingest.corpus import Corpus
from subevent.models.steps.candidates import STEP, candidate_steps, stated_parts, told_mentions
from subevent.models.steps.concepts import is_readable
from subevent.models.steps.examples import best_first, showing_sentences, varied, with_fitting_merit
from subevent.models.steps.index import Index
from subevent.models.steps.model import PairPrior, judge
from subevent.models.steps.order import ordering_statements, with_positions
from subevent.models.steps.ranking import best_steps
from subevent.vectors import WordVectors

MOST_WORDINGS = 5
EVENT_BATCH_SIZE = 100

_EVIDENCE = 3
_SENTENCES_TO_CHOOSE_FROM = 12
_FEW_DOCUMENTS = 10


@dataclass(frozen=True)
class Summariser:
    index: Index
    corpus: Corpus
    prior: PairPrior
    vectors: WordVectors

    def steps(self, events: Sequence[int], about: str | None = None) -> pl.DataFrame:
        """Return the steps of some events, each event's best first, as `schema.STEPS`.

        `about` is a regular expression. The examples that match it are preferred.
        """
        if not events:
            return pl.DataFrame(schema=schema.STEPS)
        batches = (events[start : start + EVENT_BATCH_SIZE] for start in range(0, len(events), EVENT_BATCH_SIZE))
        found = [self._steps_and_sentences(batch, 200 if about else _SENTENCES_TO_CHOOSE_FROM) for batch in batches]
        steps, sentences = (pl.concat(tables) for tables in zip(*found, strict=True))
        best = best_first(self.index, self.corpus, sentences, about)
        examples = varied(best.unique([*STEP, "document"], keep="first", maintain_order=True))
        examples = examples.group_by(STEP).agg(
            evidence=pl.col("sentence").head(_EVIDENCE), example=pl.first("text"), document=pl.first("id")
        )
        steps = steps.join(examples, on=STEP, maintain_order="left").rename({"event_name": "source", "name": "target"})
        return steps.select(list(schema.STEPS)).cast(pl.Schema(schema.STEPS))

    def _steps_and_sentences(self, events: Sequence[int], most: int) -> tuple[pl.DataFrame, pl.DataFrame]:
        mentions, parts = told_mentions(self.index, events), stated_parts(self.index, events)
        steps = best_steps(judge(candidate_steps(self.index, events, mentions), self.prior, self.vectors), self.vectors)
        order = ordering_statements(self.index, steps)
        later = order.join(
            self.index.concepts.select(second="concept", precedes="name"), on="second", maintain_order="left"
        )
        later = later.group_by("event", concept="first").agg("precedes", precedes_documents="documents")
        steps = with_positions(steps, order).with_columns(pl.col("share").round(3))
        for table in (later, self._wordings(steps, parts)):
            steps = steps.join(table, on=STEP, how="left", maintain_order="left")
        sentences = showing_sentences(mentions, parts).join(steps, on=STEP, how="semi").drop_nulls("sentence")
        sentences = with_fitting_merit(sentences, steps, mentions, self.index).sort(
            -pl.col("merit"), "sentence", "document"
        )
        sentences = sentences.unique([*STEP, "sentence"], keep="first", maintain_order=True)
        sentences = sentences.filter(pl.int_range(pl.len()).over(STEP) < most)
        return steps.with_columns(pl.col("precedes", "precedes_documents").fill_null([])), sentences

    def _wordings(self, steps: pl.DataFrame, parts: pl.DataFrame) -> pl.DataFrame:
        """Return each step's `wordings` within its event: the phrases of its statements, and then its terms.

        `step` is the concept's name, unless this event's documents prefer another term.
        """
        stated = (
            parts.join(steps.select(*STEP, "documents"), on=STEP)
            .group_by(*STEP, "documents", wording="target")
            .len("uses")
        )
        stated = stated.filter((pl.col("uses") > 1) | (pl.col("documents") < _FEW_DOCUMENTS))
        stated = stated.filter(pl.Series(list(map(is_readable, stated["wording"])), dtype=pl.Boolean))
        stated = stated.sort("uses", "wording", descending=[True, False])
        table = steps.join(stated.group_by(STEP).agg(phrases="wording"), on=STEP, how="left")
        stated_wordings, terms = pl.col("phrases").fill_null([]), pl.col("used").fill_null([])
        step = pl.when(pl.col("term") != pl.col("usual_term")).then("term").otherwise("name")
        wordings = pl.concat_list(step, stated_wordings.list.head(3), terms, stated_wordings).list.unique(
            maintain_order=True
        )
        return table.select(*STEP, step=step, wordings=wordings.list.head(MOST_WORDINGS))


def main_events(index: Index, most: int) -> list[int]:
    """Return the concepts of which the most documents state a part, and which are mostly named by nouns."""
    parts = index.statements.filter(relation="subevent").group_by(concept="first").agg(pl.n_unique("document"))
    events = index.concepts.join(parts, on="concept").filter(~pl.col("term").str.starts_with("not "))
    return (
        events.sort(-pl.col("document").cast(pl.Float64) * (1.1 - pl.col("verb")), "name")["concept"]
        .head(most)
        .to_list()
    )


def prominence(index: Index, steps: pl.DataFrame) -> pl.DataFrame:
    """Return each event's `name` and `prominence`: how many documents its surest steps account for."""
    weights = steps.filter(pl.col("rank") <= 10).group_by(name="source")
    table = weights.agg(weight=(pl.col("confidence") ** 4 * pl.col("documents").sqrt()).sum()).join(
        index.concepts, on="name"
    )
    return table.select("name", prominence=(pl.col("weight") * (1.1 - pl.col("verb"))).round(2))
