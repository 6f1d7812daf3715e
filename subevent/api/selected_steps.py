"""Steps and counts for some of a project's documents, worked out from the index that the `steps` stage keeps."""

from functools import cached_property

import polars as pl

from subevent.errors import DamagedFile, InputError, ProjectError
from subevent.ingest.selection import Selection, column, in_one_spelling, kept_columns, selected_documents
from subevent.models.steps.candidates import event_documents
from subevent.models.steps.examples import counted_documents
from subevent.models.steps.summary import main_events
from subevent.stages.runner import whole_corpus
from subevent.stages.steps import (
    MAIN_EVENTS,
    STEPS,
    TABLE,
    concept_names,
    concept_table,
    stored_index,
    summariser,
    without_rejected,
)
from subevent.tables import read_table
from subevent.workspace import Rows, Workspace

MOST_VALUES = 1_000


class SelectedSteps:
    """The events and steps of the documents that meet a selection, which may be empty."""

    def __init__(self, workspace: Workspace, selection: Selection) -> None:
        self._workspace, self._selection, self._corpus = workspace, selection, whole_corpus(workspace)
        try:
            index, self._main_steps = stored_index(workspace), read_table(workspace.folder / TABLE)
        except DamagedFile as error:
            raise ProjectError("The project's steps are missing or damaged; run `subevent build`.") from error
        if (run := STEPS.last_run(workspace)) is None or run.inputs != STEPS.fingerprints(workspace)[0]:
            raise ProjectError(
                "The project has changed since its steps were counted; run `subevent build`, or let it finish."
            )
        self._index = index.restricted(self._documents["id"]) if selection else index

    @cached_property
    def _documents(self) -> pl.DataFrame:
        return selected_documents(self._corpus, self._selection)

    def concepts_with(self, words: list[str]) -> Rows:
        table = concept_table(self._index, self._main_steps)
        return table.filter(pl.col("words").list.eval(pl.element().is_in(words)).list.any()).to_dicts()

    def document_count(self, concept: str) -> int:
        return len(event_documents(self._index, self._numbers(concept)))

    def steps(self, concept: str) -> Rows:
        """Return a concept's steps, the best first."""
        columns = "step", "wordings", "documents", "share", "confidence", "position", "example", "document"
        return self._steps(self._numbers(concept)).select(*columns, concept="target").to_dicts()

    def steps_of(self, concepts: list[str]) -> pl.DataFrame:
        """Return the steps of several concepts, as `schema.STEPS`."""
        return self._steps([number for concept in concepts for number in self._numbers(concept)])

    def main_events(self, limit: int) -> Rows:
        events = main_events(self._index, 3 * limit or MAIN_EVENTS)
        steps = self._steps(events)
        table = concept_table(self._index, steps).join(steps.group_by(name="source").agg(steps="step"), on="name")
        return (
            table.sort(-pl.col("prominence"), "name")
            .select(event="name", documents="documents", steps="steps")
            .to_dicts()
        )

    def documents(self, concept: str, step: str) -> Rows:
        """Return the documents behind a step's count, each with its date, title, kept columns and best sentence."""
        own = ("document", "date", "title", "example")
        kept = (column(self._corpus, name) for name in kept_columns(self._corpus) if name not in own)
        described = self._documents.select(pl.col("id").alias("document"), "date", "title", *kept)
        counted = self._counted(concept, [step]).drop("step")
        return described.join(counted, on="document").sort("date", "document", nulls_last=True).to_dicts()

    def by_column(self, concept: str, rows: Rows, name: str) -> Rows:
        """Split each step's row by a column. `share` is then of the event's documents that have that value."""
        if rows and name in rows[0]:
            raise InputError(f"A summary has a column {name!r} of its own; --step lists the documents of a step.")
        values = self._documents.select(document="id", value=in_one_spelling(column(self._corpus, name)))
        told = event_documents(self._index, self._numbers(concept)).join(self._index.documents, on="document")
        totals = values.join(told.select(document="id"), on="document").group_by("value").len()
        if len(totals) > MOST_VALUES:
            raise InputError(f"{name!r} has {len(totals):,} values, and a summary takes {MOST_VALUES:,}; try --where.")
        totals = totals.sort(pl.col("value").cast(pl.Float64, strict=False), "value", nulls_last=True)
        counted = self._counted(concept, [row["concept"] for row in rows]).join(
            values, on="document", maintain_order="left"
        )
        cells = counted.group_by("step", "value").agg(pl.len(), pl.first("example"), pl.first("document"))
        found = {(step, value): rest for step, value, *rest in cells.rows()}
        split = []
        for row in rows:
            for value, total in totals.rows():
                count, example, document = found.get((row["concept"], value), (0, None, None))
                own = {"documents": count, "share": round(count / total, 3), "example": example, "document": document}
                split.append({"step": row["step"], name: value} | row | own)
        return split

    def _numbers(self, concept: str) -> list[int]:
        return self._index.concepts.filter(name=concept)["concept"].to_list()

    def _steps(self, events: list[int]) -> pl.DataFrame:
        steps = summariser(self._workspace, self._index).steps(events, self._selection.about_pattern)
        return without_rejected(self._workspace, steps, concept_names(self._index))

    def _counted(self, concept: str, steps: list[str]) -> pl.DataFrame:
        return counted_documents(
            self._index, self._corpus, self._numbers(concept), steps, self._selection.about_pattern
        )
