"""`subevent doctor`: what this machine has, and what is still to be downloaded."""

from typing import TYPE_CHECKING, Annotated

import typer

from subevent import progress
from subevent.cli.apps import MANAGE, app
from subevent.cli.common import command
from subevent.cli.output import Format, FormatOption, print_rows
from subevent.errors import SubeventError

if TYPE_CHECKING:
    from subevent.project import Project


@command(app, rich_help_panel=MANAGE)
def doctor(
    project: "Project",
    fetch: Annotated[bool, typer.Option("--fetch", help="Download all that offline work needs.")] = False,
    format: FormatOption = Format.TABLE,
) -> None:
    """Report on Python, Java, the device, the cache, the downloads and the database."""
    rows = project.doctor(fetch)
    print_rows(rows, format)
    if problems := [row["item"] for row in rows if row["state"] == "problem"]:
        raise SubeventError(f"There is a problem with: {', '.join(problems)}. The table gives each cause.")
    if any(row["state"] == "missing" for row in rows):
        progress.log.info("What is missing is downloaded on first use, or now with `subevent doctor --fetch`.")
