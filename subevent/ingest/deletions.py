"""The list of files that a change may leave unused. Only files on such a list are ever deleted from the inputs."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


class DeletionList:
    """Names are listed before their files are written or superseded, so that a killed command leaves none behind."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "deletions.txt"

    def add(self, names: Iterable[str]) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("a", encoding="utf-8") as file:
            file.writelines(f"\n{name}\n" for name in names)  # the first break ends a line that a crash cut short

    @contextmanager
    def unused(self, in_use: Collection[str]) -> Iterator[set[str]]:
        """Yield the listed names that are not in use, for the caller to delete. The list is then emptied."""
        listed = self._path.read_text(encoding="utf-8", errors="replace").split() if self._path.exists() else []
        yield {name for name in listed if name.replace("-", "").isalnum()}.difference(in_use)
        self._path.unlink(missing_ok=True)
