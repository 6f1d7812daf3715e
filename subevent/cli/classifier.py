"""`subevent train classifier`, `acquire`, `evaluate classifier` and `evaluate coverage`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from subevent.cli.apps import BUILD, app, evaluate, train
from subevent.cli.common import command
from subevent.cli.output import Format, FormatOption, print_rows

if TYPE_CHECKING:
    from subevent.project import Project


@command(train, "classifier")
def train_classifier(project: "Project", format: FormatOption = Format.TABLE) -> None:
    """Adapt the shipped classifier to your corpus and verdicts. With --preset paper, train the paper's instead."""
    print_rows(project.train_classifier(), format)


@command(app, rich_help_panel=BUILD)
def acquire(
    project: "Project",
    model: Annotated[
        Path | None,
        typer.Option(help="Use the classifier of this other project, or this copy of one. Saved in subevent.toml."),
    ] = None,
    keep_model: Annotated[
        bool, typer.Option("--keep-model", help="Use the stored classifier even if it is out of date.")
    ] = False,
    format: FormatOption = Format.TABLE,
) -> None:
    """Add the pairs that the contextual classifier finds, training it first if need be."""
    print_rows([project.acquire(model, keep_model)], format)


@command(evaluate, "classifier")
def evaluate_classifier(
    project: "Project",
    path: Annotated[Path, typer.Argument(help="The corpus's folder.")],
    dataset: Annotated[str, typer.Option(help="red or hieve.")],
    system: Annotated[
        list[str] | None,
        typer.Option(help="Only this row: patterns, shipped, unchecked, checked or combined. Repeatable."),
    ] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Find a corpus's subevent pairs within sentences, with no gold training. `unchecked` trains a second model."""
    print_rows(project.evaluate_classifier(path, dataset, system or ()), format)


@command(evaluate, "coverage")
def evaluate_coverage(
    project: "Project",
    path: Annotated[Path, typer.Argument(help="The corpus's folder, or ConceptNet's assertions.")],
    dataset: Annotated[str, typer.Option(help="conceptnet, or an event corpus: ace, minion, hieve and so on.")],
    texts: Annotated[Path | None, typer.Option(help="TempEval-3, for matres and timebank-dense.")] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Count a corpus's event words, or ConceptNet's subevent pairs, that the graph has."""
    print_rows(project.evaluate_coverage(path, dataset, texts), format)
