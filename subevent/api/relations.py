"""Training and scoring models of subevent, temporal and causal relations between event mentions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from subevent import progress
from subevent.api.experimenting import (
    KNOWLEDGE_HINT,
    deliver_report,
    experiment_output,
    knowledge_source,
    report_paths,
    runnable_systems,
)
from subevent.errors import InputError
from subevent.experiments.relations import cross_validation, exchange, published
from subevent.experiments.relations.cross_validation import Experiment, Predictions
from subevent.experiments.relations.exchange import read_predictions
from subevent.experiments.relations.priors import ANNOTATE, KNOWLEDGE, PRIORS
from subevent.experiments.relations.task import ALL, Task, read_tasks, training_sizes
from subevent.experiments.reports import SIZE, ExperimentReport
from subevent.models.common.hub import absolute_name
from subevent.models.relations.knowledge import BASE, EMBEDDINGS, SYSTEMS
from subevent.models.relations.preparing import Preparer
from subevent.settings.relations import RelationSettings
from subevent.stages.relation_model import RelationTraining
from subevent.stages.runner import running
from subevent.workspace import PathLike, Rows, Workspace

_CACHE = "derived/relations"


def evaluate_relations(
    workspace: Workspace,
    path: PathLike,
    dataset: str,
    relation: str | None,
    systems: Sequence[str],
    knowledge: PathLike | None,
    predictions: PathLike | None,
    texts: PathLike | None,
    documents: int | None,
    train_documents: int | str | Sequence[int | str],
    scope: str,
    outputs: Sequence[PathLike],
    **settings: Any,
) -> Rows:
    paths = report_paths(workspace, outputs, path, texts, knowledge, predictions)
    chosen, seed = _relation_settings(workspace, **settings), workspace.settings.seed
    tasks = _relation_tasks(path, dataset, relation, chosen, texts, documents, scope=scope)
    sizes = training_sizes(train_documents, tasks)
    if sizes and predictions is not None:
        raise InputError("--predictions come from one training run; leave out --train-documents to score them.")
    given = {} if predictions is None else read_predictions(Path(predictions).expanduser(), tasks)
    source = knowledge_source(workspace, knowledge) if systems or not given else None
    offered = (*SYSTEMS, *PRIORS) if systems else (*SYSTEMS, KNOWLEDGE) if sizes else SYSTEMS
    ours = runnable_systems(systems, offered, source, self_sufficient={ANNOTATE}) if systems or not given else []
    if 0 in sizes and not PRIORS.keys() & ours:
        remedy = f"add --system {KNOWLEDGE}" if source else f"add --system {ANNOTATE}, or {KNOWLEDGE_HINT}"
        raise InputError(f"Only the systems {KNOWLEDGE} and {ANNOTATE} can do with 0 gold documents; {remedy}.")
    seeds, name = range(seed, seed + chosen.seeds), tasks[0].dataset
    notes = [published.DIFFERENCES.get(name, f"The paper has no figures for {name}.")]
    notes += [f"Only the first {documents} documents were used."] if documents else []
    details = {"settings": chosen.model_dump(), "seeds": list(seeds), "knowledge": source and source.folder}
    report = ExperimentReport(f"Event relations in {name}", [], [], notes, details | {"folds": []})
    for task in (task for task in tasks if not given or task.relation in given):
        report.counts.extend(_announced_counts(task))
        experiment = Experiment(task, _preparer(workspace, chosen), chosen, source) if ours else None
        for size in sizes or [None]:
            runs = _cross_validated(workspace, experiment, ours, seeds, size) if experiment else {}
            runs |= {"predictions": [given[task.relation]]} if given else {}
            point = {SIZE: ALL if size is None else size} if sizes else {}
            report.rows.extend(point | row for row in cross_validation.table(task, runs, seed, drawn=size is not None))
            report.details["folds"] += [point | row for row in cross_validation.fold_scores(task, runs)]
    return deliver_report(report, paths)


def train_relations(
    workspace: Workspace,
    path: PathLike,
    dataset: str,
    relation: str | None,
    system: str | None,
    knowledge: PathLike | None,
    texts: PathLike | None,
    documents: int | None,
    **settings: Any,
) -> Rows:
    chosen, system = _relation_settings(workspace, **settings), system or (EMBEDDINGS if knowledge else BASE)
    source = None if system == BASE else knowledge_source(workspace, knowledge)
    runnable_systems([system], SYSTEMS, source)
    tasks = _relation_tasks(path, dataset, relation, chosen, texts, documents, for_use=True)
    with running(workspace) as runner:
        experiments = (Experiment(task, _preparer(workspace, chosen), chosen, source) for task in tasks)
        return [runner.update(RelationTraining(experiment, system)).model_dump() for experiment in experiments]


def export_instances(
    workspace: Workspace,
    path: PathLike,
    dataset: str,
    output: PathLike,
    relation: str | None,
    knowledge: PathLike | None,
    texts: PathLike | None,
    documents: int | None,
) -> int:
    target, chosen = experiment_output(workspace, output, path, texts, knowledge), _relation_settings(workspace)
    exchange.require_writable(target)
    tasks, source = (
        _relation_tasks(path, dataset, relation, chosen, texts, documents),
        knowledge_source(workspace, knowledge),
    )
    if source is None:
        progress.log.warning("Writing no knowledge features, as there is no subevent knowledge; %s.", KNOWLEDGE_HINT)
    count = exchange.write_instances(tasks, _preparer(workspace, chosen, cached=False), source, target)
    progress.log.info("Wrote %s instances to %s.", f"{count:,}", output)
    return count


def _cross_validated(
    workspace: Workspace, experiment: Experiment, systems: Sequence[str], seeds: Sequence[int], size: int | None
) -> dict[str, list[Predictions]]:
    if size == 0:
        systems = [system for system in systems if system in PRIORS]
    with workspace.writing():
        folder = workspace.folder / _CACHE / "folds"
        return {system: experiment.cross_validate(system, seeds, folder, size) for system in systems}


def _relation_settings(workspace: Workspace, **changes: Any) -> RelationSettings:
    chosen = workspace.settings.relations.changed(**changes)
    return chosen.changed(encoder=absolute_name(workspace.resolve(chosen.encoder)))


def _preparer(workspace: Workspace, settings: RelationSettings, cached: bool = True) -> Preparer:
    cache = workspace.folder / _CACHE if cached else None
    return Preparer(settings.encoder, workspace.resolve(workspace.settings.ingest.parser), cache, settings.precision)


def _relation_tasks(
    path: PathLike,
    dataset: str,
    relation: str | None,
    settings: RelationSettings,
    texts: PathLike | None,
    documents: int | None,
    for_use: bool = False,
    scope: str = "all",
) -> list[Task]:
    folder = None if texts is None else Path(texts).expanduser()
    return read_tasks(Path(path), dataset, relation, settings.authors_labels, folder, documents, for_use, scope)


def _announced_counts(task: Task) -> Rows:
    def beside(row: dict[str, Any], kind: str) -> str:
        paper = row[f"paper_{kind}"]
        return f"{row[kind]:,} {kind}" + ("" if paper is None else f" (the paper: {paper:,})")

    counts = task.counts()
    for row in counts:
        progress.log.info(
            "%s, %s: %s, %s.", task.relation, row["scope"], beside(row, "positives"), beside(row, "negatives")
        )
    return counts
