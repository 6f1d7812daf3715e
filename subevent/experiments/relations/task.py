"""One relation in one corpus: its instances and its five folds (subevent paper, 8.1)."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from subevent import progress
from subevent.errors import InputError
from subevent.experiments.relations import published
from subevent.experiments.relations.datasets import dataset, instances, read_dataset
from subevent.files import fingerprint
from subevent.models.common.labels import OTHER
from subevent.models.relations.document import RELATIONS, SCOPES, EventDocument, Instance
from subevent.models.relations.example import Example
from subevent.models.relations.preparing import Preparer

FOLDS = 5
ALL = "all"
"""The size of training that uses every document outside the test fold."""


class Split(NamedTuple):
    """Positions among a task's documents."""

    training: list[int]
    validation: list[int]
    test: list[int]


@dataclass(frozen=True)
class Task:
    dataset: str
    relation: str
    exhaustive: bool
    documents: list[EventDocument]
    """The documents that have an instance, sorted by id."""
    instances: list[list[Instance]]
    scope: str = "all"

    @property
    def folds(self) -> list[int]:
        """Each document's fold, from 0. No seed changes them, so that every system meets the same ones."""
        folds = np.empty(len(self.documents), dtype=np.int64)
        folds[np.random.default_rng(0).permutation(len(folds))] = np.arange(len(folds)) % FOLDS
        return folds.tolist()

    def split(self, test: int | None) -> Split:
        """The fold after the test fold is the validation part. With no test fold, the first is."""
        split, validation = Split([], [], []), 0 if test is None else (test + 1) % FOLDS
        for position, fold in enumerate(self.folds):
            (split.test if fold == test else split.validation if fold == validation else split.training).append(
                position
            )
        return split

    def drawn_split(self, test: int, size: int, seed: int) -> Split:
        """Draw `size` documents from outside the test fold. Every fourth, from the second on, is for validation.

        Under one seed, the parts of a larger draw contain those of a smaller one.
        """
        split = self.split(test)
        drawn = np.random.default_rng([seed, test]).permutation(split.training + split.validation)[:size].tolist()
        validation = drawn[1 :: FOLDS - 1]
        return Split(sorted(set(drawn) - set(validation)), sorted(validation), split.test)

    def fingerprint(self) -> str:
        documents = [(each.text, each.sentences, each.mentions, each.links) for each in self.documents]
        return fingerprint(self.relation, self.exhaustive, documents, self.instances)

    def examples(self, preparer: Preparer, recipe: str) -> list[Example]:
        examples = []
        for position in progress.track(range(len(self.documents)), "Encoding documents"):
            table = np.array([(each.first, each.second, each.label) for each in self.instances[position]], np.int64)
            examples.append(preparer.example(self.documents[position], table[:, :2], table[:, 2], recipe))
        return examples

    def counts(self) -> list[dict[str, Any]]:
        """The instances of each scope, beside those of the paper's footnotes."""
        key, rows = (self.dataset, self.relation), []
        for number, scope in enumerate(SCOPES):
            labels = [each.label for document in self.instances for each in document if each.scope == scope]
            rows.append(
                {
                    "relation": self.relation,
                    "scope": scope,
                    "positives": len(labels) - labels.count(OTHER),
                    "paper_positives": published.POSITIVES.get(key, (None, None))[number],
                    "negatives": labels.count(OTHER),
                    "paper_negatives": published.NEGATIVES.get(key, (None, None))[number],
                }
            )
        return [row for row in rows if self.scope in ("all", row["scope"])]


def training_sizes(given: int | str | Sequence[int | str], tasks: Sequence[Task]) -> list[int | None]:
    """Return the distinct numbers of gold documents in rising order. None stands for `ALL`."""
    most = min(len(task.documents) - len(task.split(0).test) for task in tasks)  # no fold is larger than the first
    words = {str(each).strip().lower() for each in ([given] if np.ndim(given) == 0 else given)}  # type: ignore[union-attr]
    for word in sorted(words - {ALL}):
        if not word.isdecimal() or int(word) == 1 or int(word) > most:
            raise InputError(
                f"--train-documents cannot be {word}; choose 0, {ALL}, or from 2 (one to train on and one to validate "
                f"on) to {most} (those outside a test fold)."
            )
    return [*sorted({int(word) for word in words - {ALL}}), *[None] * (ALL in words)]


def read_tasks(
    path: Path,
    name: str,
    relation: str | None = None,
    authors_labels: bool = False,
    texts: Path | None = None,
    limit: int | None = None,
    for_use: bool = False,
    scope: str = "all",
) -> list[Task]:
    """A task for `relation`, or for each relation that the dataset has. `limit` takes a slice of its documents.

    A model `for_use` will meet every pair, so it learns subevent and causal relations from every pair. A pair with
    no temporal link is not thereby unordered, so that relation is still learnt from annotated pairs.
    """
    name, corpus = name.lower(), dataset(name)
    if relation is not None and relation not in RELATIONS:
        raise InputError(f"There is no relation {relation!r}; choose from {', '.join(RELATIONS)}.")
    if scope not in (*SCOPES, "all"):
        raise InputError(f"There is no scope {scope!r}; choose from {', '.join(SCOPES)}, all.")
    if limit is not None and limit < FOLDS:
        raise InputError(f"{FOLDS} folds need at least {FOLDS} documents; raise --documents.")
    documents, tasks = read_dataset(path, name, texts), []
    for sought in [relation] if relation else corpus.relations:
        exhaustive = corpus.exhaustive or (for_use and sought != "temporal")
        found = [(each, instances(each, name, sought, scope, authors_labels, exhaustive)) for each in documents]
        found = [(document, pairs) for document, pairs in found if pairs][:limit]
        if any(pair.label != OTHER for _, pairs in found for pair in pairs):
            kept = [each for each, _ in found], [pairs for _, pairs in found]
            tasks.append(Task(name, sought, exhaustive, *kept, scope))
        elif relation is None and len(corpus.relations) > 1:
            progress.log.warning("%s has no %s links, so that relation is left out.", path, sought)
    if not tasks:
        raise InputError(
            f"{path} has no {relation or ' or '.join(corpus.relations)} links; check the folder, --dataset and "
            f"--relation ({name} marks {', '.join(corpus.relations)} relations)."
        )
    if (fewest := min(len(task.documents) for task in tasks)) < FOLDS:
        raise InputError(f"{path} has pairs in {fewest} of its documents; {FOLDS} folds need at least {FOLDS}.")
    return tasks
