"""A project's database: the user's own server if `NEO4J_URI` is set, and otherwise the local one."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from subevent.cypher import statement
from subevent.errors import DatabaseError, ProjectError, SubeventError
from subevent.kg import ownership
from subevent.kg.connection import Address, Connection, Halted, Rows
from subevent.kg.server import USER, LocalServer, Running
from subevent.settings import Settings


class Database:
    """One connection, opened when it is first needed, to the graph in the namespace that the settings name."""

    def __init__(self, manifest: Path, settings: Settings, project_id: Callable[[], str]) -> None:
        self.server = LocalServer(manifest.parent / "neo4j")
        self.project_id = project_id
        self.namespace = settings.namespace or None
        self._manifest, self._settings = manifest, settings
        self._connection: Connection | None = None
        self._server_pid: int | None = None

    def close(self) -> None:
        """Close the connection. The local server keeps running."""
        if self._connection:
            self._connection.close()
            self._connection = None

    def connect(self) -> Connection:
        """Return the connection, starting the local server if need be. The user's own server needs no project."""
        if address := Address.from_environment(self.namespace):
            return self._connected(address)
        self.project_id()
        with suppress(Halted):
            return self._local_connection()
        self.server.stop(at_once=True)
        try:
            return self._local_connection()
        except Halted as error:
            raise DatabaseError(
                f"The local Neo4j cannot open its database; delete {self.server.home}, and run `subevent build`."
            ) from error

    @contextmanager
    def starting(self) -> Iterator[None]:
        """Start the local server, if it is the one in use, while the block does other work.

        `connect` waits for it. If the start fails, `connect` tries again and gives the reason.
        """

        def start() -> None:
            with suppress(SubeventError, OSError):
                if not Address.from_environment():
                    self._rehearse(self._started_server())

        thread = threading.Thread(target=start, name="starting Neo4j", daemon=True)
        thread.start()
        try:
            yield
        except Exception:
            thread.join()
            raise
        except KeyboardInterrupt:
            if thread.is_alive() and not self.server.running():  # nobody would record that it has started
                self.server.stop(at_once=True)
            raise
        thread.join()

    def graph(self) -> ownership.WholeGraph:
        """Return a reader's connection, on which a read fails unless what it reads is complete from start to end.

        With no project, or with another namespace than the project's, the graph may be anybody's.
        """
        connection = self.connect()
        if self._manifest.exists():
            saved = Settings.stored(self._manifest.parent).get("namespace", "")
            is_visiting = self._settings.namespace != Settings.namespace_name(saved)
            return ownership.WholeGraph(connection, None if is_visiting else self.project_id())
        return ownership.WholeGraph(connection.within(self.namespace_to_read()), None)

    def namespace_to_read(self) -> str | None:
        """Return the namespace in force. For a reader with no project who names none, it is the only graph's."""
        is_chosen = self._manifest.exists() or "namespace" in self._settings.model_fields_set
        if Address.from_environment() and not is_chosen:
            with suppress(DatabaseError):  # a query's text and Browser's style need no server
                namespaces = [each["namespace"] for each in ownership.graphs(self.connect())]
                if len(namespaces) == 1:
                    return namespaces[0]
        return self.namespace

    def is_own(self, graph: ownership.WholeGraph) -> bool:
        """Return whether a graph is this project's, so that the folder's models and tables go with it."""
        return self._manifest.exists() and graph.project["id"] == self.project_id()

    def require_own(self, graph: ownership.WholeGraph) -> None:
        """Refuse work that needs the documents behind a graph that is not this project's."""
        if not self.is_own(graph):
            raise ProjectError("That needs the documents, which only the project folder has; pass it with --project.")

    def graphs(self) -> Rows:
        """Return a row for each graph in the database. `yours` says that this very folder wrote it."""
        rows = ownership.graphs(self.connect())
        for row in rows:
            project = {"id": row.pop("id"), "folder": row.pop("folder")}
            row["yours"] = self.wrote(project)
        return rows

    def wrote(self, project: dict[str, Any]) -> bool:
        """Return whether a `(:Project)` node is from this folder, and not from another project or another copy."""
        if not self._manifest.exists() or project["id"] != self.project_id():
            return False
        return not (Address.from_environment() and ownership.is_from_copy(project, self._marks()))

    def holds_graph(self) -> bool:
        """Return whether the project has written to the database in use. No new local database is made to ask."""
        return self._is_there() and ownership.marker(self.connect(), self.project_id()) is not None

    def other_namespaces(self) -> list[str]:
        """Return the namespaces, but for the one in use, in which this folder has left a graph."""
        rows = self.graphs() if self._is_there() else []
        return [row["namespace"] or "" for row in rows if row["yours"] and row["namespace"] != self.namespace]

    def require_usable(self) -> None:
        """Fail before any work is stored if the user's own server is unreachable or holds somebody else's data."""
        if Address.from_environment():
            ownership.require_writable(self.connect(), self.project_id(), self._marks())

    def take_over(self) -> None:
        """Make this copy of the project folder the one that may write the graph."""
        ownership.take_over(self.connect(), self.project_id(), self._marks())

    @contextmanager
    def stage_writes(self, stage: str, fingerprint: str) -> Iterator[Connection]:
        """Yield the connection to a stage, whose part of the graph is incomplete until the block ends well."""
        if not Address.from_environment():  # the local server was copied with the folder
            self.take_over()
        connection = self.connect()
        with ownership.stage_writes(connection, self.project_id(), stage, fingerprint, self._marks()):
            yield connection

    def _marks(self) -> list[str]:
        return ownership.folder_marks(self._manifest)

    def _is_there(self) -> bool:
        return bool(Address.from_environment() or self.server.has_data)

    def _started_server(self) -> Running:
        return self.server.start(self._settings.database.heap, self._settings.database.page_cache)

    def _rehearse(self, running: Running) -> None:
        """Have the server plan a write. One that has just started loads its planner then, which takes seconds."""
        with closing(Connection(self._local_address(running))) as connection:
            connection.read(statement("project/rehearse"))

    def _local_address(self, running: Running) -> Address:
        return Address(running.bolt, USER, self.server.password, "neo4j", self.namespace)

    def _local_connection(self) -> Connection:
        running = self._started_server()
        if running.pid != self._server_pid:  # after a restart, the driver could wait for writes that it once saw
            self.close()
            self._server_pid = running.pid
        connection = self._connected(self._local_address(running))
        connection.read(statement("project/read"))  # a server whose database has halted still accepts connections
        return connection

    def _connected(self, address: Address) -> Connection:
        if self._connection is None or self._connection.address != address:
            self.close()
            self._connection = Connection(address)
        return self._connection
