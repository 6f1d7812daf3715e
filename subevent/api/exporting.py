"""Writing the graph, or its pairs, to files."""

from subevent import progress
from subevent.api.outputs import output_path
from subevent.errors import InputError
from subevent.files import replacing
from subevent.kg.graph_export import is_csv_export, write_csv, write_graphml
from subevent.kg.pair_export import SUFFIXES, pair_table, write_pairs
from subevent.workspace import PathLike, Workspace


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
