"""`subevent groups` and `view`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from subevent import progress
from subevent.cli.apps import READ, app
from subevent.cli.common import command
from subevent.cli.output import Format, FormatOption, print_rows
from subevent.cli.phrases import phrase_argument
from subevent.cli.selection import AboutOption, SinceOption, UntilOption, WhereOption, selection_arguments

if TYPE_CHECKING:
    from subevent.project import Project

_GROUPS_PER_BRANCH = (12, 4, 2)


@command(app, rich_help_panel=READ)
def groups(
    project: "Project",
    phrase: Annotated[str | None, phrase_argument("Show only the groups of this parent.")] = None,
    level: Annotated[int | None, typer.Option(help="Show all groups of one level, from 1 (broad) to 3 (fine).")] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Group parents by the subevents that they share, from broad to fine."""
    rows = project.groups(phrase, level)
    if format is not Format.TABLE or not rows:
        print_rows(rows, format, ("group", "level", "size", "parents", "shared"))
        return
    from subevent.cli.trees import print_groups

    shown = rows if phrase or level else [row for row in rows if _among_largest(row["group"])]
    print_groups(shown)
    if len(shown) < len(rows):
        progress.log.info("Leaving out %s smaller groups; --level shows all of a level.", f"{len(rows) - len(shown):,}")


def _among_largest(group: str) -> bool:
    return all(int(number) <= most for number, most in zip(group.split("."), _GROUPS_PER_BRANCH, strict=False))


@command(app, rich_help_panel=READ)
def view(
    project: "Project",
    phrase: Annotated[str | None, phrase_argument("An event. Without one, the page covers the main events.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The page. Default: subevent-PHRASE.html.", show_default=False)
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            help="The most steps and children, or main events. Default: 15, and 25 children.", show_default=False
        ),
    ] = None,
    launch: Annotated[bool, typer.Option("--open", help="Open the page in your web browser.")] = False,
    where: WhereOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    about: AboutOption = None,
) -> None:
    """Write a briefing on an event, with its steps, sentences and graph, as one offline HTML page. Print its path."""
    path = project.view(phrase, output, limit, **selection_arguments(where, since, until, about))
    print(progress.printable(str(path)), flush=True)
    if launch:
        typer.launch(path.as_uri())
