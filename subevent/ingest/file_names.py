"""The names by which a project knows its input files. A document's id starts with its file's name."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from subevent import progress
from subevent.files import file_fingerprint
from subevent.ingest.corpus import Corpus
from subevent.ingest.readers.inputs import find_inputs, is_stream, spooled_stdin

PathLike = str | os.PathLike[str]
Inputs = PathLike | Sequence[PathLike]
Imported = Mapping[str, str | None]
"""The path at which each imported file was read, by its name."""

DEMO_PLACE = ("gensim", "test", "test_data", "lee_background.cor")
DEMO_NAME = "gensim:lee_background.cor"
"""The demo's articles have one name, wherever gensim is installed."""


def listed(inputs: Inputs) -> list[PathLike]:
    return list(inputs) if isinstance(inputs, Sequence) and not isinstance(inputs, str) else [inputs]


def is_piped(name: str) -> bool:
    """Return whether this is the name of what came on standard input, which has no place on disk."""
    return re.fullmatch("stdin-[0-9a-f]{12}", name) is not None


@contextmanager
def named_files(
    inputs: Inputs, corpus: Corpus, project_folder: Path, imported: Imported | None = None
) -> Iterator[dict[str, Path]]:
    """Yield the files that paths, folders, globs and streams stand for, by the project's name for each."""
    streams = [each for each in dict.fromkeys(map(str, listed(inputs))) if is_stream(each)]
    paths = [each for each in listed(inputs) if str(each) not in streams]
    found = find_inputs(paths, exclude=project_folder) if paths else []
    files = _names(corpus, imported or {}, found, project_folder.parent)
    with ExitStack() as stack:
        for stream in streams:
            copy = stack.enter_context(spooled_stdin(stream))
            files[f"stdin-{file_fingerprint(copy)[:12]}"] = copy
        yield files


def _read_at(corpus: Corpus, imported: Imported) -> dict[str, Path]:
    paths = {**imported, **{name: file.path for name, file in corpus.files.items()}}
    return {name: Path(path) for name, path in paths.items() if path}


def _names(corpus: Corpus, imported: Imported, paths: Iterable[Path], root: Path) -> dict[str, Path]:
    """Name each file by its path relative to `root`, unless it had another name before the project moved."""
    read_at = _read_at(corpus, imported)
    earlier = {path: name for name, path in read_at.items()}
    places = {path.resolve(): path for path in paths}

    def name(real: Path) -> str:
        if real.parts[-len(DEMO_PLACE) :] == DEMO_PLACE:
            return DEMO_NAME
        if real in earlier:
            return earlier[real]
        relative = _as_text(Path(os.path.relpath(real, root)) if real.drive == root.drive else real)
        holder = read_at.get(relative)
        if holder is None or not holder.is_file():
            return relative
        # The project was moved or copied, and the file that has this name is still where it was read.
        contents = (relative in corpus.files and corpus.files[relative].content, file_fingerprint(holder))
        if holder not in places and file_fingerprint(real) in contents:
            return relative
        progress.log.info("Keeping %s beside %s, which had its name; `subevent remove` drops one.", real, holder)
        return _as_text(real)

    return {name(real): path for real, path in places.items()}


def _as_text(path: Path) -> str:
    """A file's name may hold any bytes, and a document's id cannot."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def names_at(given: str, corpus: Corpus, imported: Imported, root: Path) -> list[str]:
    """Return the ingested and imported files that a name, a file's path or a folder's path stands for."""
    if not given:
        return []
    place, names = Path(given).expanduser().resolve(), {*corpus.files, *imported}
    read_at = _read_at(corpus, imported)
    # A file may have been moved or copied along with the project, unless another was read in its new place.
    taken, beside = set(read_at.values()), {name: (root / name).resolve() for name in names}
    places = [*read_at.items(), *(item for item in beside.items() if item[1] not in taken or item[0] not in read_at)]
    found = {name for name, path in places if path.is_relative_to(place)}
    return sorted({name for name in found if not is_piped(name) and name != DEMO_NAME} or {given} & names)


def vanished_files(corpus: Corpus, inputs: Inputs) -> list[str]:
    """Return the files that were ingested from the folders among `inputs`, and are no longer there."""
    folders = [Path(each).resolve() for each in listed(inputs) if Path(each).is_dir()]
    paths = {name: Path(file.path) for name, file in corpus.files.items() if file.documents}
    return [name for name, path in paths.items() if any(map(path.is_relative_to, folders)) and not path.exists()]
