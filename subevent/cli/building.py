"""The commands that build a graph."""

import shlex
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from subevent import progress
from subevent.cli.apps import BUILD, MANAGE, RESEARCH, app
from subevent.cli.common import command
from subevent.cli.inputs import (
    DateOption,
    EncodingOption,
    IdOption,
    InputsArgument,
    KeepOption,
    LinesOption,
    TextOption,
    TitleOption,
    exit_if_skipped,
)
from subevent.cli.output import Format, FormatOption, print_rows
from subevent.cli.summarising import print_steps
from subevent.errors import UnconfirmedRemoval
from subevent.ingest.readers.records import ReadOptions

if TYPE_CHECKING:
    from subevent.project import Project


class Kind(StrEnum):
    CANDIDATES = "candidates"
    SUBEVENTS = "subevents"
    BEFORE = "before"
    CAUSES = "causes"


@command(app, folder="subevent-demo", rich_help_panel=BUILD)
def demo(project: "Project", format: FormatOption = Format.TABLE) -> None:
    """Build a graph from 300 news articles, in ./subevent-demo, and summarise their main event."""
    project.demo()
    events = project.summary()
    if not events:
        return
    event = events[0]["event"]
    rows = project.summary(event)
    print_steps(rows) if format is Format.TABLE else print_rows(rows, format)
    name, folder = shlex.quote(event.replace("[", "").replace("]", "")), shlex.quote(str(project.folder))
    steps = (
        "summary",
        f"view {name} --open",
        f"children {name}",
        "export embeddings -o events.txt",
        "db browser",
        "db stop",
    )
    lines = "".join(f"\n  subevent {step}" for step in steps)
    progress.log.info("\nTry next:\n  export SUBEVENT_PROJECT=%s%s", folder, lines)


@command(app, rich_help_panel=BUILD)
def build(
    project: "Project",
    inputs: Annotated[
        list[str] | None, typer.Argument(metavar="[INPUT]...", help="Files, folders, globs, or - for standard input.")
    ] = None,
    keep_models: Annotated[bool, typer.Option("--keep-models", help="Reuse the classifier and the encoder.")] = False,
    text: TextOption = None,
    id: IdOption = None,
    title: TitleOption = None,
    date: DateOption = None,
    keep: KeepOption = None,
    encoding: EncodingOption = None,
    lines: LinesOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Ingest the inputs, then run every stage that is out of date."""
    outcome = project.build(
        inputs or (), ReadOptions(tuple(text or ()), id, title, date, encoding, lines, tuple(keep or ())), keep_models
    )
    print_rows(outcome.rows, format)
    exit_if_skipped(outcome.skipped)


@command(app, rich_help_panel=BUILD)
def ingest(
    project: "Project",
    inputs: InputsArgument,
    text: TextOption = None,
    id: IdOption = None,
    title: TitleOption = None,
    date: DateOption = None,
    keep: KeepOption = None,
    encoding: EncodingOption = None,
    lines: LinesOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Add documents and find their pattern hits. The graph follows at the next `check` or `build`."""
    outcome = project.ingest(
        inputs, ReadOptions(tuple(text or ()), id, title, date, encoding, lines, tuple(keep or ()))
    )
    print_rows(outcome.rows, format)
    exit_if_skipped(outcome.skipped)


@command(app, rich_help_panel=RESEARCH)
def extract(
    project: "Project",
    inputs: InputsArgument,
    text: TextOption = None,
    encoding: EncodingOption = None,
    lines: LinesOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Print the pattern hits in some text, with no project or database."""
    from subevent.api.ingesting import HIT_COLUMNS

    outcome = project.extract(inputs, ReadOptions(tuple(text or ()), encoding=encoding, lines=lines))
    print_rows(outcome.rows, format, HIT_COLUMNS, "no sentence asserts a link between two events, as 'during' does")
    exit_if_skipped(outcome.skipped)


@command(app, rich_help_panel=RESEARCH)
def nouns(project: "Project", format: FormatOption = Format.TABLE) -> None:
    """List the event nouns and names that your text taught, and those that it nearly did."""
    print_rows(
        project.nouns(), format, ("noun", "learnt", "hits", "reason"), "the text has no new noun where events stand"
    )


@command(app, rich_help_panel=BUILD)
def remove(
    project: "Project",
    documents: Annotated[
        list[str] | None, typer.Argument(metavar="DOC...", help="Document ids, or files or folders.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take their removal back, and read them again.")] = False,
    show: Annotated[bool, typer.Option("--list", help="Print what stays out because it was removed.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Go ahead even if nothing would be left.")] = False,
    format: FormatOption = Format.TABLE,
) -> None:
    """Erase documents, or ingested or imported files, with their evidence. They stay out of later builds."""
    if show == bool(documents):
        raise typer.BadParameter("Name the documents or files, or else pass --list.")
    if not documents:
        print_rows(project.removed(), format, ["removed"], "nothing has been removed")
    elif undo:
        print_rows([project.undo_remove(documents)], format)
    else:
        try:
            counts = project.remove(documents, everything=yes)
        except UnconfirmedRemoval as refusal:
            if not (sys.stdin.isatty() and typer.confirm(f"{str(refusal).partition(';')[0]}. Remove it?", err=True)):
                raise
            counts = project.remove(documents, everything=True)
        print_rows([counts], format)


@command(app, "import", rich_help_panel=BUILD)
def import_pairs(
    project: "Project",
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="The published notation, or a table.")],
    kind: Annotated[Kind, typer.Option("--as", help="What the pairs are.", case_sensitive=False)] = Kind.CANDIDATES,
    encoding: EncodingOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Load pairs in the published notation, or from a table with `parent` and `child`."""
    outcome = project.import_pairs(files, kind.value, encoding)
    print_rows(outcome.rows, format)
    if kind is Kind.CANDIDATES:
        progress.log.info("Run `subevent check` to score them.")
    exit_if_skipped(outcome.skipped)


@command(app, rich_help_panel=BUILD)
def check(
    project: "Project",
    threshold: Annotated[
        float | None, typer.Option(help="Accept pairs from this confidence up, and save that in subevent.toml.")
    ] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Score the candidate pairs, and write the graph."""
    print_rows([project.check(threshold)], format)


@command(app, rich_help_panel=MANAGE)
def status(project: "Project", format: FormatOption = Format.TABLE) -> None:
    """Show which stages are built and which are stale."""
    print_rows(project.status(), format)
