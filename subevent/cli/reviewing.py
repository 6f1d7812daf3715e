"""`subevent review` and `subevent sample`: a person's judgement of the pairs."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from subevent.cli.apps import BUILD, RESEARCH, app
from subevent.cli.common import command
from subevent.cli.inputs import EncodingOption
from subevent.cli.output import Format, FormatOption, print_rows
from subevent.errors import InputError
from subevent.progress import printable

if TYPE_CHECKING:
    from subevent.api.reviewing import Verdict
    from subevent.project import Project

Pairs = list[tuple[str, str]] | None

_ANSWERS = {"y": True, "n": False}


@command(app, rich_help_panel=BUILD)
def review(
    project: "Project",
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE", help="Tables with parent, child and verdict.")
    ] = None,
    accept: Annotated[Pairs, typer.Option(metavar="PARENT CHILD", help="Accept a pair; may be repeated.")] = None,
    reject: Annotated[Pairs, typer.Option(metavar="PARENT CHILD", help="Reject a pair; may be repeated.")] = None,
    clear: Annotated[Pairs, typer.Option(metavar="PARENT CHILD", help="Take a verdict back.")] = None,
    show: Annotated[bool, typer.Option("--list", help="Print the verdicts that stand.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="How many pairs to ask about.")] = 50,
    encoding: EncodingOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Accept or reject pairs for good. With no argument, asks about those nearest the threshold."""
    flags = (accept, True), (reject, False), (clear, None)
    verdicts: Iterable[Verdict] = [(*pair, verdict) for pairs, verdict in flags for pair in pairs or ()]
    if asking := not (verdicts or files or show):
        verdicts = _asked(project, limit)
    rows = project.review(verdicts, files or (), encoding, one_by_one=asking) if verdicts or files else []
    empty = "the project has no verdicts" if show else "no verdict was given"
    print_rows(project.reviewed() if show else rows, format, ("parent", "child", "verdict"), empty)


def _asked(project: "Project", limit: int) -> Iterator["Verdict"]:
    """Ask about each pair, and yield each answer before the next question."""
    for row in project.to_review(limit):
        question = f"\n{row['parent']} → {row['child']}  ({row['confidence']:.2f})\n  {row['sentence'] or ''}"
        print(printable(question), file=sys.stderr)
        try:
            answer = typer.prompt("A subevent? [y]es, [n]o, [s]kip, [q]uit", default="s", err=True).strip().lower()[:1]
        except typer.Abort:
            break
        if answer == "q":
            break
        if answer in _ANSWERS:
            yield row["parent"], row["child"], _ANSWERS[answer]


@command(app, rich_help_panel=RESEARCH)
def sample(
    project: "Project",
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE", help="A filled-in sample from each labeller.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Draw a sample into this .csv or .tsv.")] = None,
    size: Annotated[int, typer.Option(min=1, help="Pairs to draw from each source, and from the rejected.")] = 100,
    exclude: Annotated[list[Path] | None, typer.Option(help="Draw none of this file's pairs.")] = None,
    encoding: EncodingOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Draw a blind sample with -o; estimate precision from the filled-in files."""
    if files and not output:
        print_rows(project.sample_precision(files, encoding), format)
    elif output and not files:
        print_rows(project.sample(output, size, exclude or (), encoding), format)
    else:
        raise InputError("Give either -o FILE to draw a sample, or the filled-in files to score one.")
