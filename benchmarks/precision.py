"""The scorer against labelled pairs of the published candidates.

    python benchmarks/precision.py PUBLISHED_KB_FOLDER LABELS.tsv

A label file has `parent`, `child`, and a `label…` column for each labeller. Only rows on which they agree are scored.
Without the scorer, the seed matters much, so those figures are means of several seeds.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from subevent import Phrase, Project, vectors
from subevent.experiments.precision import wilson
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.kg import candidates, semantic_check
from subevent.models.scorer.confidence import by_agreement
from subevent.models.scorer.scorer import shipped_scorer
from subevent.stages.runner import running
from subevent.stages.statements import STATEMENTS, stated_pairs
from subevent.workspace import Workspace
from subevent.workspace.contents import open_imports, word_vectors

SEEDS = (*range(1, 8), 13)
VARIANTS: dict[str, dict[str, Any]] = {
    "default": {},
    "no definitions": {"definitions": 0},
    "16 runs": {"runs": 16},
    "no scorer": {"scorer": False, "runs": 16},
    "no scorer, no definitions": {"scorer": False, "runs": 16, "definitions": 0},
    "no scorer, one run": {"scorer": False, "runs": 1},
}


def labelled(path: Path) -> pl.DataFrame:
    votes = pl.col("^label.*$") == "Y"
    table = pl.read_csv(path, separator="\t", quote_char=None).with_columns(right=pl.all_horizontal(votes))
    table = table.filter(pl.col("right") == pl.any_horizontal(votes))
    source, target = ([str(Phrase.parse(text)) for text in table[side]] for side in ("parent", "child"))
    return table.with_columns(source=pl.Series(source), target=pl.Series(target))


def scored(project: Project, seed: int, **changes: Any) -> pl.DataFrame:
    """The candidates as `check` scores them, before any statement is weighed in."""
    workspace, settings = Workspace(project.folder), project.settings.check.changed(**changes)
    pairs = candidates.merged(stated_pairs(workspace, "subevent"), open_imports(workspace).pairs("candidates"))
    checked, _ = semantic_check.construct(pairs, word_vectors(workspace), settings)
    semantic_check.cluster(checked, settings, seed, project.settings.workers)
    if settings.scorer:
        return shipped_scorer().judge(checked.candidates, vectors.load())
    return by_agreement(checked.candidates)


def share(right: pl.Series) -> str:
    low, high = wilson(right.mean(), len(right))
    return f"{right.mean():.1%} ({low:.1%} to {high:.1%}, n={len(right)})"


def stability(project: Project, first: pl.DataFrame) -> None:
    threshold = project.settings.check.threshold
    differ = (first["confidence"] >= threshold) != (scored(project, 1)["confidence"] >= threshold)
    print(f"Verdicts that differ between two seeds: {differ.mean():.2%} of {len(first):,}")


def ranking(table: pl.DataFrame, labels: pl.DataFrame, recall: float) -> tuple[float, pl.Series]:
    """Return the AUC, and the labels of the most confident pairs that reach the recall."""
    rows = labels.join(table, on=PAIR_COLUMNS, maintain_order="left")
    # Pairs of equal confidence are taken in the file's order, which is random.
    ranked = rows.sort("confidence", descending=True, maintain_order=True)["right"]
    top = ranked[: int((ranked.cum_sum() < recall * ranked.sum()).sum()) + 1]
    return roc_auc_score(rows["right"], rows["confidence"]), top


def spread(shares: list[Any]) -> str:
    return f"{np.mean(shares):.1%} ({min(shares):.1%} to {max(shares):.1%} over the seeds)"


def published(folder: Path, labels: pl.DataFrame) -> None:
    lines = (folder / "valid_pairs.txt").read_text(encoding="utf-8").splitlines()
    kept = [line.partition(" | ")[0] for line in lines]
    authors = labels.filter(pl.format("< {} > -> < {} >", "parent", "child").is_in(kept))["right"]
    recall = authors.sum() / labels["right"].sum()
    print(f"Authors' check: {share(authors)} at recall {recall:.1%}")
    with tempfile.TemporaryDirectory() as scratch, Project(Path(scratch) / "project") as project:
        project.import_pairs([folder / "valid_pairs.txt", folder / "invalid_pairs.txt"])
        with running(Workspace(project.folder)) as runner:
            runner.update(STATEMENTS)
        for name, changes in VARIANTS.items():
            if "scorer" in changes:
                areas, tops = zip(
                    *(ranking(scored(project, seed, **changes), labels, recall) for seed in SEEDS), strict=True
                )
                print(f"{name}: AUC {np.mean(areas):.3f}, precision {spread([top.mean() for top in tops])}")
                continue
            table = scored(project, project.settings.seed, **changes)
            area, top = ranking(table, labels, recall)
            print(f"{name}: AUC {area:.3f}, precision {share(top)}")
            if not changes:
                rows = labels.join(table, on=PAIR_COLUMNS)
                accepted = rows.filter(pl.col("confidence") >= project.settings.check.threshold)["right"]
                print(f"  at the threshold: {share(accepted)}, recall {accepted.sum() / rows['right'].sum():.1%}")
                stability(project, table)


if __name__ == "__main__":
    published(Path(sys.argv[1]), labelled(Path(sys.argv[2])))
