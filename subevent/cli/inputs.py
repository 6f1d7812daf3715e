"""The arguments of commands that read users' files, and what they say of bad records."""

from collections.abc import Sequence
from typing import Annotated

import typer

from subevent import progress
from subevent.ingest.readers.records import Skipped

SKIPPED_RECORDS = 3
"""The exit status of a command that finished, but passed over some bad records."""

_PANEL = "Reading files"

InputsArgument = Annotated[
    list[str], typer.Argument(metavar="INPUT...", help="Files, folders, globs, or - for standard input.")
]
TextOption = Annotated[
    list[str] | None,
    typer.Option("--text", help="The column with the text; repeat for several.", rich_help_panel=_PANEL),
]
IdOption = Annotated[
    str | None, typer.Option("--id", help="The column with each document's id.", rich_help_panel=_PANEL)
]
TitleOption = Annotated[str | None, typer.Option("--title", help="The column with titles.", rich_help_panel=_PANEL)]
DateOption = Annotated[str | None, typer.Option("--date", help="The column with dates.", rich_help_panel=_PANEL)]
KeepOption = Annotated[
    list[str] | None,
    typer.Option("--keep", help="A column to keep, for --where and --by; repeatable.", rich_help_panel=_PANEL),
]
EncodingOption = Annotated[
    str | None, typer.Option("--encoding", help="If not UTF-8, UTF-16 or Windows-1252.", rich_help_panel=_PANEL)
]
LinesOption = Annotated[
    bool | None, typer.Option("--lines/--no-lines", help="Plain text has one document a line.", rich_help_panel=_PANEL)
]


def exit_if_skipped(skipped: Sequence[Skipped]) -> None:
    for record in skipped:
        progress.log.warning("Skipped %s", record)
    if skipped:
        progress.log.warning(
            "%s bad %s skipped; the rest was read.", len(skipped), "records" if len(skipped) > 1 else "record"
        )
        raise typer.Exit(SKIPPED_RECORDS)
