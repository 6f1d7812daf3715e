"""A stored classifier's description. Apart from the model, so that fingerprinting one imports nothing heavy."""

from pathlib import Path
from typing import Any

from subevent.errors import InputError, refuse_newer
from subevent.files import read_json, write_json

FORMAT = 1
DETAILS, HEAD = "classifier.json", "head.safetensors"
CALIBRATION = Path(__file__).with_name("calibration.json")
"""The shipped weights that turn a pair's votes into a confidence."""
_REQUIRED = {"fingerprint", "max_tokens", "margin", "cut", "report", "counts"}


def classifier_folder(path: Path) -> Path:
    """A classifier's folder, from itself or from its project's."""
    inside = path / "models" / "classifier"
    return inside if (inside / DETAILS).exists() else path


def write_details(folder: Path, **details: Any) -> None:
    write_json(folder / DETAILS, {"format": FORMAT, **details})


def read_details(folder: Path) -> dict[str, Any]:
    if not (folder / DETAILS).is_file():
        raise InputError(f"{folder} holds no classifier; name a project in which one was trained, or its folder.")
    try:
        details: dict[str, Any] = read_json(folder / DETAILS)
        refuse_newer(f"The classifier in {folder}", details["format"], FORMAT)
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder) from error
    if not (details.keys() >= _REQUIRED and (folder / HEAD).is_file()):
        raise damaged(folder)
    return details


def damaged(folder: Path) -> InputError:
    return InputError(f"The classifier in {folder} is damaged; delete that folder and train it again.")
