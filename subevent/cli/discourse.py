"""`subevent evaluate discourse`."""

from typing import TYPE_CHECKING, Annotated

import typer

from subevent.cli.apps import evaluate
from subevent.cli.common import command
from subevent.cli.experiment_options import (
    CorpusArgument,
    EncoderOption,
    EpochsOption,
    KnowledgeOption,
    ReportOption,
    SeedsOption,
    TrainShareOption,
)
from subevent.cli.output import Format, FormatOption, print_rows

if TYPE_CHECKING:
    from subevent.project import Project


@command(evaluate)
def discourse(
    project: "Project",
    path: CorpusArgument,
    dataset: Annotated[str, typer.Option(help="gdtb, or pdtb for PDTB 2.0.")] = "gdtb",
    system: Annotated[
        list[str] | None, typer.Option(help="base, regulariser or links; repeatable. Default: all.")
    ] = None,
    knowledge: KnowledgeOption = None,
    train_share: TrainShareOption = 1.0,
    encoder: EncoderOption = None,
    seeds: SeedsOption = None,
    epochs: EpochsOption = None,
    output: ReportOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Classify implicit discourse relations, with and without subevent knowledge."""
    rows = project.evaluate_discourse(
        path,
        dataset,
        systems=system or (),
        knowledge=knowledge,
        train_share=train_share,
        outputs=output or (),
        encoder=encoder,
        seeds=seeds,
        epochs=epochs,
    )
    print_rows(rows, format)
