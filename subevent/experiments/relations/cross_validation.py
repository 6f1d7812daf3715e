"""Five-fold cross-validation of each system, and its table (subevent paper, Tables 2, 4 and 5)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from subevent import progress
from subevent.experiments import metrics
from subevent.experiments.relations import prior, published
from subevent.experiments.relations.task import FOLDS, Split, Task
from subevent.experiments.reports import gain_columns, score_columns
from subevent.files import fingerprint
from subevent.models.common.storage import cached_arrays
from subevent.models.common.types import Floats, Indices
from subevent.models.embeddings.knowledge_source import KnowledgeSource
from subevent.models.relations import model
from subevent.models.relations.document import SCOPES
from subevent.models.relations.example import Example
from subevent.models.relations.knowledge import BASE, PRIOR
from subevent.models.relations.preparing import FEATURES_VERSION, Preparer
from subevent.models.relations.prior_model import PriorModel
from subevent.settings.relations import RelationSettings

Predictions = list[Indices]
"""The class of each instance, for each document of a task."""


class Fold(NamedTuple):
    classes: Indices
    probabilities: Floats
    thresholds: Floats
    epochs: Indices


@dataclass(frozen=True)
class Experiment:
    task: Task
    preparer: Preparer
    settings: RelationSettings
    knowledge: KnowledgeSource | None

    def fingerprint(self, system: str, seed: int) -> str:
        knowledge = self.knowledge.fingerprint if self.knowledge and system != BASE else None
        method = (
            FEATURES_VERSION,
            model.FORMAT.version,
            self.preparer.stamps,
            self.settings.model_dump(exclude={"seeds"}),
        )
        used = (knowledge, prior.stamp()) if system == PRIOR else knowledge
        return fingerprint(method, self.task.fingerprint(), system, used, seed)

    def examples(self, system: str) -> list[Example]:
        """Return the examples with the system's features. A prior is not among them, as it depends on the fold."""
        plain = self.task.examples(self.preparer, self.settings.recipe)
        encoder = self.knowledge.encoder if self.knowledge and system != PRIOR else None
        return [self.preparer.with_knowledge(example, system, encoder) for example in plain]

    @cached_property
    def _bare_examples(self) -> list[Example]:
        """The examples with only their pairs, which need no text encoder."""
        return self.task.examples(self.preparer, "pair")

    @cached_property
    def _prior_terms(self) -> list[Floats]:
        assert self.knowledge is not None
        phrases = [self.preparer.phrases(example) for example in self._bare_examples]
        return prior.terms(self.task.relation, self.knowledge.encoder, self._bare_examples, phrases)

    def fit(self, examples: Sequence[Example], split: Split, system: str, seed: int) -> model.RelationModel:
        training, validation = ([examples[i] for i in part] for part in (split.training, split.validation))
        return model.fit(training, validation, self.task.relation, system, self.task.exhaustive, self.settings, seed)

    def cross_validate(
        self, system: str, seeds: Sequence[int], folder: Path, size: int | None = None
    ) -> list[Predictions]:
        """Return each seed's predictions, from the models that never saw the documents. Folds are kept in `folder`.

        With `size`, each fold learns from that many gold documents, which the seed draws. Only a prior can do with 0.
        """
        task, prepared = self.task, cache(partial(self.examples, system))

        def run(split: Split, seed: int) -> Fold:
            examples = self._bare_examples if size == 0 else prepared()
            untested = sorted(set(range(len(examples))) - set(split.test))
            if system == PRIOR:
                examples = prior.with_priors(examples, self._prior_terms, untested)
            fitted = (
                PriorModel([examples[i] for i in untested], task.relation, task.exhaustive, self.settings.consistent)
                if size == 0
                else self.fit(examples, split, system, seed)
            )
            test = [examples[i] for i in split.test]
            probabilities = fitted.probabilities(test)
            classes = np.concatenate(list(map(fitted.decode, test, probabilities)))
            design = fitted.design
            return Fold(classes, np.vstack(probabilities), np.array(design.thresholds), np.array(design.epochs))

        runs = []
        subject = task.relation if size is None else f"{task.relation}, {size} documents"
        with progress.task(f"Cross-validating {system} ({subject})", FOLDS * len(seeds)) as advance:
            for seed in seeds:
                predicted: dict[int, Indices] = {}
                key = self.fingerprint(system, seed) + ("" if size is None else f"-from-{size}")
                for number in range(FOLDS):
                    split = task.split(number) if size is None else task.drawn_split(number, size, seed)
                    fold = cached_arrays(
                        folder / f"{key}-{number}.npz", Fold, partial(run, split, FOLDS * seed + number)
                    )
                    ends = np.cumsum([len(task.instances[i]) for i in split.test])
                    predicted.update(zip(split.test, np.split(fold.classes, ends[:-1]), strict=True))
                    advance(1)
                runs.append([predicted[position] for position in sorted(predicted)])
        return runs


def document_counts(task: Task, runs: Sequence[Predictions], scope: str) -> Indices:
    """Documents by runs by (correct, predicted, gold), over the two directed classes."""
    counts = []
    for position, instances in enumerate(task.instances):
        gold = np.array([instance.label for instance in instances])
        chosen = np.array([scope in ("all", instance.scope) for instance in instances])
        counts.append([metrics.micro_counts(gold[chosen], run[position][chosen]) for run in runs])
    return np.array(counts)


def table(
    task: Task, systems: Mapping[str, Sequence[Predictions]], seed: int, drawn: bool = False
) -> list[dict[str, Any]]:
    """Scores pooled over the test folds and averaged over seeds, with each system's gain over `base`.

    Where the seeds have `drawn` the training documents, the intervals cover that chance too.
    """
    rows, paper = [], {} if drawn else published.F1.get((task.dataset, task.relation), {})
    for scope in (*SCOPES, "all"):
        counts = {system: document_counts(task, runs, scope) for system, runs in systems.items()}
        for system, own in counts.items():
            compared = BASE in counts and system != BASE
            gain = metrics.paired_bootstrap(counts[BASE], own, seed, resample_runs=drawn) if compared else None
            rows.append(
                {"relation": task.relation, "system": system, "scope": scope}
                | score_columns([metrics.scores(*run) for run in own.sum(0)])
                | {"paper": paper[system][SCOPES.index(scope)] if system in paper and scope in SCOPES else None}
                | gain_columns(gain)
            )
    return rows


def fold_scores(task: Task, systems: Mapping[str, Sequence[Predictions]]) -> list[dict[str, Any]]:
    """The F1 of each seed in each test fold."""
    folds, rows = np.array(task.folds), []
    for system, runs in systems.items():
        for scope in SCOPES:
            counts = document_counts(task, runs, scope)
            for fold in range(FOLDS):
                scores = metrics.f1(counts[folds == fold].sum(0)).round(1).tolist()
                rows.append({"relation": task.relation, "system": system, "scope": scope, "fold": fold, "f1": scores})
    return rows
