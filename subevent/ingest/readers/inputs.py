"""From what the user typed to the files to read."""

import glob
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from subevent.errors import InputError
from subevent.ingest.readers.input_file import PIPED, is_hidden

PROJECT_MARKER = "subevent-project.json"


def find_inputs(inputs: Sequence[str | os.PathLike[str]], exclude: Path | None = None) -> list[Path]:
    """Return the files that paths, folders and globs stand for: once each, in the order given, sorted within each.

    Folders and globs leave out hidden files and whatever lies in `exclude` or a project; a named file is always read.
    """
    excluded = exclude.resolve() if exclude else None
    found: dict[Path, Path] = {}
    for given in inputs:
        try:
            files = _expand(os.fspath(given), excluded)
        except OSError as error:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def is_stream(given: str) -> bool:
    """Whether an input can be read only once: standard input, or a pipe such as a shell's `<(command)`."""
    return given == "-" or Path(given).is_fifo()


@contextmanager
def spooled_stdin(stream: str = "-") -> Iterator[Path]:
    """Copy a stream to a temporary file. Its name has no extension, so its format is told from its content."""
    if stream == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing is piped to standard input; pipe text in, or name a file.")
    with tempfile.TemporaryDirectory(prefix="subevent-") as folder:
        path = Path(folder) / PIPED
        with (
            nullcontext(sys.stdin.buffer) if stream == "-" else Path(stream).open("rb") as pipe,
            path.open("wb") as file,
        ):
            shutil.copyfileobj(pipe, file)
        if not path.stat().st_size:
            raise InputError(f"{'Standard input' if stream == '-' else stream} is empty; pipe text in, or name a file.")
        yield path


def _expand(given: str, excluded: Path | None) -> list[Path]:
    path = Path(os.path.expanduser(given))  # noqa: PTH111 (Path.expanduser raises on a name such as ~draft.txt)
    if given and path.is_dir():
        if files := sorted(_walk(path, excluded, set())):
            return files
        raise InputError(f"The folder {given} has no files to read (hidden files and project folders are left out).")
    if given and path.exists():
        return [path]
    if not any(wildcard in given for wildcard in "*?["):
        raise InputError(f"There is no file or folder {given!r}.")
    # Projects that hold the glob's fixed start were entered on purpose.
    start = next(parent for parent in path.parents if parent.is_dir())
    entered, pattern = start.resolve(), glob.escape(str(start)) / path.relative_to(start)
    files, seen = [], set[Path]()
    for match in map(Path, sorted(glob.glob(str(pattern), recursive=True))):  # noqa: PTH207 (it may be absolute)
        if any(_is_project(folder, excluded) for folder in match.resolve().parents if entered in folder.parents):
            continue
        if match.is_dir():
            files += _walk(match, excluded, seen)
        elif match.is_file() and not is_hidden(match.name):
            files.append(match)
    if not files:
        raise InputError(f"No file matches {given}.")
    return sorted(files)


def _is_project(folder: Path, excluded: Path | None) -> bool:
    return folder == excluded or (folder / PROJECT_MARKER).exists()


def _walk(folder: Path, excluded: Path | None, seen: set[Path]) -> Iterator[Path]:
    real = folder.resolve()
    if real in seen or _is_project(real, excluded):
        return
    seen.add(real)
    for entry in sorted(folder.iterdir()):
        if is_hidden(entry.name):
            continue
        if entry.is_dir():
            yield from _walk(entry, excluded, seen)
        elif entry.is_file():
            yield entry
