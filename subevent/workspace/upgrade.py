"""Bringing a project folder from format 1 to the present one. An interrupted upgrade is simply run again."""

from contextlib import suppress
from pathlib import Path

from subevent.errors import DamagedFile
from subevent.files import discard, read_record, write_json

TRAINING_RECORD = "training.json"
"""The file, in the folder of a detector or a relation model, that says what it was trained on."""


def upgrade(folder: Path) -> None:
    """Move the records of the models that `build` cannot train into those models' own folders."""
    for record in [folder / "stages" / "detector.json", *folder.glob("stages/relations-*.json")]:
        model = folder.joinpath("models", *record.stem.split("-"))
        with suppress(DamagedFile):
            stored = read_record(record, fingerprint=str, summary=dict)
            if model.is_dir():
                write_json(model / TRAINING_RECORD, stored)
            discard(record)
