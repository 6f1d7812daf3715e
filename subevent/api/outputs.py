"""Where a command may write its result."""

from pathlib import Path

from subevent.api.detection import REVIEW_FILE
from subevent.api.detection import STAGE as DETECTOR
from subevent.api.workspace import MANIFEST, OWN_FOLDERS, PathLike, Workspace
from subevent.errors import InputError
from subevent.settings import FILE as SETTINGS_FILE


def output_path(project: Workspace, output: PathLike) -> Path:
    """`output` in full, unless writing there would replace one of the project's inputs or its own files."""
    path = Path(output).expanduser().resolve()
    own = (project.folder / name for name in (*OWN_FOLDERS, MANIFEST, SETTINGS_FILE, REVIEW_FILE))
    if project.folder.is_relative_to(path) or any(map(path.is_relative_to, own)):
        raise InputError(f"{output} is where the project keeps its own files; choose another place.")
    if path.exists() and any(each.exists() and each.samefile(path) for each in _inputs(project)):
        raise InputError(f"{output} is one of the project's inputs; choose another name.")
    return path


def _inputs(project: Workspace) -> list[Path]:
    from subevent.ingest.corpus import Corpus
    from subevent.ingest.imports import Imports

    documents = [Path(source["path"]) for source in Corpus(project.folder / "corpus").sources.values()]
    imported = [project.folder.parent / name for name in Imports(project.folder / "imports").files]
    trained_on = (project.stage_record(DETECTOR) or {"summary": {"inputs": {}}})["summary"]["inputs"]
    annotated = [Path(file) for name, file in trained_on.items() if name != "dataset"]
    return [*documents, *imported, *annotated, Path(project.located(project.settings.vectors)).expanduser()]
