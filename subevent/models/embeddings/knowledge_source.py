"""An encoder folder as the source of a downstream model's knowledge."""

import shutil
from functools import cached_property
from pathlib import Path

from subevent.files import file_fingerprint, fingerprint
from subevent.models.embeddings.encoder import load_encoder
from subevent.models.embeddings.folder import FILES


class KnowledgeSource:
    """An encoder of the subevent graph, and what tells it from any other."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.encoder = folder, load_encoder(folder)
        self._parts = [part for part in sorted(folder.iterdir()) if part.name in FILES]  # a user may have added others

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint([file_fingerprint(file) for file in self._parts if file.is_file()])

    def copy_to(self, folder: Path) -> None:
        folder.mkdir()
        for part in self._parts:
            (shutil.copytree if part.is_dir() else shutil.copyfile)(part, folder / part.name)
