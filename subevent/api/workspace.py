"""The project folder: its settings, lock, stage records and database. Every group of commands builds on this."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from subevent.errors import DatabaseError, ProjectError, refuse_newer
from subevent.files import SCRATCH, discard, discard_leftovers, read_record, write_json
from subevent.settings import Settings

if TYPE_CHECKING:
    from subevent.kg.connection import Address, Connection
    from subevent.kg.server import LocalServer
    from subevent.kg.sync import Sync
    from subevent.vectors import WordVectors

FORMAT = 1
DEFAULT_FOLDER = "subevent-project"

Rows = list[dict[str, Any]]
PathLike = str | os.PathLike[str]

MANIFEST = "subevent-project.json"
_LOCK = "writer.lock"
# What the project keeps in its folder. A folder that has any of these before it is a project is somebody else's.
OWN_FOLDERS = ("corpus", "imports", "reviews", "derived", "models", "stages", "neo4j")


class Workspace:
    def __init__(self, folder: PathLike | None = None, **settings: Any) -> None:
        """Open a project folder, which is created by the first command that writes.

        `settings` override `subevent.toml` and the environment: `preset="paper"`, `check={"threshold": 0.8}`.
        """
        self.folder = Path(folder or os.environ.get("SUBEVENT_PROJECT") or DEFAULT_FOLDER).expanduser().resolve()
        if self.folder.is_file():
            raise ProjectError(f"{self.folder} is a file; name a folder for the project.")
        if self.exists:
            self._manifest()  # first, since a newer format may have settings that are unknown here
        self.settings = Settings.load(self.folder, **settings)
        self._connection: Connection | None = None
        self._locked = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. The local server keeps running."""
        if self._connection:
            self._connection.close()
            self._connection = None

    @property
    def exists(self) -> bool:
        return (self.folder / MANIFEST).exists()

    @property
    def id(self) -> str:
        return str(self._manifest()["id"])

    def _manifest(self) -> dict[str, Any]:
        if not self.exists:
            raise ProjectError(f"There is no project in {self.folder}; run `subevent build FILE…`, or pass --project.")
        manifest = read_record(self.folder / MANIFEST, None)
        if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
            raise ProjectError(f"{self.folder / MANIFEST} is damaged; restore it from a backup.")
        refuse_newer(f"The project in {self.folder}", manifest["format"], FORMAT)
        return manifest

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the one writer's lock; calls may nest. A first command that fails with nothing stored leaves nothing."""
        if self._locked:
            yield
            return
        from filelock import FileLock, Timeout

        if self.exists:
            self._manifest()
        elif taken := [name for name in OWN_FOLDERS if (self.folder / name).exists()]:
            raise ProjectError(f"{self.folder} is not a project and already has {taken[0]!r}; choose another folder.")
        new_folders = [folder for folder in (self.folder, *self.folder.parents) if not folder.exists()]
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder / _LOCK, blocking=False)
        try:
            lock.acquire()
        except Timeout as error:
            raise ProjectError(f"Another command is writing to {self.folder}; wait for it to finish.") from error
        new_project = not self.exists
        self._locked = True
        try:
            self._discard_leftovers()
            if new_project:
                write_json(self.folder / MANIFEST, {"format": FORMAT, "id": secrets.token_hex(8)})
            yield
        finally:
            self._locked = False
            try:
                if new_project and not any(file.is_file() for file in self._own_files("*")):
                    self._undo_creation(new_folders)
            finally:
                lock.release()

    def _own_files(self, pattern: str) -> Iterator[Path]:
        return (file for name in OWN_FOLDERS for file in (self.folder / name).rglob(pattern))

    def _discard_leftovers(self) -> None:
        discard_leftovers([*self.folder.glob(f"{SCRATCH}*"), *self._own_files(f"{SCRATCH}*")])

    def _undo_creation(self, new_folders: list[Path]) -> None:
        for name in (*OWN_FOLDERS, MANIFEST, _LOCK):
            discard(self.folder / name)
        with suppress(OSError):  # something else has been put there meanwhile
            for folder in new_folders:
                folder.rmdir()

    def stage_record(self, stage: str) -> dict[str, Any] | None:
        """The `fingerprint` and `summary` of a stage's last finished run."""
        return read_record(self.folder / "stages" / f"{stage}.json", None)

    def stage_fingerprint(self, stage: str) -> str | None:
        """What a later stage puts into its own fingerprint, and what this one compares to know that it is current."""
        return (self.stage_record(stage) or {}).get("fingerprint")

    def record_stage(self, stage: str, fingerprint: str, summary: dict[str, Any]) -> None:
        write_json(self.folder / "stages" / f"{stage}.json", {"fingerprint": fingerprint, "summary": summary})

    def forget_stage(self, stage: str) -> None:
        """Call before replacing a stage's files, so that a crash midway cannot pass for the earlier result."""
        discard(self.folder / "stages" / f"{stage}.json")

    @property
    def server(self) -> "LocalServer":
        from subevent.kg.server import LocalServer

        return LocalServer(self.folder / "neo4j")

    def connect(self) -> "Connection":
        """The user's server if `NEO4J_URI` is set, else the local one, which is started if need be."""
        from subevent.kg.connection import Address, Halted

        self._manifest()
        if address := Address.from_environment():
            return self._connected(address)
        with suppress(Halted):
            return self._local_connection()
        self.server.stop(at_once=True)
        try:
            return self._local_connection()
        except Halted as error:
            raise DatabaseError(
                f"The local Neo4j cannot open its database; delete {self.server.home}, and run `subevent build`."
            ) from error

    def _local_connection(self) -> "Connection":
        from subevent.cypher import statement
        from subevent.kg.connection import Address
        from subevent.kg.server import USER

        running = self.server.start(self.settings.database.heap, self.settings.database.page_cache)
        connection = self._connected(Address(running.bolt, USER, self.server.password, "neo4j"))
        connection.read(statement("project/read"))  # a server whose database has halted still accepts connections
        return connection

    def _connected(self, address: "Address") -> "Connection":
        from subevent.kg.connection import Connection

        if self._connection is None or self._connection.address != address:
            self.close()
            self._connection = Connection(address)
        return self._connection

    def graph(self, ignoring: str | None = None) -> "Connection":
        """A connection to this project's complete graph. A stage that will rewrite its own part passes its name."""
        from subevent.kg import ownership

        connection = self.connect()
        if not (self._locked or ignoring):
            return ownership.WholeGraph(connection, self.id)
        ownership.require_published(connection, self.id)
        return connection

    def require_usable_server(self) -> None:
        """Fail before any work is stored if the user's own server is unreachable or holds somebody else's data."""
        from subevent.kg import ownership
        from subevent.kg.connection import Address

        if Address.from_environment():
            ownership.require_writable(self.connect(), self.id)

    def graph_stamp(self, stage: str) -> str | None:
        """The fingerprint of what a stage last wrote in full to the database that is now in use.

        The writer, who can mend the graph, also gets None if part of that may have gone since.
        """
        from subevent.kg import ownership

        return (ownership.intact_stamp if self._locked else ownership.stamp)(self.connect(), self.id, stage)

    @contextmanager
    def writing_graph(self, stage: str, fingerprint: str | None) -> Iterator["Sync"]:
        """Write to the graph as a stage. Readers are told that it is incomplete until the block ends well.

        With no fingerprint it stays so, for a stage that has more to write.
        """
        from subevent.kg import ownership
        from subevent.kg.sync import Sync

        with self.writing():
            connection = self.connect()
            with ownership.stage_writes(connection, self.id, stage, fingerprint):
                yield Sync(connection, self.folder / "derived" / "ledger")

    def located(self, name: str) -> str:
        """A setting that is a model's name or a path; a path may be relative to the project folder."""
        return str(self.folder / name) if name != "corpus" and (self.folder / name).exists() else name

    def vectors_fingerprint(self) -> str:
        """The `vectors` setting, with the size and age of the file if it names one."""
        path = Path(self.located(self.settings.vectors)).expanduser()
        return (
            f"{path.name} {path.stat().st_size} {path.stat().st_mtime_ns}" if path.is_file() else self.settings.vectors
        )

    def word_vectors(self) -> "WordVectors":
        """The vectors that the `vectors` setting names."""
        from subevent import vectors

        if self.settings.vectors != "corpus":
            return vectors.load(self.located(self.settings.vectors))
        from subevent.ingest.corpus import Corpus
        from subevent.ingest.corpus_vectors import corpus_vectors

        return corpus_vectors(Corpus(self.folder / "corpus"), self.folder / "derived" / "vectors", self.settings.seed)
