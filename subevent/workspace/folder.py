"""The project folder: its manifest, its settings and the writer's lock."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from subevent import progress
from subevent.errors import DamagedFile, ProjectError, refuse_newer
from subevent.files import SCRATCH, discard, discard_leftovers, read_record, write_json
from subevent.settings import FILE as SETTINGS_FILE
from subevent.settings import Settings, save_setting
from subevent.workspace.database import Database
from subevent.workspace.upgrade import upgrade

FORMAT = 2
DEFAULT_FOLDER = "subevent-project"

Rows = list[dict[str, Any]]
PathLike = str | os.PathLike[str]

MANIFEST = "subevent-project.json"
OWN_FOLDERS = ("corpus", "imports", "reviews", "derived", "models", "stages", "neo4j")
"""A folder that has any of these before it is a project is somebody else's."""
CORPUS, IMPORTS, VERDICTS = RECORDS = "corpus/manifest.json", "imports/manifest.json", "reviews/verdicts.parquet"
"""The records of the user's inputs. The manifest lists those that exist, so that a lost one is noticed."""
CORPUS_VECTORS, GROUPS = "derived/vectors", "derived/groups"
"""Caches that belong to no stage."""
ACQUIRED = "derived/acquired.parquet"
TRIGGER_REVIEW = "trigger-review.csv"
REMEMBERED_SETTINGS = ("preset", "seed", "namespace")

_LOCK = "writer.lock"


class Workspace:
    """A project folder with the settings in force. The first command that writes creates the folder."""

    def __init__(self, folder: PathLike | None = None, **overrides: Any) -> None:
        self.folder = Path(folder or os.environ.get("SUBEVENT_PROJECT") or DEFAULT_FOLDER).expanduser().resolve()
        if self.folder.is_file():
            raise ProjectError(f"{self.folder} is a file; name a folder for the project.")
        if self.exists:
            self.require_project()  # first, since a newer format may have settings that are unknown here
        self.settings = Settings.load(self.folder, **overrides)
        self.database = Database(self.folder / MANIFEST, self.settings, lambda: str(self.require_project()["id"]))
        self._locked = False

    @property
    def exists(self) -> bool:
        return (self.folder / MANIFEST).exists()

    def require_project(self) -> dict[str, Any]:
        """Return the manifest, and refuse a folder that is no project or is in a newer format."""
        if not self.exists:
            raise ProjectError(f"There is no project in {self.folder}; run `subevent build FILE…`, or pass --project.")
        manifest = read_record(self.folder / MANIFEST, format=int)
        refuse_newer(f"The project in {self.folder}", manifest["format"], FORMAT)
        return read_record(self.folder / MANIFEST, id=str)

    def record_path(self, record: str) -> Path:
        """Return the path of one of `RECORDS`. It may not exist yet, but one that has existed must still."""
        path = self.folder / record
        if not path.exists() and self.exists and record in self.require_project().get("records", []):
            raise DamagedFile(
                f"{path} is missing; restore it from a backup. To go on without what it held, move {path.parent} "
                f"away and take {record!r} out of {MANIFEST}."
            )
        return path

    def resolve(self, name: str) -> str:
        """Return a setting that is a model's name or a path, where a path may be relative to the project folder."""
        return str(self.folder / name) if name and name != "corpus" and (self.folder / name).exists() else name

    def save_setting(self, name: str, value: Any) -> None:
        """Change a setting of a section, such as `check.threshold`, for this command and in `subevent.toml`."""
        section, key = name.split(".")
        changed = getattr(self.settings, section).changed(**{key: value})
        self.settings = self.settings.model_copy(update={section: changed})
        save_setting(self.folder, name, value)

    def remember_settings(self, names: Iterable[str] = REMEMBERED_SETTINGS) -> None:
        """Save the preset, the seed and the namespace in force, so that later commands go on with them."""
        stored = Settings.stored(self.folder)
        for name in names:
            if (value := getattr(self.settings, name)) != stored.get(name, Settings.model_fields[name].default):
                save_setting(self.folder, name, value)
                progress.log.info("Saved %s = %s in %s.", name, value, self.folder / SETTINGS_FILE)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the one writer's lock; calls may nest. A first command that fails with nothing stored leaves nothing."""
        if self._locked:
            yield
            return
        if self.exists:
            self.require_project()
        elif taken := [name for name in OWN_FOLDERS if (self.folder / name).exists()]:
            raise ProjectError(
                f"{self.folder} is not a project and already has {taken[0]!r}; choose another folder, or restore its "
                f"{MANIFEST}."
            )
        new_folders = [folder for folder in (self.folder, *self.folder.parents) if not folder.exists()]
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        lock = FileLock(self.folder / _LOCK, blocking=False)
        try:
            lock.acquire()
        except Timeout as error:
            raise ProjectError(f"Another command is writing to {self.folder}; wait for it to finish.") from error
        is_new, self._locked = not self.exists, True
        try:
            discard_leftovers([*self.folder.glob(f"{SCRATCH}*"), *self._own_files(f"{SCRATCH}*")])
            if is_new:
                self._create()
            elif self.require_project()["format"] < FORMAT:
                upgrade(self.folder)
                self._go_on_acquiring()
                self.note_records()
            self._close_subfolders(is_new)
            yield
            self.note_records()
        finally:
            self._locked = False
            if is_unused := is_new and not any(file.is_file() for file in self._own_files("*")):
                for name in (*OWN_FOLDERS, MANIFEST):
                    discard(self.folder / name)
            lock.release()
            if is_unused:
                with suppress(OSError):  # another command has put something there meanwhile
                    (self.folder / _LOCK).unlink(missing_ok=True)
                    for folder in new_folders:
                        folder.rmdir()

    def note_records(self) -> None:
        """List in the manifest the records that exist now."""
        manifest = self.require_project()
        records = [name for name in RECORDS if name in manifest.get("records", []) or (self.folder / name).exists()]
        if (current := manifest | {"format": FORMAT, "records": records}) != manifest:
            write_json(self.folder / MANIFEST, current)

    def _go_on_acquiring(self) -> None:
        """Keep the pairs that a project of format 1 acquired. It had no setting to ask for them."""
        if (self.folder / ACQUIRED).exists() and "acquire" not in self.settings.classifier.model_fields_set:
            self.save_setting("classifier.acquire", True)
            progress.log.info("Saved classifier.acquire = true in %s.", self.folder / SETTINGS_FILE)

    def _create(self) -> None:
        """Close the folder to other users. If it holds other things too, it stays as it is."""
        if {path.name for path in self.folder.iterdir()} <= {_LOCK, SETTINGS_FILE}:
            with suppress(PermissionError):  # a mounted volume may belong to somebody else
                self.folder.chmod(0o700)
        write_json(self.folder / MANIFEST, {"format": FORMAT, "id": secrets.token_hex(8), "records": []})

    def _close_subfolders(self, is_new: bool) -> None:
        """In an open folder, make the project's own subfolders closed, and again any that has been deleted."""
        corpus = (self.folder / CORPUS).parent
        if _is_open(self.folder) and (is_new or (corpus.exists() and not _is_open(corpus))):
            for name in OWN_FOLDERS:
                (self.folder / name).mkdir(0o700, exist_ok=True)

    def _own_files(self, pattern: str) -> Iterator[Path]:
        return (file for name in OWN_FOLDERS for file in (self.folder / name).rglob(pattern))


def _is_open(folder: Path) -> bool:
    """Return whether other users have any right to a folder."""
    return bool(folder.stat().st_mode & 0o077)
