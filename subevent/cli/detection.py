"""`subevent train detector` and `evaluate detection`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from subevent.cli.apps import evaluate, train
from subevent.cli.common import command
from subevent.cli.experiment_options import TrainShareOption
from subevent.cli.output import Format, FormatOption, print_rows

if TYPE_CHECKING:
    from subevent.project import Project

_CORPUS = "An annotated corpus: its folder, or one file."
_DATASET = "The corpus's format: ace, minion, m2e2, oneie, wikievents or geneva."
DictionaryOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A TABARI or PETRARCH verb dictionary.", show_default=False)
]
SplitOption = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Lists of ids in train.txt, dev.txt and test.txt.", show_default=False),
]


@command(train, "detector")
def train_detector(
    project: "Project",
    path: Annotated[Path | None, typer.Argument(help=_CORPUS, show_default=False)] = None,
    dataset: Annotated[str | None, typer.Option(metavar="NAME", help=_DATASET, show_default=False)] = None,
    dictionary: DictionaryOption = None,
    split: SplitOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Train the detector that gives events their types, in the graph and in `annotate`.

    A dictionary with no corpus gives CAMEO classes. With no arguments, the last inputs are used again, with your edits
    to the project's trigger-review.csv.
    """
    print_rows([project.train_detector(path, dataset, dictionary, split)], format)


@command(evaluate, "detection")
def evaluate_detection(
    project: "Project",
    path: Annotated[Path, typer.Argument(help=_CORPUS, show_default=False)],
    dataset: Annotated[str, typer.Option(metavar="NAME", help=_DATASET, show_default=False)],
    dictionary: DictionaryOption = None,
    split: SplitOption = None,
    review: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Apply the edits in this review file.", show_default=False)
    ] = None,
    train_share: TrainShareOption = 1.0,
    format: FormatOption = Format.TABLE,
) -> None:
    """Score trigger detection, by exact span and subtype, with and without imported patterns."""
    print_rows(project.evaluate_detection(path, dataset, dictionary, split, review, train_share), format)
