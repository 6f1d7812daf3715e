"""A project's database: the user's own server if `NEO4J_URI` is set, and otherwise the local one."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from subevent.cypher import statement
from subevent.errors import DatabaseError
from subevent.kg import ownership
from subevent.kg.connection import Address, Connection, Halted
from subevent.kg.server import USER, LocalServer
from subevent.settings.graph import DatabaseSettings


class Database:
    """One connection, opened when it is first needed."""

    def __init__(self, folder: Path, settings: DatabaseSettings, project_id: Callable[[], str]) -> None:
        self.server = LocalServer(folder / "neo4j")
        self.project_id = project_id
        self._settings = settings
        self._connection: Connection | None = None

    def close(self) -> None:
        """Close the connection. The local server keeps running."""
        if self._connection:
            self._connection.close()
            self._connection = None

    def connect(self) -> Connection:
        """Return the connection, starting the local server if need be."""
        self.project_id()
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

    def graph(self) -> Connection:
        """Return a reader's connection, on which a read fails unless the graph is complete from start to end."""
        return ownership.WholeGraph(self.connect(), self.project_id())

    def holds_graph(self) -> bool:
        """Return whether the project has written to the database in use. No new local database is made to ask."""
        if not (Address.from_environment() or self.server.has_data):
            return False
        return ownership.marker(self.connect(), self.project_id()) is not None

    def require_usable(self) -> None:
        """Fail before any work is stored if the user's own server is unreachable or holds somebody else's data."""
        if Address.from_environment():
            ownership.require_writable(self.connect(), self.project_id())

    def _local_connection(self) -> Connection:
        running = self.server.start(self._settings.heap, self._settings.page_cache)
        connection = self._connected(Address(running.bolt, USER, self.server.password, "neo4j"))
        connection.read(statement("project/read"))  # a server whose database has halted still accepts connections
        return connection

    def _connected(self, address: Address) -> Connection:
        if self._connection is None or self._connection.address != address:
            self.close()
            self._connection = Connection(address)
        return self._connection
