"""The shipped weights, and the pretrained encoder under them."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from subevent.files import file_fingerprint
from subevent.models.common import hub

Arrays = dict[str, NDArray[Any]]

WEIGHTS = Path(__file__).with_name("weights.safetensors")
LAYERS, FROZEN_LAYERS, WIDTH, HEADS, NORM_EPSILON = 6, 2, 384, 12, 1e-12

_LAYER_PARTS = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "first_norm": ("attention.output.LayerNorm",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
    "second_norm": ("output.LayerNorm",),
}


@cache
def shipped_stamp() -> str:
    return file_fingerprint(WEIGHTS)


def encoder_folder() -> Path:
    return hub.encoder_folder(hub.SMALL_ENCODER)


def read_encoder(folder: Path, layers: int = LAYERS) -> Arrays:
    """Read the encoder's embeddings and lowest layers, under the names that `Network` gives them."""
    with safe_open(folder / "model.safetensors", "numpy") as file:
        read = file.get_tensor
        found = {
            "words": read("embeddings.word_embeddings.weight"),
            "positions": read("embeddings.position_embeddings.weight")
            + read("embeddings.token_type_embeddings.weight")[0],
        }
        for kind in ("weight", "bias"):
            found[f"norm.{kind}"] = read(f"embeddings.LayerNorm.{kind}")
            for number in range(layers):
                for name, parts in _LAYER_PARTS.items():
                    joined = np.concatenate([read(f"encoder.layer.{number}.{part}.{kind}") for part in parts])
                    found[f"layers.{number}.{name}.{kind}"] = joined
    return found


def write_weights(path: Path, trained: Arrays, features: Sequence[str]) -> None:
    """Write the trained weights in half precision, with the name of each row of their feature tables."""
    halves = {name: values.astype(np.float16, order="C") for name, values in trained.items()}
    save_file(halves, path, {"features": json.dumps(list(features))})


def read_weights(path: Path) -> tuple[Arrays, list[str]]:
    """Read what `write_weights` wrote."""
    with safe_open(path, "numpy") as file:
        features = json.loads(file.metadata()["features"])
    return {name: values.astype(np.float32) for name, values in load_file(path).items()}, features
