"""The options that the downstream experiments share."""

from pathlib import Path
from typing import Annotated

import typer

CorpusArgument = Annotated[Path, typer.Argument(metavar="PATH", help="The corpus, as its makers release it.")]
KnowledgeOption = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="A folder from `export embeddings`, or `shipped`. Default: the project's own."),
]
EncoderOption = Annotated[str | None, typer.Option(help="The text encoder: a hub name or a folder.")]
SeedsOption = Annotated[int | None, typer.Option(help="How many seeds to run. Default: 3.")]
TrainShareOption = Annotated[float, typer.Option(help="Learn from this share of the training documents, such as 0.1.")]
EpochsOption = Annotated[int | None, typer.Option(help="The most epochs to try.")]
ReportOption = Annotated[
    list[Path] | None,
    typer.Option("--output", "-o", help="Also write the report, as .json or a plot (.png, .svg, .pdf); repeatable."),
]
