"""What release 0.1.0 stored and answered, as `write_archive.py` recorded it."""

import json
import tarfile
from pathlib import Path

ARCHIVE = Path(__file__).with_name("written-by-0.1.0.tar.xz")
WRITTEN_IN = "/tmp/example"


def unpack(folder):
    """Unpack `inputs/`, `project/`, `encoder/` and a sample into `folder`, and return the release's answers.

    A few records name a file in full. They are pointed at `folder`, as if the release had run there.
    """
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    for file in folder.rglob("*.json"):
        if WRITTEN_IN in (text := file.read_text(encoding="utf-8")):
            file.write_text(text.replace(WRITTEN_IN, folder.as_posix()), encoding="utf-8")
    return json.loads((folder / "answers.json").read_text(encoding="utf-8"))
