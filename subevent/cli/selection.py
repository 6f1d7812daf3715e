"""The options that restrict a command to some documents."""

from typing import Annotated, Any

import typer

_PANEL = "Only some documents"

WhereOption = Annotated[
    list[str] | None,
    typer.Option(
        "--where",
        metavar="COLUMN=VALUE",
        help="Those with this value in a kept column; repeat for more columns or values.",
        rich_help_panel=_PANEL,
    ),
]
SinceOption = Annotated[
    str | None, typer.Option("--since", metavar="DATE", help="From this year, month or day.", rich_help_panel=_PANEL)
]
UntilOption = Annotated[
    str | None, typer.Option("--until", metavar="DATE", help="Up to and including it.", rich_help_panel=_PANEL)
]
AboutOption = Annotated[
    str | None,
    typer.Option("--about", metavar="TEXT", help="Those that are about these words.", rich_help_panel=_PANEL),
]


def selection_arguments(
    where: list[str] | None, since: str | None, until: str | None, about: str | None
) -> dict[str, Any]:
    """Return the options as the keyword arguments of a `Project` method."""
    values: dict[str, list[str]] = {}
    for condition in where or []:
        name, equals, value = condition.partition("=")
        if not (equals and name.strip()):
            raise typer.BadParameter(f"Write COLUMN=VALUE, not {condition!r}.", param_hint="--where")
        values.setdefault(name.strip().lower(), []).append(value)
    return {"where": values, "since": since, "until": until, "about": about}
