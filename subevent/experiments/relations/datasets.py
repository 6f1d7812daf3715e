"""The corpora by name, and the instances that each gives for a relation (subevent paper, footnotes 11 to 19)."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from subevent.errors import InputError
from subevent.experiments.relations.readers import esc, hieve, red, timeml
from subevent.models.common.labels import BACKWARD, FORWARD, OTHER
from subevent.models.relations.document import EventDocument, Instance

_LABELS = {
    "subevent": {"CONTAINS-SUBEVENT", hieve.SUBEVENT},
    "temporal": {"BEFORE", "IBEFORE"},
    "causal": {"CAUSES", "PRECONDITION", "RISING_ACTION"},
}
# The authors' code takes temporal containment for a subevent relation too.
_AUTHORS_LABELS = _LABELS | {"subevent": _LABELS["subevent"] | {"CONTAINS", "INCLUDES"}}


@dataclass(frozen=True)
class Dataset:
    read: Callable[[Path, Path | None], list[EventDocument]]
    relations: tuple[str, ...]
    exhaustive: bool = False
    """Whether every pair without the relation is a negative, or only those that have another annotated link."""


DATASETS = {
    "hieve": Dataset(lambda path, _: hieve.read_hieve(path), ("subevent",), exhaustive=True),
    "esc": Dataset(lambda path, _: esc.read_esc(path, "v1.5"), ("causal",), exhaustive=True),
    "esc-0.9": Dataset(lambda path, _: esc.read_esc(path, "v0.9"), ("causal",), exhaustive=True),
    "timebank": Dataset(lambda path, _: timeml.read_timebank(path), ("temporal",)),
    "matres": Dataset(timeml.read_matres, ("temporal",)),
    "timebank-dense": Dataset(timeml.read_timebank_dense, ("temporal",)),
    "causal-timebank": Dataset(lambda path, _: timeml.read_causal_timebank(path), ("causal",)),
    "red": Dataset(lambda path, _: red.read_red(path), ("subevent", "temporal", "causal")),
}


def dataset(name: str) -> Dataset:
    if name.lower() not in DATASETS:
        raise InputError(f"There is no dataset {name!r}; choose from {', '.join(DATASETS)}.")
    return DATASETS[name.lower()]


def read_dataset(path: str | os.PathLike[str], name: str, texts: Path | None = None) -> list[EventDocument]:
    """A corpus as its makers release it, sorted by id. `texts` is TempEval-3, for corpora that are only labels."""
    documents = dataset(name).read(Path(path).expanduser(), texts)
    if not any(document.mentions for document in documents):
        raise InputError(f"{path} has no {name} events; check the folder and --dataset.")
    repeated, times = Counter(document.id for document in documents).most_common(1)[0]
    if times > 1:
        raise InputError(f"{path} has the document {repeated} {times} times; give a folder with one copy of each.")
    return sorted(documents, key=lambda document: document.id)


def instances(
    document: EventDocument,
    name: str,
    relation: str,
    scope: str = "all",
    authors_labels: bool = False,
    exhaustive: bool = False,
) -> list[Instance]:
    """The pairs of a document of the dataset `name`, each once, with their class for `relation`.

    `authors_labels` follows the authors' code: its wider mapping, and no coreferent pairs in HiEve. `exhaustive`
    makes every other pair a negative whatever the dataset.
    """
    positive = (_AUTHORS_LABELS if authors_labels else _LABELS)[relation]
    classes = dict.fromkeys(document.pairs() if exhaustive or dataset(name).exhaustive else (), OTHER)
    for source, target, label in document.links:
        pair = min(source, target), max(source, target)
        if source == target or (authors_labels and label == hieve.COREFERENCE):
            classes.pop(pair, None)
        elif classes.setdefault(pair, OTHER) == OTHER and label in positive:
            classes[pair] = FORWARD if source < target else BACKWARD
    found = (Instance(*pair, document.scope(*pair), label) for pair, label in sorted(classes.items()))
    return [instance for instance in found if scope in ("all", instance.scope)]
