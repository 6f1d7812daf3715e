"""Writing the graph, its pairs or its statements to files."""

import polars as pl

from subevent import progress
from subevent.api.outputs import output_path
from subevent.errors import InputError
from subevent.files import replacing
from subevent.ingest.selection import Selection, column, kept_columns, selected_documents
from subevent.kg.graph_export import is_csv_export, write_csv, write_graphml
from subevent.kg.pair_export import SUFFIXES, pair_table, write_pairs
from subevent.stages.pipeline import require_graph
from subevent.stages.runner import running
from subevent.stages.statements import statements
from subevent.workspace import PathLike, Workspace
from subevent.workspace.contents import open_corpus

_KEY = "sentence id"
_TOLD = ("relation", "source", "target", "status", "pattern", "confidence", "accepted")
_OFFSETS = ("source_start", "source_end", "target_start", "target_end")


def export_pairs(workspace: Workspace, output: PathLike, include_rejected: bool) -> int:
    path = output_path(workspace, output)
    if path.suffix.lower() not in SUFFIXES or path.is_dir():
        raise InputError(f"Cannot write pairs to {output}; name a file that ends in {', '.join(SUFFIXES)}.")
    if include_rejected and path.suffix.lower() == ".txt":
        raise InputError("The published notation cannot mark a pair as rejected; with --all, write a .tsv file.")
    pairs = pair_table(workspace.database.graph(), include_rejected)
    with replacing(path) as scratch:
        write_pairs(pairs, scratch)
    progress.log.info("Wrote %s pairs to %s.", f"{len(pairs):,}", output)
    return len(pairs)


def export_statements(workspace: Workspace, output: PathLike, selection: Selection) -> int:
    path, suffixes = output_path(workspace, output), [suffix for suffix in SUFFIXES if suffix != ".txt"]
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise InputError(f"Cannot write statements to {output}; name a file that ends in {', '.join(suffixes)}.")
    workspace.require_project()
    with running(workspace) as runner:
        require_graph(runner)
        table = runner.repairing(lambda: _statement_table(workspace, selection))
    with replacing(path) as scratch:
        write_pairs(table, scratch)
    progress.log.info("Wrote %s statements to %s.", f"{len(table):,}", output)
    return len(table)


def _statement_table(workspace: Workspace, selection: Selection) -> pl.DataFrame:
    """Return a row for each statement and document, in the order of the text. The offsets are into `sentence`."""
    corpus = open_corpus(workspace)
    own = "document", *_TOLD, "sentence", *_OFFSETS
    kept = [column(corpus, name).alias(f"document_{name}" if name in own else name) for name in kept_columns(corpus)]
    documents = selected_documents(corpus, selection).lazy().sort("id")
    documents = documents.select(
        pl.col("id").alias("document"), *kept, pl.col("sentences").list.unique(maintain_order=True).alias(_KEY)
    )
    offsets = (pl.col("spans").list.get(i).alias(name) for i, name in enumerate(_OFFSETS))
    found = statements(workspace).join(corpus.sentences(), left_on="sentence", right_on="id", maintain_order="left")
    found = found.select(*_TOLD, pl.col("text").alias("sentence"), *offsets, **{_KEY: "sentence"})
    return documents.explode(_KEY).join(found, on=_KEY, maintain_order="left_right").drop(_KEY).collect()


def export_graph(workspace: Workspace, output: PathLike) -> None:
    path = output_path(workspace, output)
    as_graphml = path.suffix.lower() == ".graphml" and not path.is_dir()
    if not as_graphml and not path.is_dir() and (path.suffix or path.exists()):
        raise InputError(f"Cannot write the graph to {output}; name a .graphml file, or a new folder for CSV files.")
    if path.is_dir() and not is_csv_export(path):
        raise InputError(f"{output} holds files that are not from `export graph`; name a new or empty folder.")
    graph = workspace.database.graph()
    with replacing(path) as scratch:
        (write_graphml if as_graphml else write_csv)(graph, scratch)
    progress.log.info("Wrote the graph to %s.", output)
