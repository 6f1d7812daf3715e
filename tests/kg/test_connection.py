"""What a user is told about a server that cannot be used."""

import logging
import socket
import struct
import threading
from contextlib import contextmanager, suppress
from dataclasses import replace

import pytest

from subevent.errors import DatabaseError
from subevent.kg.connection import Address, Connection


@contextmanager
def mock_server(bolt_version, agent):
    """A server that agrees on a Bolt version, and answers every message with success and its name."""
    success = b"\xb1\x70\xa1\x86server" + bytes([0x80 + len(agent)]) + agent.encode()

    def serve():
        with suppress(OSError, struct.error), listener.accept()[0] as client, client.makefile("rb") as stream:
            stream.read(20)
            client.sendall(bytes([0, 0, *reversed(bolt_version)]))
            while True:
                if not stream.read(*struct.unpack(">H", stream.read(2))):
                    client.sendall(struct.pack(">H", len(success)) + success + b"\0\0")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"bolt://127.0.0.1:{listener.getsockname()[1]}"


@pytest.mark.parametrize(
    ("bolt_version", "agent", "message"),
    [((4, 4), "Neo4j/4.4.40", "is too old"), ((5, 4), "Neo4j/5.20.0", "is Neo4j 5.20.0")],
)
def test_an_old_server_is_called_old(bolt_version, agent, message):
    with mock_server(bolt_version, agent) as uri, pytest.raises(DatabaseError, match=f"{message}.*5.26 or later"):
        Connection(Address(uri, "neo4j", "password"))


@pytest.mark.parametrize("agent", ["Neo4j/2026.10.0", "Neo4j/5.27-aura"])
def test_a_later_server_is_accepted(agent):
    with mock_server((5, 4), agent) as uri:
        Connection(Address(uri, "neo4j", "password")).close()


@pytest.mark.parametrize("scheme", ["bolt+s", "neo4j+s", "neo4j+ssc"])
def test_asking_for_tls_where_there_is_none(connection, scheme):
    with pytest.raises(DatabaseError, match="TLS"):
        Connection(replace(connection.address, uri=connection.address.uri.replace("bolt", scheme)))
    assert not logging.getLogger("neo4j").handlers


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_closed_port(scheme):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(DatabaseError, match=r"Cannot reach Neo4j.*refused.*check that it is running"):
            Connection(Address(f"{scheme}://127.0.0.1:{closed.getsockname()[1]}", "neo4j", "password"))
