"""`subevent children`, `parents`, `similar` and `explain`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from subevent.cli.apps import READ, app
from subevent.cli.common import Command, command
from subevent.cli.output import Format, FormatOption, print_rows
from subevent.cli.phrases import PhraseArgument, phrase_argument
from subevent.cli.selection import AboutOption, SinceOption, UntilOption, WhereOption, selection_arguments

if TYPE_CHECKING:
    from subevent.project import Project

_EDGES_SHOWN = 25
_BRANCHES_SHOWN = 6
_PAIRS_SHOWN = 3
_PREDICTIONS = 10

LimitOption = Annotated[
    int | None,
    typer.Option(min=0, help="The most to show; 0 is all. Default: a screenful in a table, all in JSON and CSV."),
]


def _relatives_command(relatives: Literal["children", "parents"], text: str) -> Command:
    @command(app, relatives, help=text, rich_help_panel=READ)
    def show(
        project: "Project",
        phrase: PhraseArgument,
        depth: Annotated[int, typer.Option(min=1, help="How many levels to follow. More than one prints a tree.")] = 1,
        limit: LimitOption = None,
        predict: Annotated[
            bool, typer.Option("--predict", help="Add the embeddings' guesses. The phrase need not be in the graph.")
        ] = False,
        where: WhereOption = None,
        since: SinceOption = None,
        until: UntilOption = None,
        about: AboutOption = None,
        format: FormatOption = Format.TABLE,
    ) -> None:
        from subevent.kg.hierarchy import EDGE_COLUMNS, NEAR_AND_FAR

        most = _limit(limit, format, _EDGES_SHOWN if depth == 1 else _BRANCHES_SHOWN)
        guesses = (limit or _PREDICTIONS) if predict else 0
        edges = getattr(project, relatives)(
            phrase, depth, most, guesses, **selection_arguments(where, since, until, about)
        )
        if format is Format.TABLE and depth > 1 and edges:
            from subevent.cli.trees import print_hierarchy

            print_hierarchy(edges, *NEAR_AND_FAR[relatives])
        else:
            print_rows(edges, format, [*EDGE_COLUMNS, *["level"] * (depth > 1), *["score"] * predict])

    return show


children = _relatives_command("children", "Show the subevents of an event.")
parents = _relatives_command("parents", "Show the events that an event is part of.")


@command(app, rich_help_panel=READ)
def similar(
    project: "Project",
    phrase: Annotated[str, phrase_argument("Any event, in plain words or with its trigger in brackets.")],
    limit: Annotated[int, typer.Option(min=0, help="The most to show; 0 is all.")] = 10,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show the events whose embeddings are nearest to a phrase's."""
    print_rows(project.similar(phrase, limit), format, ("phrase", "similarity"), "no other event has a vector")


@command(app, rich_help_panel=READ)
def explain(
    project: "Project",
    parent: Annotated[str, phrase_argument("The larger event, the earlier one or the cause.")],
    child: Annotated[str, phrase_argument("Its subevent, the later event or the effect.")],
    limit: LimitOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show why a pair was accepted or rejected: counts, communities, definitions and sentences."""
    pairs = project.explain(parent, child, _limit(limit, format, _PAIRS_SHOWN))
    if format is not Format.TABLE:
        print_rows(pairs, format)
        return
    from subevent.cli.trees import print_explanation

    for pair in pairs:
        print_explanation(pair)


def _limit(given: int | None, format: Format, screenful: int) -> int | None:
    return screenful if given is None and format is Format.TABLE else given
