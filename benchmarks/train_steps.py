"""Fit a shipped model of steps, after reporting how one that learnt from four fifths of the labels does on the rest.

python benchmarks/train_steps.py likeness
python benchmarks/train_steps.py steps wiki=BUILT_PROJECT aviation=BUILT_PROJECT construction=BUILT_PROJECT

The concepts of a project come from the first model, so build the projects after fitting it.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import GroupShuffleSplit

from subevent import vectors
from subevent.models.common.types import Floats
from subevent.models.scorer.confidence import prior
from subevent.models.steps import likeness, model, training
from subevent.models.steps.fitting import Recipe, fit
from subevent.stages.steps import stored_index
from subevent.workspace import Workspace

LABELS = Path(__file__).parents[1] / "labels"


def labels(name: str) -> pl.DataFrame:
    return pl.read_csv(LABELS / f"{name}.tsv", separator="\t")


def held_out(matrix: Floats, wanted: Floats, groups: pl.Series, recipe: Recipe) -> list[tuple[Floats, Floats]]:
    """Return each output's known labels and guesses, for a fifth of the groups that the networks did not see."""
    taught, rest = next(GroupShuffleSplit(1, test_size=0.2, random_state=0).split(matrix, groups=groups))
    guesses = fit(matrix[taught], wanted[taught], recipe._replace(networks=1)).predict(matrix[rest])
    columns = zip(wanted[rest].T, guesses.T, strict=True)
    return [(truth[~np.isnan(truth)], guess[~np.isnan(truth)]) for truth, guess in columns]


def fit_likeness() -> None:
    pairs = training.labelled_pairs(labels("wordings"), labels("steps"))
    matrix, wanted = training.likeness_examples(pairs, vectors.load())
    outputs = held_out(matrix, wanted, pairs["first"] + pairs["second"], training.LIKENESS)
    same, repeats = (average_precision_score(truth >= 0.5, guess) for truth, guess in outputs)
    print(f"{len(pairs):,} pairs. Average precision on unseen ones: the same {same:.2f}, repeats {repeats:.2f}")
    fit(matrix, wanted, training.LIKENESS).save(likeness.WEIGHTS)


def fit_steps(projects: dict[str, str]) -> None:
    indexes = {corpus: stored_index(Workspace(folder)) for corpus, folder in projects.items()}
    tables = [
        table
        for corpus, index in indexes.items()
        for table in training.labelled_candidates(index, labels("steps").filter(corpus=corpus))
    ]
    examples = [training.step_examples(table, prior, vectors.load()) for table in tables]
    matrix, wanted = map(np.concatenate, zip(*examples, strict=True))
    events = pl.concat(table["event_term"] for table in tables)
    step, essential, phase = held_out(matrix, wanted, events, training.STEPS)
    print(
        f"{len(events):,} rows of {events.n_unique()} events. On unseen events: AUC {roc_auc_score(*step):.3f}, and "
        f"{roc_auc_score(*essential):.3f} for the essential steps; phases correlate by {np.corrcoef(*phase)[0, 1]:.2f}"
    )
    # The networks are too sure of an event that they have not seen, so their log-odds are scaled to suit one.
    slopes = [LogisticRegression().fit(guess[:, None], truth).coef_.item() for truth, guess in (step, essential)]
    fit(matrix, wanted, training.STEPS).scaled(np.float32([*slopes, 1])).save(model.WEIGHTS)


if __name__ == "__main__":
    torch.set_flush_denormal(True)
    if sys.argv[1] == "likeness":
        fit_likeness()
    else:
        fit_steps(dict(each.split("=", 1) for each in sys.argv[2:]))
