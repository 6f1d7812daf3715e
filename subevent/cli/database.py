"""`subevent db`: the local server, and graphs in a shared database."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from subevent import progress
from subevent.cli.apps import db
from subevent.cli.common import command
from subevent.cli.output import Format, FormatOption, print_rows

if TYPE_CHECKING:
    from subevent.project import Project


@command(db)
def start(project: "Project", format: FormatOption = Format.TABLE) -> None:
    """Start the server. Other commands do so when they need it."""
    print_rows([project.db_start()], format)


@command(db)
def stop(
    project: "Project",
    everywhere: Annotated[bool, typer.Option("--all", help="Stop the servers of all your projects.")] = False,
) -> None:
    """Stop the server. Its data stays in the project folder."""
    stopped = project.db_stop(everywhere)
    for folder in stopped:
        progress.log.info("Stopped the server in %s.", folder)
    if not stopped:
        progress.log.info("No server was running.")


@command(db)
def status(project: "Project", format: FormatOption = Format.TABLE) -> None:
    """Show whether the server is running, its URLs and where its password is."""
    print_rows([project.db_status()], format)


@command(db)
def browser(
    project: "Project",
    launch: Annotated[bool, typer.Option("--open/--no-open", help="From a terminal, open your web browser.")] = True,
    show_password: Annotated[bool, typer.Option("--show-password", help="Print the password itself.")] = False,
) -> None:
    """Open Neo4j Browser on the project's graph, and show how to sign in."""
    details = project.db_browser()
    file = Path(details["password_file"])
    password = file.read_text(encoding="utf-8").strip() if show_password else f"in {file} (or pass --show-password)"
    print(f"Browser:  {details['url']}\nUser:     {details['user']}\nPassword: {password}", flush=True)
    if launch and sys.stdout.isatty():
        typer.launch(details["url"])


@command(db)
def style(project: "Project") -> None:
    """Print the style sheet to drop onto the Neo4j Browser of your own server."""
    print(project.db_style(), end="")


@command(db)
def graphs(project: "Project", format: FormatOption = Format.TABLE) -> None:
    """List the graphs in the database, each with its namespace."""
    print_rows(project.db_graphs(), format, ("namespace", "state", "events", "subevents", "yours"))


@command(db)
def withdraw(
    project: "Project",
    force: Annotated[bool, typer.Option("--force", help="Allow a graph that this folder did not write.")] = False,
    format: FormatOption = Format.TABLE,
) -> None:
    """Delete the project's graph from the database, and nothing else. `build` writes it again."""
    print_rows([project.db_withdraw(force)], format)


@command(db)
def take_over(project: "Project") -> None:
    """Let this copy of a project folder overwrite the graph that another copy wrote."""
    project.db_take_over()
    progress.log.info("This folder now writes the graph, and its other copies are refused; run `subevent build`.")
