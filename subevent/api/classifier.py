"""Training the contextual classifier, acquiring pairs with it, and its intrinsic evaluation (sections 5 to 7)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from subevent.errors import InputError
from subevent.experiments.classifier import shipped, table1
from subevent.experiments.classifier.coverage import coverage
from subevent.experiments.classifier.reports import held_out_rows
from subevent.experiments.relations.datasets import read_dataset
from subevent.kg.store import Store
from subevent.models.classifier.folder import classifier_folder, read_details
from subevent.models.classifier.priors import weighed
from subevent.models.classifier.scoring import StoredClassifier
from subevent.models.common.labels import labelled
from subevent.models.scorer.confidence import confidence_both_ways
from subevent.stages.acquire import ACQUIRE
from subevent.stages.adaptation import adapt
from subevent.stages.classifier import CLASSIFIER, UNCHECKED_CLASSIFIER
from subevent.stages.ingest import project_rules
from subevent.stages.pipeline import require_graph, update_graph
from subevent.stages.runner import running
from subevent.workspace import PathLike, Rows, Workspace
from subevent.workspace.contents import open_shards

SYSTEMS = ("patterns", "unchecked", "checked", "combined", "shipped")


def train_classifier(workspace: Workspace) -> Rows:
    workspace.require_project()
    with running(workspace) as runner:
        require_graph(runner)
        if workspace.settings.classifier.in_use or not workspace.settings.check.scorer:
            return held_out_rows(runner.update(CLASSIFIER).report)
        rows = adapt(workspace)
        update_graph(runner)
        return rows


def acquire(workspace: Workspace, model: PathLike | None, keep_model: bool) -> dict[str, Any]:
    workspace.require_project()
    with running(workspace, keep_model) as runner:
        if model is not None:
            folder = classifier_folder(Path(model).expanduser().resolve())
            read_details(folder)
            workspace.save_setting("classifier.model", str(folder))
        require_graph(runner)
        acquired = runner.update(ACQUIRE)
        if not workspace.settings.classifier.in_use:  # or the next build would take these pairs away
            workspace.save_setting("classifier.acquire", True)
        update_graph(runner)
        return acquired.counts()


def evaluate_classifier(workspace: Workspace, path: PathLike, dataset: str, systems: Sequence[str]) -> Rows:
    if unknown := set(systems) - set(SYSTEMS):
        raise InputError(f"There is no system {min(unknown)!r}; choose from {', '.join(SYSTEMS)}.")
    gold, wanted = table1.gold_pairs(Path(path), dataset), set(systems or SYSTEMS[:-1])
    rules, precision = project_rules(workspace), workspace.settings.classifier.scoring_precision
    parses, seed = table1.parsed(gold, rules.settings.parser), workspace.settings.seed
    predicted, across = {"patterns": table1.by_patterns(gold, parses, rules.patterns)}, []
    if wanted - {"patterns", "shipped"}:
        workspace.require_project()
        with running(workspace) as runner, open_shards(workspace) as shards:
            require_graph(runner)
            if "unchecked" in wanted:
                scorer = StoredClassifier.of(runner.update(UNCHECKED_CLASSIFIER).folder, precision)
                _, predicted["unchecked"] = scorer.score(gold, shards)
            if wanted & {"checked", "combined"}:
                scorer = StoredClassifier.of(runner.update(CLASSIFIER).folder, precision)
                probabilities, predicted["checked"] = scorer.score(gold, shards)
    if "combined" in wanted:
        pairs = table1.phrases(gold, parses, rules.patterns.nouns)
        predicted["combined"] = labelled(weighed(probabilities, confidence_both_ways(pairs)), scorer.cut)
    if "shipped" in wanted:
        found = shipped.predictions(read_dataset(path, dataset), dataset, rules.settings.parser)
        predicted["shipped"] = found.filter(scope="intra")["predicted"].to_numpy()
        if len(cross := found.filter(scope="cross")):  # no pattern finds such a pair
            labels = cross["predicted"].to_numpy()
            across = table1.rows(cross, {"patterns": np.zeros_like(labels), "shipped": labels}, seed, "cross")[1:]
    return [row for row in table1.rows(gold, predicted, seed) if row["system"] in wanted] + across


def evaluate_coverage(workspace: Workspace, path: PathLike, dataset: str, texts: PathLike | None) -> Rows:
    pairs = Store(workspace.database.graph()).edges("HAS_SUBEVENT").rows()
    return coverage(pairs, Path(path).expanduser(), dataset, Path(texts).expanduser() if texts else None)
