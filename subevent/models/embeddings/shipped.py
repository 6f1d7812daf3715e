"""The file of the encoder that comes with the package. A folder is made of it on first use.

The file has neither word vectors nor event vectors, which take a hundred times its size.
"""

import json
import lzma
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save

from subevent import vectors
from subevent.files import file_fingerprint
from subevent.models.embeddings.interactions import TrainedInteraction
from subevent.settings.embeddings import EmbeddingSettings
from subevent.vectors import Matrix

WEIGHTS = Path(__file__).with_name("weights.safetensors")
_SHAPE = {"hidden_size", "output_size", "interaction"}


@dataclass(frozen=True)
class Start:
    """Trained weights, from which training can go on."""

    network: dict[str, Matrix]
    scorer: TrainedInteraction
    centre: Matrix
    """What was taken off every word vector that the network has read."""


def cache_name() -> str:
    """Return the name of the cache's folder for these weights."""
    return f"event-encoder-{file_fingerprint(WEIGHTS)}"


def write(file: Path, start: Start, graph: dict[str, Any]) -> None:
    """Write the weights as 16-bit floats, and `graph` as compressed JSON."""
    arrays = start.network | {"relation": start.scorer.relation[0], "centre": start.centre}
    packed = np.frombuffer(lzma.compress(json.dumps(graph, separators=(",", ":")).encode()), np.uint8)
    file.write_bytes(save({name: each.astype(np.float16) for name, each in arrays.items()} | {"graph": packed}))


def read_start() -> Start:
    arrays = {name: each.astype(np.float32) for name, each in load_file(WEIGHTS).items() if name != "graph"}
    scorer, centre = TrainedInteraction("transe", [arrays.pop("relation")]), arrays.pop("centre")
    return Start(arrays, scorer, centre)


def read_graph() -> dict[str, Any]:
    """Return the manifest's `details`, and the fields of `Events` other than the vectors."""
    return dict(json.loads(lzma.decompress(load_file(WEIGHTS)["graph"].tobytes())))


def start_for(settings: EmbeddingSettings, word_vectors: str) -> Start | None:
    """Return the shipped weights if training starts from them. They fit only the default word vectors and sizes."""
    usual = EmbeddingSettings()
    same_shape = settings.model_dump(include=_SHAPE) == usual.model_dump(include=_SHAPE)
    fits = same_shape and settings.members <= usual.members and word_vectors == vectors.DEFAULT
    return read_start() if fits and settings.start == "shipped" else None
