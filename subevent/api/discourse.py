"""Scoring implicit discourse relation classification."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from subevent import progress
from subevent.api.experimenting import (
    deliver_report,
    knowledge_source,
    report_paths,
    runnable_systems,
)
from subevent.experiments.discourse import table3
from subevent.experiments.discourse.readers import read_corpus
from subevent.experiments.reports import ExperimentReport
from subevent.models.common.hub import encoder_stamp
from subevent.models.discourse import inputs
from subevent.models.discourse.network import SYSTEMS
from subevent.settings.discourse import WORD_VECTORS
from subevent.workspace import PathLike, Rows, Workspace
from subevent.workspace.contents import word_vectors, word_vectors_stamp

_DIFFERENCES = {
    "gdtb": "The paper's figures are for PDTB 2.0, which is licensed. GDTB has other genres, PDTB 3's senses and "
    "far fewer implicit relations, so only the gains compare.",
    "pdtb": "The reader of PDTB 2.0 follows its documented format and has not been run on the corpus.",
}


def evaluate_discourse(
    workspace: Workspace,
    path: PathLike,
    dataset: str,
    systems: Sequence[str],
    knowledge: PathLike | None,
    train_share: float,
    outputs: Sequence[PathLike],
    **settings: Any,
) -> Rows:
    paths = report_paths(workspace, outputs, path, knowledge)
    chosen, seed, name = workspace.settings.discourse.changed(**settings), workspace.settings.seed, dataset.lower()
    corpus, source = table3.DiscourseCorpus(read_corpus(Path(path), name)), knowledge_source(workspace, knowledge)
    ours, seeds = runnable_systems(systems, SYSTEMS, source), range(seed, seed + chosen.seeds)
    for row in corpus.counts():
        senses = ", ".join(f"{count:,} {sense}" for sense, count in row.items() if sense != "part")
        progress.log.info("Implicit relations in %s: %s.", row["part"], senses)
    static, encoder = chosen.encoder == WORD_VECTORS, workspace.resolve(chosen.encoder)
    experiment = table3.Experiment(
        corpus,
        chosen,
        lambda: (
            inputs.static_reader(word_vectors(workspace))
            if static
            else inputs.contextual_reader(encoder, chosen.precision)
        ),
        word_vectors_stamp(workspace) if static else encoder_stamp(encoder),
        workspace.resolve(workspace.settings.ingest.parser),
        source,
        workspace.folder / "derived" / "discourse",
        train_share,
    )
    with workspace.writing():
        runs = {system: experiment.runs(system, seeds) for system in ours}
    by_seed = [
        {"system": system, "seed": number}
        | {part: round(corpus.macro_f1(part, senses), 1) for part, senses in run._asdict().items()}
        for system, own in runs.items()
        for number, run in zip(seeds, own, strict=True)
    ]
    details = {"settings": chosen.model_dump(), "knowledge": source and source.folder, "macro_f1": by_seed}
    rows, notes = table3.table(corpus, runs, seed, train_share < 1), [_DIFFERENCES[name.removesuffix("2")]]
    notes += [f"Each seed learnt from a draw of {train_share:.0%} of the training documents."] * (train_share < 1)
    return deliver_report(
        ExperimentReport(f"Implicit relations in {name}", rows, corpus.counts(), notes, details), paths
    )
