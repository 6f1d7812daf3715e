"""`subevent export pairs`, `export statements` and `export graph`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from subevent.cli.apps import export
from subevent.cli.common import command
from subevent.cli.selection import AboutOption, SinceOption, UntilOption, WhereOption, selection_arguments

if TYPE_CHECKING:
    from subevent.project import Project


@command(export)
def pairs(
    project: "Project",
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="A .tsv, .csv, .jsonl or .parquet file, or .txt for the published notation."
        ),
    ],
    include_rejected: Annotated[bool, typer.Option("--all", help="Add the rejected candidates.")] = False,
) -> None:
    """Write the subevent pairs, in a form that `import` reads."""
    project.export_pairs(output, include_rejected)


@command(export)
def statements(
    project: "Project",
    output: Annotated[Path, typer.Option("--output", "-o", help="A .tsv, .csv, .jsonl or .parquet file.")],
    where: WhereOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    about: AboutOption = None,
) -> None:
    """Write every place where the text relates two events, with its sentence, document and confidence."""
    project.export_statements(output, **selection_arguments(where, since, until, about))


@command(export)
def graph(
    project: "Project",
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .graphml file, or a folder for the CSV that neo4j-admin imports.")
    ],
) -> None:
    """Write every node and edge of the graph."""
    project.export_graph(output)
