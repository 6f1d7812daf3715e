"""Where a command may write its result."""

from contextlib import suppress
from pathlib import Path

from subevent.errors import DamagedFile, InputError
from subevent.files import read_record
from subevent.settings import FILE as SETTINGS_FILE
from subevent.workspace import PathLike, Workspace
from subevent.workspace.contents import open_corpus, open_imports
from subevent.workspace.folder import MANIFEST, OWN_FOLDERS, TRIGGER_REVIEW
from subevent.workspace.upgrade import TRAINING_RECORD


def output_path(workspace: Workspace, output: PathLike) -> Path:
    """Return `output` in full, unless writing there would replace one of the project's inputs or its own files."""
    path = Path(output).expanduser().resolve()
    own = (workspace.folder / name for name in (*OWN_FOLDERS, MANIFEST, SETTINGS_FILE, TRIGGER_REVIEW))
    if workspace.folder.is_relative_to(path) or any(map(path.is_relative_to, own)):
        raise InputError(f"{output} is where the project keeps its own files; choose another place.")
    if path.exists() and any(each.exists() and each.samefile(path) for each in _inputs(workspace)):
        raise InputError(f"{output} is one of the project's inputs; choose another name.")
    return path


def _inputs(workspace: Workspace) -> list[Path]:
    paths = [Path(file.path) for file in open_corpus(workspace).files.values()]
    for name, path in open_imports(workspace).paths.items():
        paths += [workspace.folder.parent / each for each in (name, path) if each]
    with suppress(DamagedFile):  # there is no detector
        summary = read_record(workspace.folder / "models" / "detector" / TRAINING_RECORD, summary=dict)["summary"]
        paths += [Path(file) for name, file in summary.get("inputs", {}).items() if name != "dataset"]
    return [*paths, Path(workspace.resolve(workspace.settings.vectors)).expanduser()]
