"""A stored classifier's description. Apart from the model, so that fingerprinting one imports nothing heavy."""

from pathlib import Path
from typing import Any

from safetensors import safe_open

from subevent.models.common.storage import ModelFormat

DETAILS = "classifier.json"
FORMAT = ModelFormat(
    "classifier",
    DETAILS,
    "head.safetensors",
    "train one with `subevent acquire`, or name a project that has one",
)
CALIBRATION = Path(__file__).with_name("calibration.json")
"""The shipped weights that turn a pair's votes into a confidence."""
_TOKENIZER = ("tokenizer.json", "tokenizer_config.json")
_REQUIRED = {"fingerprint", "max_tokens", "margin", "cut", "report", "counts"}


def classifier_folder(path: Path) -> Path:
    """A classifier's folder, from itself or from its project's."""
    inside = path / "models" / "classifier"
    return inside if (inside / DETAILS).exists() else path


def read_details(folder: Path) -> dict[str, Any]:
    with FORMAT.reading(folder) as details:
        if not (details.keys() >= _REQUIRED and all((folder / name).is_file() for name in _TOKENIZER)):
            raise FORMAT.damaged(folder)
        for name in (FORMAT.weights, "model.safetensors"):
            safe_open(folder / name, "numpy")  # checks the file's length against its header
        return details
