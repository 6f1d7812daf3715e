"""Five-fold cross-validation of each system, and its table (subevent paper, Tables 2, 4 and 5)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from subevent import progress
from subevent.experiments import metrics
from subevent.experiments.relations import priors, published
from subevent.experiments.relations.graph_terms import GraphTerms
from subevent.experiments.relations.priors import ANNOTATE, BOTH, LABELLING, PRIORS
from subevent.experiments.relations.task import ALL, FOLDS, Split, Task
from subevent.experiments.reports import gain_columns, score_columns
from subevent.files import fingerprint
from subevent.models.common.storage import cached_arrays
from subevent.models.common.types import Floats, Indices
from subevent.models.embeddings.knowledge_source import KnowledgeSource
from subevent.models.relations import decoding, model
from subevent.models.relations.document import SCOPES
from subevent.models.relations.example import Example, by_example
from subevent.models.relations.knowledge import BASE
from subevent.models.relations.preparing import FEATURES_VERSION, Preparer
from subevent.models.statements.weights import shipped_stamp
from subevent.settings.relations import RelationSettings

Predictions = list[Indices]
"""The class of each instance, for each document of a task."""

_SHARE_OF_ALL_PAIRS, _SHARE_OF_ANNOTATED_PAIRS = 0.1, 0.5
"""How many of the pairs are taken to be related where no gold document tells."""


class Fold(NamedTuple):
    """The probabilities that a network gave."""

    test: Floats
    reference: Floats
    """Those of the documents that set the thresholds."""


@dataclass(frozen=True)
class Experiment:
    task: Task
    preparer: Preparer
    settings: RelationSettings
    knowledge: KnowledgeSource | None
    _terms: dict[str, Sequence[Floats]] = field(default_factory=dict)
    _starts: dict[tuple[str, int], model.RelationModel] = field(default_factory=dict)

    def fingerprint(self, system: str, seed: int) -> str:
        graph = self.knowledge.fingerprint if self.knowledge and system != BASE else None
        knowledge = shipped_stamp() if system == ANNOTATE else graph
        method = (
            FEATURES_VERSION,
            model.FORMAT.version,
            self.preparer.stamps,
            self.settings.model_dump(exclude={"seeds"}),
        )
        key = fingerprint(method, self.task.fingerprint(), system, knowledge, seed)
        return fingerprint(key, priors.VERSION) if system in PRIORS else key

    def examples(self, system: str) -> list[Example]:
        """Return the examples with the system's features."""
        plain = self.task.examples(self.preparer, self.settings.recipe)
        encoder = self.knowledge.encoder if self.knowledge and system not in PRIORS else None
        return [self.preparer.with_knowledge(example, system, encoder) for example in plain]

    def fit(
        self, examples: Sequence[Example], split: Split, system: str, seed: int
    ) -> tuple[model.RelationModel, Floats]:
        training, validation = ([examples[i] for i in part] for part in (split.training, split.validation))
        start = self._start(examples, split, system, seed) if system in PRIORS else None
        task = self.task
        return model.fit(training, validation, task.relation, system, task.exhaustive, self.settings, seed, start)

    def cross_validate(
        self, system: str, seeds: Sequence[int], folder: Path, size: int | None = None
    ) -> list[Predictions]:
        """Return each seed's predictions, from the models that never saw the documents. Folds are kept in `folder`.

        With `size`, each fold learns from that many gold documents, which the seed draws. Only a prior can do with 0.
        """
        task, network, drawn = self.task, ANNOTATE if system == BOTH else system, size is not None
        prepared = cache(partial(self.examples, network))

        def scored(fitted: model.RelationModel, positions: list[int]) -> Floats:
            return np.vstack(fitted.probabilities([prepared()[i] for i in positions]))

        def run(split: Split, seed: int) -> Fold:
            if size == 0:
                fitted = self._start(prepared(), split, network, seed)
            else:
                fitted, validation = self.fit(prepared(), split, network, seed)
            return Fold(scored(fitted, split.test), scored(fitted, self._untested(split)) if drawn else validation)

        runs = []
        subject = f"{task.relation}, {size} documents" if drawn else task.relation
        with progress.task(f"Cross-validating {system} ({subject})", FOLDS * len(seeds)) as advance:
            for seed in seeds:
                predicted: dict[int, Indices] = {}
                key = f"{self.fingerprint(network, seed)}-from-{size if drawn else ALL}"
                for number in range(FOLDS):
                    split = task.split(number) if size is None else task.drawn_split(number, size, seed)
                    file, train = folder / f"{key}-{number}.npz", partial(run, split, FOLDS * seed + number)
                    fold = cached_arrays(file, Fold, train)
                    predicted.update(zip(split.test, self._decoded(fold, split, system, drawn), strict=True))
                    advance(1)
                runs.append([predicted[position] for position in sorted(predicted)])
        return runs

    def _start(self, examples: Sequence[Example], split: Split, prior: str, seed: int) -> model.RelationModel:
        """Return a model that has learnt a prior's labels for the documents outside the test fold, and no gold label.

        It serves every number of gold documents. `seed` differs from fold to fold.
        """
        if (prior, seed) in self._starts:
            return self._starts[prior, seed]
        task, untested = self.task, self._untested(split)
        log_odds = priors.weighted_prior(self._prior_terms(prior), LABELLING[prior], untested, 0)
        taught = priors.labelled_by_prior(
            [examples[i] for i in untested], np.vstack([log_odds[i] for i in untested]), self._assumed_share
        )
        start = model.pretrained(taught, task.relation, prior, task.exhaustive, self.settings, seed)
        if self.settings.recipe == "document":  # the other recipe's models are too large to hold
            self._starts[prior, seed] = start
        return start

    def _decoded(self, fold: Fold, split: Split, system: str, drawn: bool) -> Predictions:
        """Add the system's priors, and return the classes of the test documents.

        A draw's validation part is too small to choose thresholds on. They pass, of the pairs outside the test fold,
        the share that is related in the drawn documents.
        """
        gold, untested = self._at(split.training + split.validation), self._untested(split)
        positions = untested if drawn else split.validation
        test, reference = fold
        for name, deviation in PRIORS.get(system, {}).items():
            prior = priors.weighted_prior(self._prior_terms(name), deviation, untested, len(gold))
            test = priors.with_prior(test, np.vstack([prior[i] for i in split.test]))
            reference = priors.with_prior(reference, np.vstack([prior[i] for i in positions]))
        if drawn:
            shares = decoding.related_shares(gold) if gold else [self._assumed_share] * len(SCOPES)
            thresholds = decoding.share_thresholds(self._at(positions), reference, shares)
        else:
            thresholds = decoding.best_thresholds(self._at(positions), reference)
        examples = self._at(split.test)
        return [
            decoding.decode(example, own, thresholds, self.task.relation, self.settings.consistent)
            for example, own in zip(examples, by_example(test, examples), strict=True)
        ]

    def _prior_terms(self, name: str) -> Sequence[Floats]:
        """Return for each document its pairs by the two directions by the terms of a prior."""
        if name not in self._terms:
            self._terms[name] = self._annotate_terms() if name == ANNOTATE else self._graph_terms()
        return self._terms[name]

    def _graph_terms(self) -> tuple[Floats, ...]:
        assert self.knowledge is not None
        graph = GraphTerms(self.knowledge.encoder, self.task.relation)
        return self._of_pairs(lambda example: graph.of(self.preparer.phrases(example)))

    def _annotate_terms(self) -> tuple[Floats, ...]:
        """The classifier is slow, so its scores are kept with the features."""
        task, preparer = self.task, self.preparer
        key = fingerprint(FEATURES_VERSION, shipped_stamp(), preparer.stamps["cues"], task.fingerprint())
        return cached_arrays(
            preparer.cache and preparer.cache / ANNOTATE / f"{key}.npz",
            lambda *terms: terms,
            lambda: self._of_pairs(lambda each: priors.annotate_terms(each.document, task.relation, preparer.parser)),
        )

    def _of_pairs(self, terms: Callable[[Example], Floats]) -> tuple[Floats, ...]:
        """Pick each pair's two directions from its document's sources by targets by terms."""
        examples = progress.track(self._bare_examples, "Scoring pairs")
        return tuple(terms(each)[each.pairs, each.pairs[:, ::-1]] for each in examples)

    @cached_property
    def _bare_examples(self) -> list[Example]:
        """The examples with only their pairs, which need no text encoder."""
        return self.task.examples(self.preparer, "pair")

    @property
    def _assumed_share(self) -> float:
        return _SHARE_OF_ALL_PAIRS if self.task.exhaustive else _SHARE_OF_ANNOTATED_PAIRS

    def _at(self, positions: Sequence[int]) -> list[Example]:
        return [self._bare_examples[position] for position in positions]

    def _untested(self, split: Split) -> list[int]:
        return sorted(set(range(len(self.task.documents))) - set(split.test))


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

    The gain of `annotate+knowledge` is over `annotate`, so that the graph gets no credit for the classifier's labels.
    Where the seeds have `drawn` the training documents, the intervals cover that chance too.
    """
    rows, paper = [], {} if drawn else published.F1.get((task.dataset, task.relation), {})
    for scope in (*SCOPES, "all") if task.scope == "all" else [task.scope]:
        counts = {system: document_counts(task, runs, scope) for system, runs in systems.items()}
        for system, own in counts.items():
            rival = ANNOTATE if system == BOTH else BASE
            compared = rival in counts and system != rival
            gain = metrics.paired_bootstrap(counts[rival], own, seed, resample_runs=drawn) if compared else None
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
        for scope in SCOPES if task.scope == "all" else [task.scope]:
            counts = document_counts(task, runs, scope)
            for fold in range(FOLDS):
                scores = metrics.f1(counts[folds == fold].sum(0)).round(1).tolist()
                rows.append({"relation": task.relation, "system": system, "scope": scope, "fold": fold, "f1": scores})
    return rows
