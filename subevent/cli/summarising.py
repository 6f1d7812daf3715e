"""`subevent summary`."""

from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.table import Table
from rich.text import Text

from subevent.cli.apps import READ, app
from subevent.cli.common import command
from subevent.cli.output import Format, FormatOption, console, print_rows
from subevent.cli.phrases import phrase_argument
from subevent.cli.selection import AboutOption, SinceOption, UntilOption, WhereOption, selection_arguments
from subevent.progress import printable

if TYPE_CHECKING:
    from subevent.project import Project

STEP_COLUMNS = ("step", "wordings", "documents", "share", "confidence", "position", "example", "document")
_MOST_VALUES_ACROSS = 14
_WORDINGS_SHOWN = 3


@command(app, rich_help_panel=READ)
def summary(
    project: "Project",
    event: Annotated[str | None, phrase_argument("An event, such as election or 'Hurricane Katrina'.")] = None,
    limit: Annotated[int, typer.Option(min=0, help="The most rows to show; 0 is all.")] = 15,
    depth: Annotated[int, typer.Option(min=1, max=3, help="With 2, open the steps that have steps.")] = 1,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Count for each value of a kept column, or by year or month.")
    ] = None,
    step: Annotated[str | None, typer.Option(help="List the documents behind this step's count.")] = None,
    where: WhereOption = None,
    since: SinceOption = None,
    until: UntilOption = None,
    about: AboutOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show what an event consists of, in order, and in how many documents. With no event, list the main events."""
    selection = selection_arguments(where, since, until, about)
    if step is not None:
        if event is None or by or depth > 1:
            raise typer.BadParameter("It needs an event, and goes with neither --by nor --depth.", param_hint="--step")
        print_rows(project.summary_documents(event, step, **selection), format)
        return
    rows = project.summary(event, limit, depth, by, **selection)
    if format is not Format.TABLE or event is None or not rows:
        print_rows(rows, format, () if rows else STEP_COLUMNS if event else ("event", "documents", "steps"))
    elif by:
        _print_counts(rows, by)
    else:
        print_steps(rows)


def print_steps(rows: list[dict[str, Any]]) -> None:
    """Print each step with its other wordings below it, and its example with its document below that."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in ("position", "step", "documents", "share", "confidence", "example"):
        table.add_column(name, justify="left" if name in ("step", "example") else "right", overflow="fold")
    for row in rows:
        inner = row.get("level", 1) - 1
        indent, others = "  " * inner, [each for each in row["wordings"] if each != row["step"]][:_WORDINGS_SHOWN]
        step = Text.assemble((indent + printable(row["step"]), "" if inner else "bold"))
        step.append("".join(f"\n{indent}  {printable(each)}" for each in others[: 0 if inner else None]), "dim")
        example = Text.assemble(printable(row["example"]), (f"\n{printable(row['document'])}", "dim"))
        figures = f"{row['documents']:,}", f"{row['share']:.0%}", f"{row['confidence']:.2f}"
        table.add_row("" if inner else str(row["position"] or "?"), step, *figures, example)
    console().print(table)


def _print_counts(rows: list[dict[str, Any]], by: str) -> None:
    """Print the counts with a column for each value, if there are few enough."""
    if len({row[by] for row in rows}) > _MOST_VALUES_ACROSS:
        print_rows(rows, Format.TABLE, ("step", by, "documents", "share"))
        return
    print_rows(
        [
            {f"step \\ {by}": step} | {row[by] or "(none)": f"{row['documents']:,} ({row['share']:.0%})" for row in own}
            for step, own in groupby(rows, lambda row: row["step"])
        ],
        Format.TABLE,
    )
