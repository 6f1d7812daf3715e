"""Fit the shipped model of steps, and report how it does on events that it has not seen.

python benchmarks/train_steps.py labels/steps.tsv wiki=BUILT_PROJECT aviation=BUILT_PROJECT construction=BUILT_PROJECT
"""

import sys

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

from subevent import vectors
from subevent.models.scorer.confidence import load_judge
from subevent.models.steps import training
from subevent.models.steps.model import WEIGHTS
from subevent.stages.steps import stored_index
from subevent.workspace import Workspace


def main(labels: pl.DataFrame, projects: dict[str, str]) -> None:
    parts, prior = [], load_judge()
    for corpus, folder in projects.items():
        for candidates in training.labelled_candidates(stored_index(Workspace(folder)), labels.filter(corpus=corpus)):
            parts.append((*training.examples(candidates, prior, vectors.load()), candidates["event_term"].to_numpy()))
    matrix, phases, events = map(np.concatenate, zip(*parts, strict=True))
    odds, guesses = np.empty(len(phases)), np.empty(len(phases))
    for taught, held_out in GroupKFold(3).split(matrix, groups=events):
        odds[held_out], guesses[held_out] = training.fit(matrix[taught], phases[taught]).predict(matrix[held_out])
    is_step = phases > 0
    print(
        f"{len(phases):,} rows of {len(set(events))} events, {is_step.mean():.0%} steps. On unseen events: AUC "
        f"{roc_auc_score(is_step, odds):.3f}; "
        f"correlation of phases {np.corrcoef(phases[is_step], guesses[is_step])[0, 1]:.2f}"
    )
    training.fit(matrix, phases).save(WEIGHTS)


if __name__ == "__main__":
    main(pl.read_csv(sys.argv[1], separator="\t"), dict(each.split("=", 1) for each in sys.argv[2:]))
