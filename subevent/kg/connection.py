"""Talking to a Neo4j server: short, retried transactions, with its failures as plain sentences."""

import copy
import logging
import os
import re
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions

from subevent.errors import DatabaseError
from subevent.kg.namespace import in_namespace

T = TypeVar("T")
Rows = list[dict[str, Any]]

_RETRY_SECONDS = 15
_OLDEST_VERSION = (5, 26)
_HALTED = ("Neo.DatabaseError.Transaction.", "Neo.TransientError.General.DatabaseUnavailable")


class Halted(DatabaseError):
    """The server answers, but its database has stopped, as it does after a write that fails."""


@dataclass(frozen=True)
class Address:
    """Where a graph is: the server, the account, the database and the namespace within it."""

    uri: str
    user: str
    password: str = field(repr=False)
    database: str | None = None
    namespace: str | None = None

    @classmethod
    def from_environment(cls, namespace: str | None = None) -> "Address | None":
        """Return the user's own server, if `NEO4J_URI` names one."""
        uri = os.environ.get("NEO4J_URI")
        if not uri:
            return None
        user, password = os.environ.get("NEO4J_USERNAME") or "neo4j", os.environ.get("NEO4J_PASSWORD", "")
        return cls(uri, user, password, os.environ.get("NEO4J_DATABASE") or None, namespace)

    @property
    def shown(self) -> str:
        """The URI without any credentials that were typed into it."""
        scheme, separator, rest = self.uri.rpartition("://")
        return scheme + separator + rest.rpartition("@")[2]


class Connection:
    """A connection to one graph. Statements name labels, types and indexes plainly, whatever its namespace."""

    def __init__(self, address: Address) -> None:
        self.address = address
        try:
            if address.uri.lower().startswith("http"):  # the Browser's address, which the driver would try
                raise exceptions.ConfigurationError
            self.driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.user, address.password),
                connection_timeout=10,
                max_transaction_retry_time=_RETRY_SECONDS,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise _not_an_address(address) from error
        try:
            self._require_supported_server()
        except BaseException:
            self.driver.close()
            raise

    def _require_supported_server(self) -> None:
        """Connect now, since a transaction would retry for a while before it failed."""
        needed = "subevent needs Neo4j {}.{} or later".format(*_OLDEST_VERSION)
        with self.explained():
            try:
                agent = self.driver.get_server_info().agent
            except exceptions.ConfigurationError as error:  # its protocol lacks a feature that the driver was asked for
                raise DatabaseError(f"The server at {self.address.shown} is too old ({error}); {needed}.") from error
            except ValueError as error:  # the host or the port cannot be resolved
                raise _not_an_address(self.address) from error
        version = re.match(r"Neo4j/(\d+)\.(\d+)", agent)
        if version and tuple(map(int, version.groups())) < _OLDEST_VERSION:
            raise DatabaseError(f"The server at {self.address.shown} is {agent.replace('/', ' ')}; {needed}.")

    def within(self, namespace: str | None) -> "Connection":
        """Return a connection to another namespace of the database. It is closed along with this one."""
        other = copy.copy(self)
        other.address = replace(self.address, namespace=namespace)
        return other

    def prepared(self, statement: str) -> str:
        """Return a statement as it is sent. Whoever runs one through `transact` or `session` must call this."""
        return in_namespace(statement, self.address.namespace)

    def read(self, statement: str, /, **parameters: Any) -> Rows:
        """Run a statement that the server refuses if it writes."""
        cypher = self.prepared(statement)
        with self.explained(), self.session() as session:
            return session.execute_read(lambda tx: [dict(row) for row in tx.run(cypher, parameters)])

    def write(self, statement: str, /, **parameters: Any) -> Rows:
        """Run a statement that may be retried, and so must be idempotent."""
        cypher = self.prepared(statement)
        return self.transact(lambda tx: [dict(row) for row in tx.run(cypher, parameters)])

    def transact(self, work: Callable[[neo4j.ManagedTransaction], T]) -> T:
        with self.explained(), self.session() as session:
            return session.execute_write(work)

    @contextmanager
    def session(self, **options: Any) -> Iterator[neo4j.Session]:
        bookmarks = self.driver.execute_query_bookmark_manager
        with self.driver.session(database=self.address.database, bookmark_manager=bookmarks, **options) as session:
            yield session

    def close(self) -> None:
        self.driver.close()

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn the driver's exceptions into a `DatabaseError`."""
        where, driver_log, silence = self.address.shown, logging.getLogger("neo4j"), logging.NullHandler()
        driver_log.addHandler(silence)  # without a handler, Python would print each of the driver's retries
        try:
            yield
        except exceptions.AuthError as error:
            raise DatabaseError(
                f"Neo4j at {where} refused the user {self.address.user!r}; check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except exceptions.Neo4jError as error:
            if error.code == "Neo.ClientError.Database.DatabaseNotFound" and self.address.database:
                raise DatabaseError(
                    f"Neo4j at {where} has no database {self.address.database!r}; check NEO4J_DATABASE."
                ) from error
            if (error.code or "").startswith(_HALTED):
                raise Halted(
                    f"Neo4j at {where} cannot use its files; free some space if its disk is full, restart it if it is "
                    "your own, and try again."
                ) from error
            raise DatabaseError(f"Neo4j refused the statement: {error.message}") from error
        except (exceptions.DriverError, ConnectionError, TimeoutError) as error:
            raise DatabaseError(f"Cannot reach Neo4j at {where}{_connection_advice(error)}.") from error
        finally:
            driver_log.removeHandler(silence)


def _not_an_address(address: Address) -> DatabaseError:
    return DatabaseError(f"{address.shown} is not a Neo4j address; write one like bolt://localhost:7687.")


def _connection_advice(error: BaseException) -> str:
    """Return the end of a sentence about a failed connection: its first cause, and what to check."""
    while cause := (error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__):
        error = cause
    if isinstance(error, ssl.SSLCertVerificationError):
        return f": its certificate is not trusted ({error.verify_message}); a self-signed one needs +ssc in place of +s"
    if isinstance(error, ssl.SSLError):
        return ": it did not answer with TLS; if it has none, leave +s or +ssc out of NEO4J_URI"
    reason = (error.strerror if isinstance(error, OSError) else None) or str(error).partition("\n")[0]
    return f" ({reason}); check that it is running, and try again"
