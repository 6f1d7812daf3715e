"""An encoder as a folder of JSON, text, NumPy and safetensors files."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from subevent.files import inert_cell, read_json, write_json
from subevent.models.common.storage import ModelFormat
from subevent.models.embeddings.edges import Split
from subevent.models.embeddings.interactions import TrainedInteraction
from subevent.vectors import Matrix, WordVectors

MANIFEST = "subevent-encoder.json"
FORMAT = ModelFormat(
    "encoder", MANIFEST, "weights.safetensors", "train one, or write one with `subevent export embeddings -o FOLDER`"
)
_WORDS, _EVENTS, _VECTORS = "words", "events.json", "events.npy"
_SPLIT = "split.tsv"
_RELATION = "relation."
FILES = frozenset({MANIFEST, FORMAT.weights, _WORDS, _EVENTS, _VECTORS, _SPLIT})
"""All that such a folder holds."""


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
    pairs: list[list[int]]
    """The subevent edges, as positions of parent and child in `phrases`."""


def write_model(folder: Path, trained: Trained) -> None:
    trained.words.save(folder / _WORDS)
    relation = {f"{_RELATION}{i}": part for i, part in enumerate(trained.scorer.relation)}
    FORMAT.save(folder, trained.details | {"interaction": trained.scorer.interaction}, trained.network | relation)


def write_events(folder: Path, events: Events) -> None:
    write_json(folder / _EVENTS, {"phrases": events.phrases, "pairs": events.pairs})
    np.save(folder / _VECTORS, events.vectors)


def write_split(folder: Path, parts: Split) -> None:
    with (folder / _SPLIT).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["parent", "child", "part"])
        for name, edges in parts._asdict().items():
            writer.writerows([*map(inert_cell, pair), name] for pair in edges.named_pairs())


def read(folder: Path) -> tuple[Trained, Events]:
    with FORMAT.reading(folder) as details:
        weights = FORMAT.load_arrays(folder)
        relation = [weights.pop(name) for name in sorted(weights) if name.startswith(_RELATION)]
        trained = Trained(
            weights, TrainedInteraction(details["interaction"], relation), WordVectors.open(folder / _WORDS), details
        )
        if len(trained.words.words) != len(trained.words.matrix):
            raise FORMAT.damaged(folder)
        events = read_json(folder / _EVENTS)
        return trained, Events(events["phrases"], np.load(folder / _VECTORS, mmap_mode="r"), events["pairs"])
