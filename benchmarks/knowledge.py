"""What the graph's knowledge adds downstream: learning curves, the paper's recipe, discourse and detection.

python benchmarks/knowledge.py CORPORA OUTPUT [--part PART ...] [--knowledge FOLDER]

CORPORA holds the folders hieve, eventstoryline, tempeval3, matres, causal-timebank, gdtb, minion-en and tabari.
OUTPUT gets a JSON report for each part, the plot curves.png, and a project that keeps features and finished runs. A
second run with another encoder therefore trains only the networks that read it.
"""

import argparse
from pathlib import Path

import numpy as np

from subevent import Project, progress
from subevent.cli.output import Format, print_rows
from subevent.experiments.metrics import paired_bootstrap
from subevent.experiments.relations.cross_validation import Experiment, document_counts
from subevent.experiments.relations.priors import PRIORS
from subevent.experiments.relations.task import read_tasks
from subevent.experiments.reports import ExperimentReport, gain_columns, write_report
from subevent.files import read_json, write_json
from subevent.models.common.hub import SMALL_ENCODER
from subevent.models.embeddings.encoder import encoder_path
from subevent.models.embeddings.knowledge_source import KnowledgeSource
from subevent.models.relations.knowledge import SYSTEMS
from subevent.models.relations.preparing import Preparer
from subevent.settings import Settings
from subevent.workspace import Rows

CURVES = {"hieve": "hieve", "esc": "eventstoryline", "timebank": "tempeval3"}
CONFIRMATIONS = {"matres": "matres", "causal-timebank": "causal-timebank"}
PAIR_RECIPE = {"recipe": "pair", "authors_labels": True, "final_epochs": 0, "consistent": False}
SMALL_AND_SHORT = {"encoder": SMALL_ENCODER, "learning_rate": 2e-4, "epochs": 3, "seeds": 1}
PARTS = [*CURVES, *CONFIRMATIONS, "untuned-folds", "pair", "discourse", "detection"]
TUNED_FOLDS = (1, 2)
SHARE, DRAWS = 0.1, 5


def measure(part: str, corpora: Path, folder: Path, knowledge: str) -> Rows:
    project = Project(folder)
    if part == "untuned-folds":
        return [row for name in CURVES for row in untuned_folds(corpora, name, folder, knowledge)]
    if part == "pair":
        options = {"systems": SYSTEMS, "knowledge": knowledge, "scope": "intra"}
        return project.evaluate_relations(corpora / "hieve", "hieve", **options, **PAIR_RECIPE, **SMALL_AND_SHORT)
    if part == "discourse":
        return project.evaluate_discourse(corpora / "gdtb", "gdtb", knowledge=knowledge, train_share=SHARE, epochs=15)
    if part == "detection":
        return [row for seed in range(1, DRAWS + 1) for row in detection(corpora, folder, knowledge, seed)]
    return project.evaluate_relations(
        corpora / (CURVES | CONFIRMATIONS)[part],
        part,
        systems=["base", *PRIORS],
        knowledge=knowledge,
        train_documents=[0, 5, 10, 20, "all"] if part in CURVES else [0, 5, 20],
    )


def untuned_folds(corpora: Path, name: str, folder: Path, knowledge: str) -> Rows:
    """The gain of `knowledge` over all pairs, on the test folds that did not settle its method."""
    settings, cache = Settings.load(), folder / "derived" / "relations"
    [task], chosen = read_tasks(corpora / CURVES[name], name), settings.relations
    preparer = Preparer(chosen.encoder, settings.ingest.parser, cache)
    experiment = Experiment(task, preparer, chosen, KnowledgeSource(encoder_path(knowledge)))
    seeds, untuned, rows = range(settings.seed, settings.seed + chosen.seeds), ~np.isin(task.folds, TUNED_FOLDS), []
    for size in (5, 20):
        runs = (experiment.cross_validate(system, seeds, cache / "folds", size) for system in ("base", "knowledge"))
        base, ours = (document_counts(task, each, "all")[untuned] for each in runs)
        gain = paired_bootstrap(base, ours, settings.seed, resample_runs=True)
        rows.append({"corpus": name, "train_documents": size} | gain_columns(gain))
    return rows


def detection(corpora: Path, folder: Path, knowledge: str, seed: int) -> Rows:
    project = Project(folder, seed=seed, detector={"encoder": "", "embeddings": knowledge})
    dictionary = corpora / "tabari" / "CAMEO.080612.verbs"
    rows = project.evaluate_detection(corpora / "minion-en", "minion", dictionary=dictionary, train_share=SHARE)
    return [{"seed": seed} | row for row in rows if row["system"] in ("patterns", "expanded")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--knowledge", default="shipped", help="an exported encoder; default: the shipped one")
    given = parser.parse_args()
    progress.show()
    given.output.mkdir(parents=True, exist_ok=True)
    for part in given.part or PARTS:
        rows = measure(part, given.corpora, given.output / "project", given.knowledge)
        write_json(given.output / f"{part}.json", rows)
        print_rows(rows, Format.TABLE)
    if all((given.output / f"{part}.json").exists() for part in CURVES):
        rows = [row for part in CURVES for row in read_json(given.output / f"{part}.json") if row["scope"] != "all"]
        report = ExperimentReport("HiEve, ESC and TimeBank", rows, [], [], {})
        write_report(report, given.output / "curves.png")


if __name__ == "__main__":
    main()
