"""Real parts that the whole suite shares: one Neo4j server, and the optional public data."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from subevent import Project
from subevent.kg.connection import Address, Connection
from subevent.kg.server import USER, LocalServer

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SERVER_HOME = "TESTS_NEO4J_HOME"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Choose the folder of the suite's server. The first test that needs it starts it, in whichever worker."""
    if not hasattr(config, "workerinput"):
        folder = tempfile.TemporaryDirectory(prefix="subevent-tests-")
        os.environ[SERVER_HOME] = folder.name
        config.add_cleanup(folder.cleanup)
        config.add_cleanup(lambda: LocalServer(Path(folder.name)).stop(at_once=True))


def pytest_collection_modifyitems(items):
    """One worker runs every test that uses the server's database. Other tests stay with their module's fixtures."""
    for item in items:
        group = "database" if "connection" in item.fixturenames else item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(autouse=True, scope="session")
def clean_environment():
    """Keep the developer's own project and server out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("NEO4J_", "SUBEVENT_")) and name != "SUBEVENT_CACHE":
                patch.delenv(name)
        # On graphs this small, Java's optimising compiler takes more time than it saves.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
        yield


@pytest.fixture(scope="session")
def server():
    local = LocalServer(Path(os.environ[SERVER_HOME]))
    local.start("1g", "128m")
    return local


@pytest.fixture(scope="session")
def connection(server):
    opened = Connection(Address(server.running().bolt, USER, server.password))
    yield opened
    opened.close()


def use_empty_database(connection, patch):
    """Empty the suite's server and point NEO4J_URI at it."""
    connection.write("MATCH (n) DETACH DELETE n")
    patch.setenv("NEO4J_URI", connection.address.uri)
    patch.setenv("NEO4J_PASSWORD", connection.address.password)


@pytest.fixture
def database(connection, monkeypatch):
    """The suite's server, empty, as the one that projects use."""
    use_empty_database(connection, monkeypatch)
    return connection


@pytest.fixture(scope="module")
def module_database(connection):
    """As `database`, for a module that builds one graph and only reads it. Do not mix the two in a module."""
    with pytest.MonkeyPatch.context() as patch:
        use_empty_database(connection, patch)
        yield connection


@pytest.fixture
def project(database, tmp_path):
    with Project(tmp_path / "project", workers=1) as opened:
        yield opened


class Cli:
    """The installed program, in a process of its own."""

    def __call__(self, *arguments, status=0, **options):
        command = [sys.executable, "-m", "subevent", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

    def rows(self, *arguments, **options):
        return json.loads(self(*arguments, "--format", "json", **options).stdout)


@pytest.fixture(scope="session")
def cli():
    return Cli()


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """`shared("relations/hieve")` unpacks that archive of public data and gives its folder, or skips the test."""
    root = tmp_path_factory.mktemp("shared")

    def unpack(name):
        archive = SHARED_DATA / f"{name}.tar.xz"
        if not archive.exists():
            pytest.skip(f"the public data set {name} is not beside this checkout")
        folder = root / Path(name).name
        if not folder.exists():
            with tarfile.open(archive) as packed:
                packed.extractall(root, filter="data")
        return folder

    return unpack
