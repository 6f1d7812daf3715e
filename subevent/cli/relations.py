"""The commands for relations between event mentions."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from subevent import progress
from subevent.cli.apps import RESEARCH, app, evaluate, export, train
from subevent.cli.common import command
from subevent.cli.experiment_options import (
    CorpusArgument,
    EncoderOption,
    EpochsOption,
    KnowledgeOption,
    ReportOption,
    SeedsOption,
)
from subevent.cli.inputs import EncodingOption, IdOption, InputsArgument, LinesOption, TextOption, exit_if_skipped
from subevent.cli.output import Format, FormatOption, console, print_rows
from subevent.ingest.readers.records import ReadOptions

if TYPE_CHECKING:
    from subevent.project import Project

DatasetOption = Annotated[
    str, typer.Option(help="hieve, esc, esc-0.9, timebank, matres, timebank-dense, causal-timebank or red.")
]
RelationOption = Annotated[
    str | None, typer.Option(help="subevent, temporal or causal. Default: each that the dataset has.")
]
TextsOption = Annotated[Path | None, typer.Option(help="The TempEval-3 folder, for matres and timebank-dense.")]
DocumentsOption = Annotated[int | None, typer.Option(help="Use only the first so many documents.")]

_LINKS_SHOWN = 3


@command(evaluate, "relations")
def evaluate_relations(
    project: "Project",
    path: CorpusArgument,
    dataset: DatasetOption,
    relation: RelationOption = None,
    system: Annotated[
        list[str] | None,
        typer.Option(
            help="base, links, embeddings, knowledge, annotate or annotate+knowledge; repeatable. Default: the first "
            "three, or four with --train-documents."
        ),
    ] = None,
    knowledge: KnowledgeOption = None,
    predictions: Annotated[Path | None, typer.Option(help="Score this table of `id` and `prediction`.")] = None,
    texts: TextsOption = None,
    documents: DocumentsOption = None,
    train_documents: Annotated[
        list[str] | None,
        typer.Option(
            metavar="N",
            help="Each fold learns from N gold documents, validation included, or from `all`; repeat for a curve.",
        ),
    ] = None,
    scope: Annotated[str, typer.Option(help="Use only the pairs within (intra) or across (cross) sentences.")] = "all",
    encoder: EncoderOption = None,
    seeds: SeedsOption = None,
    epochs: EpochsOption = None,
    output: ReportOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Cross-validate subevent, temporal or causal relation models, with and without subevent knowledge."""
    rows = project.evaluate_relations(
        path,
        dataset,
        relation=relation,
        systems=system or (),
        knowledge=knowledge,
        predictions=predictions,
        texts=texts,
        documents=documents,
        train_documents=train_documents or (),
        scope=scope,
        outputs=output or (),
        encoder=encoder,
        seeds=seeds,
        epochs=epochs,
    )
    print_rows(rows, format)


@command(train, "relations")
def train_relations(
    project: "Project",
    path: CorpusArgument,
    dataset: DatasetOption,
    relation: RelationOption = None,
    system: Annotated[
        str | None, typer.Option(help="base, links or embeddings. Default: embeddings with --knowledge, else base.")
    ] = None,
    knowledge: KnowledgeOption = None,
    texts: TextsOption = None,
    documents: DocumentsOption = None,
    encoder: EncoderOption = None,
    epochs: EpochsOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Train a relation model on an annotated corpus, and keep it for `annotate`."""
    rows = project.train_relations(
        path,
        dataset,
        relation=relation,
        system=system,
        knowledge=knowledge,
        texts=texts,
        documents=documents,
        encoder=encoder,
        epochs=epochs,
    )
    print_rows(rows, format)


@command(export)
def instances(
    project: "Project",
    path: CorpusArgument,
    dataset: DatasetOption,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .jsonl, .parquet, .csv or .tsv file, or a folder.")],
    relation: RelationOption = None,
    knowledge: KnowledgeOption = None,
    texts: TextsOption = None,
    documents: DocumentsOption = None,
) -> None:
    """Write a corpus's pairs, offsets, labels, folds and knowledge features, for your own model."""
    project.export_instances(
        path, dataset, output, relation=relation, knowledge=knowledge, texts=texts, documents=documents
    )


@command(app, rich_help_panel=RESEARCH)
def annotate(
    project: "Project",
    inputs: InputsArgument,
    text: TextOption = None,
    id: IdOption = None,
    encoding: EncodingOption = None,
    lines: LinesOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Find the events of new text, with their types and relations. The table is drawn as a tree."""
    from subevent.api.annotating import EVENT_COLUMNS

    outcome = project.annotate(inputs, ReadOptions(tuple(text or ()), id, encoding=encoding, lines=lines))
    if format is Format.TABLE and outcome.rows:
        for document, events in groupby(outcome.rows, lambda row: row["document"]):
            _print_tree(document, {row["event"]: row for row in events})
    else:
        print_rows(outcome.rows, format, EVENT_COLUMNS, "no event was found in the text")
    exit_if_skipped(outcome.skipped)


def _print_tree(document: str, events: dict[int, dict[str, Any]]) -> None:
    from rich.text import Text
    from rich.tree import Tree

    root = Tree(Text(progress.printable(document)))
    nodes = {number: Tree(Text(progress.printable(_caption(row, events)))) for number, row in events.items()}
    parents, loose = {row["parent"] for row in events.values()}, []
    for number, row in events.items():
        is_linked = row["parent"] or number in parents or any(link["relation"] != "subevent" for link in row["links"])
        if is_linked or row["type"]:
            nodes.get(row["parent"], root).children.append(nodes[number])
        else:
            loose.append(f"{number} {row['phrase']}")
    if loose:
        root.add(Text(progress.printable(f"other events: {', '.join(loose)}"), style="dim"))
    console().print(root)


def _caption(row: dict[str, Any], events: dict[int, dict[str, Any]]) -> str:
    """The event, then its surest temporal and causal links."""
    parts = [f"{row['event']} {row['phrase']}" + (f" ({row['type']})" if row["type"] else "")]
    links = sorted(row["links"], key=lambda link: -link["confidence"])
    for relation in ("before", "causes"):
        if targets := [link["target"] for link in links if link["relation"] == relation]:
            shown = ", ".join(f"{target} {events[target]['text']}" for target in sorted(targets[:_LINKS_SHOWN]))
            more = len(targets) - _LINKS_SHOWN
            parts.append(f"{relation}: {shown}" + (f" and {more} more" if more > 0 else ""))
    return "   ".join(parts)
