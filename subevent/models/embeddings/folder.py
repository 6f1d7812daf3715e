"""An encoder as a folder of JSON, text, NumPy and safetensors files."""

import csv
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from subevent.errors import InputError
from subevent.files import inert_cell, read_json, write_json
from subevent.models.common.storage import ModelFormat
from subevent.models.embeddings.edges import Ids, Split
from subevent.models.embeddings.interactions import TrainedInteraction
from subevent.vectors import Matrix, WordVectors

MANIFEST = "subevent-encoder.json"
FORMAT = ModelFormat(
    "encoder", MANIFEST, "weights.safetensors", "train one, or write one with `subevent export embeddings -o FOLDER`"
)
_WORDS, _EVENTS, _VECTORS = "words", "events.json", "events.npy"
_SPLIT = "split.tsv"
_HELD_OUT = "held-out"
_RELATION = "relation."
FILES = frozenset({MANIFEST, FORMAT.weights, _WORDS, _EVENTS, _VECTORS, _SPLIT, _HELD_OUT})
"""All that such a folder holds."""
_HELD_OUT_FORMAT = replace(FORMAT, name="held-out model", manifest="split.json")


@dataclass(frozen=True)
class Trained:
    """What training gives."""

    network: dict[str, Matrix]
    scorer: TrainedInteraction
    words: WordVectors
    details: dict[str, Any]
    """The `parser` for mentions, the `report`, and what the model was trained on and with."""


@dataclass(frozen=True)
class Events:
    """The graph's side of an encoder."""

    phrases: list[str]
    vectors: Matrix
    """A row for each phrase, or no rows: the shipped encoder has too many events to encode them all in advance."""
    pairs: list[list[int]]
    """The subevent edges, as positions of parent and child in `phrases`."""
    further: dict[str, list[list[int]]] = field(default_factory=dict)
    """The `before` and `causes` edges likewise, if there are any."""
    steps: list[list[str]] = field(default_factory=list)
    """The triggers of an event and of a wording of one of its steps."""


@dataclass(frozen=True)
class HeldOut:
    """The model that the report measured, which saw only the first of the three parts."""

    network: dict[str, Matrix]
    scorer: TrainedInteraction
    phrases: list[str]
    parts: list[Ids]
    """The training, validation and test edges, as positions of parent and child in `phrases`."""


def write_model(folder: Path, trained: Trained) -> None:
    trained.words.save(folder / _WORDS)
    _write_weights(FORMAT, folder, trained.network, trained.scorer, trained.details)


def write_events(folder: Path, events: Events) -> None:
    write_json(folder / _EVENTS, {name: value for name, value in vars(events).items() if name != "vectors"})
    np.save(folder / _VECTORS, events.vectors)


def write_held_out(folder: Path, parts: Split, network: dict[str, Matrix], scorer: TrainedInteraction) -> None:
    """Write the split, and the model that was trained on its first part."""
    details = {"phrases": parts.train.phrases, "parts": [part.pairs.tolist() for part in parts]}
    _write_weights(_HELD_OUT_FORMAT, folder / _HELD_OUT, network, scorer, details)
    with (folder / _SPLIT).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["parent", "child", "part"])
        for name, edges in parts._asdict().items():
            writer.writerows([*map(inert_cell, pair), name] for pair in edges.named_pairs())


def read(folder: Path) -> tuple[Trained, Events]:
    with FORMAT.reading(folder) as details:
        trained = Trained(*_read_weights(folder, details), WordVectors.open(folder / _WORDS), details)
        if len(trained.words.words) != len(trained.words.matrix):
            raise FORMAT.damaged(folder)
        return trained, Events(vectors=np.load(folder / _VECTORS, mmap_mode="r"), **read_json(folder / _EVENTS))


def read_held_out(folder: Path | None) -> HeldOut:
    if folder is None or not (folder / _HELD_OUT).is_dir():
        raise InputError(
            "This encoder has no held-out model; it is fine-tuned, from version 0.1.0, or was trained without a report."
        )
    with _HELD_OUT_FORMAT.reading(folder / _HELD_OUT) as details:
        parts = [np.array(part, dtype=np.int64).reshape(-1, 2) for part in details["parts"]]
        return HeldOut(*_read_weights(folder / _HELD_OUT, details), details["phrases"], parts)


def _write_weights(
    form: ModelFormat, folder: Path, network: dict[str, Matrix], scorer: TrainedInteraction, details: dict[str, Any]
) -> None:
    relation = {f"{_RELATION}{i}": part for i, part in enumerate(scorer.relation)}
    form.save(folder, details | {"interaction": scorer.interaction}, network | relation)


def _read_weights(folder: Path, details: dict[str, Any]) -> tuple[dict[str, Matrix], TrainedInteraction]:
    weights = FORMAT.load_arrays(folder)
    relation = [weights.pop(name) for name in sorted(weights) if name.startswith(_RELATION)]
    return weights, TrainedInteraction(details["interaction"], relation)
