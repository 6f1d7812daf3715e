"""The subevent edges that some of a project's documents support."""

import polars as pl

from subevent.ingest.selection import Selection, selected_documents
from subevent.stages.runner import whole_corpus
from subevent.stages.statements import statements
from subevent.workspace import Workspace


def selected_statements(workspace: Workspace, selection: Selection) -> pl.DataFrame:
    """Return the accepted subevent statements of the chosen documents, as `schema.STATEMENTS`."""
    documents = selected_documents(whole_corpus(workspace), selection)
    sentences = documents.lazy().select(sentence=pl.col("sentences").explode())
    return (
        statements(workspace)
        .filter("accepted", relation="subevent")
        .join(sentences, on="sentence", how="semi")
        .collect()
    )


def selected_support(workspace: Workspace, selection: Selection) -> dict[tuple[str, str], int]:
    """Return the number of wordings in which the chosen documents state each subevent edge."""
    counts = selected_statements(workspace, selection).group_by("source", "target").agg(pl.n_unique("wording"))
    return {(parent, child): count for parent, child, count in counts.rows()}
