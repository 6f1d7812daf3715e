"""The sentences of steps and edges, taken from some of a project's documents and from no others."""

from functools import cached_property

import polars as pl

from subevent import schema
from subevent.api.cited_sentences import cited_sentences, with_spans
from subevent.api.selected_edges import selected_statements
from subevent.ingest.selection import Selection, selected_documents
from subevent.kg.view import SENTENCES_SHOWN
from subevent.workspace import Rows, Workspace
from subevent.workspace.contents import open_corpus


class SelectedEvidence:
    """It gives `evidence` the form that it has when it is read from the graph."""

    def __init__(self, workspace: Workspace, selection: Selection) -> None:
        self._workspace, self._selection, self._corpus = workspace, selection, open_corpus(workspace)
        self._documents = selected_documents(self._corpus, selection).lazy()

    def steps(self, table: pl.DataFrame) -> dict[str, Rows]:
        """Return the rows of a `schema.STEPS` table for each event."""
        sentences = cited_sentences(self._corpus, self._documents, table["evidence"].explode().drop_nulls())
        found: dict[str, Rows] = {}
        for row in table.rename({"target": "concept"}).to_dicts():
            found.setdefault(row["source"], []).append(row | {"evidence": [sentences[id] for id in row["evidence"]]})
        return found

    def edges(self, edges: Rows) -> Rows:
        """Add to subevent edges the statements of which the classifier is surest."""
        pairs = pl.DataFrame([(edge["parent"], edge["child"]) for edge in edges], schema.PAIR, orient="row")
        best = self._statements.join(pairs, on=list(schema.PAIR), how="semi", maintain_order="left")
        best = best.filter(pl.int_range(pl.len()).over(list(schema.PAIR)) < SENTENCES_SHOWN)
        sentences = cited_sentences(self._corpus, self._documents, best["sentence"])
        found: dict[tuple[str, str], Rows] = {}
        for parent, child, id, spans in best.select(*schema.PAIR, "sentence", "spans").rows():
            found.setdefault((parent, child), []).append(with_spans(sentences[id], spans))
        return [edge | {"evidence": found.get((edge["parent"], edge["child"]), [])} for edge in edges]

    @cached_property
    def _statements(self) -> pl.DataFrame:
        table = selected_statements(self._workspace, self._selection).sort(-pl.col("confidence"), "sentence", "spans")
        return table.unique([*schema.PAIR, "wording"], keep="first", maintain_order=True)
