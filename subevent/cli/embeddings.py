"""`subevent train embeddings`, `export embeddings` and `export map`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from subevent.cli.apps import export, train
from subevent.cli.common import command
from subevent.cli.output import Format, FormatOption, print_rows

if TYPE_CHECKING:
    from subevent.project import Project

REPORT_COLUMNS = ("system", "predict", "phrases", "edges", "mrr", "hits@1", "hits@10")


@command(train, "embeddings")
def train_embeddings(
    project: "Project",
    keep_model: Annotated[
        bool, typer.Option("--keep-model", help="Only encode the current events with the stored encoder.")
    ] = False,
    format: FormatOption = Format.TABLE,
) -> None:
    """Train event embeddings on the graph's edges, and rank held-out edges beside three baselines."""
    print_rows(
        project.train_embeddings(keep_model),
        format,
        REPORT_COLUMNS,
        "the graph has too few edges to hold some out for a report",
    )


@command(export, "embeddings")
def export_embeddings(
    project: "Project",
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            help="Word2vec text (.txt, .vec) or binary (.bin), .npy, .npz, .parquet, or a folder for `load_encoder`.",
        ),
    ],
    phrases: Annotated[
        Path | None, typer.Option(help="Encode these phrases, one a line, in place of the graph's events.")
    ] = None,
) -> None:
    """Write event vectors, or the encoder itself."""
    project.export_embeddings(output, phrases)


@command(export, "map")
def export_map(
    project: "Project",
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .svg or .pdf file.")],
    limit: Annotated[int, typer.Option(min=0, help="Draw this many events, those with most edges; 0 is all.")] = 1500,
) -> None:
    """Draw the events in two dimensions, coloured by community."""
    project.export_map(output, limit)
