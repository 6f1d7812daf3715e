"""The local server. Starting one takes seconds, so the tests share a project and leave it built."""

import json
import shutil
import stat
import subprocess
import sys
import threading
from types import SimpleNamespace

import psutil
import pytest

from subevent import Project, assets, vectors
from subevent.errors import DatabaseError, InputError, ProjectError
from subevent.ingest.spacy_parser import SpacyParser
from subevent.kg.connection import Address, Connection
from subevent.kg.server import USER, LocalServer
from subevent.kg.sync import Sync
from tests.newsroom import contents, dump, eventually, new_project, story_files, workspace_of


@pytest.fixture(scope="module")
def local(server, tmp_path_factory):
    """A built project on its own server. Its cache is of links, so that `db stop --all` reaches no other server."""
    root, real = tmp_path_factory.mktemp("local"), assets.cache_folder()
    with new_project(root / "my [project]") as project, pytest.MonkeyPatch.context() as patch:
        project.ingest(story_files(root, "attack", "riot"))
        vectors.load()
        (root / "cache").mkdir()
        for asset in real.glob("[!.]*"):  # another worker may have a download under way
            (root / "cache" / asset.name).symlink_to(asset)
        patch.setenv("SUBEVENT_CACHE", str(root / "cache"))
        try:
            project.check()
            yield SimpleNamespace(project=project, root=root, graph=dump(project.graph()))
        finally:
            project.db_stop(everywhere=True)


def process_of(project):
    return psutil.Process(project.db_status()["pid"])


def test_the_rehearsal_of_a_write_is_accepted_and_writes_nothing(local):
    database = workspace_of(local.project).database
    database._rehearse(database.server.running())
    assert dump(local.project.graph()) == local.graph


def test_it_is_private_and_capped(local):
    project = local.project
    running, process = workspace_of(project).database.server.running(), process_of(project)
    listening = [each.laddr for each in process.net_connections() if each.status == psutil.CONN_LISTEN]
    assert {(ip.removeprefix("::ffff:"), port) for ip, port in listening} == {
        ("127.0.0.1", running.bolt_port),
        ("127.0.0.1", running.http_port),
    }
    assert stat.S_IMODE(workspace_of(project).database.server.password_file.stat().st_mode) == 0o600
    assert stat.S_IMODE(workspace_of(project).database.server.home.stat().st_mode) == 0o700
    assert "-Xmx512m" in process.cmdline()
    assert (
        workspace_of(project).database.server.password
        not in f"{process.cmdline()} {process.environ()} {project.db_status()}"
    )
    assert workspace_of(project).database.connect().read("SHOW SETTING 'dbms.usage_report.enabled' YIELD value") == [
        {"value": "false"}
    ]
    with pytest.raises(DatabaseError, match="refused the user"):
        Connection(Address(running.bolt, USER, "neo4j"))


def test_a_reused_process_id_is_not_taken_for_the_server(local, tmp_path):
    command = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=tmp_path) as other:
        for pid in (other.pid, process_of(local.project).pid, 2**22 + 1):
            record = {"pid": pid, "bolt_port": 1, "http_port": 2, "ready": True}
            (tmp_path / "server.json").write_text(json.dumps(record))
            assert LocalServer(tmp_path).running() is None
            assert not LocalServer(tmp_path).stop()
        assert other.poll() is None
    assert workspace_of(local.project).database.server.running()


def interrupted_by(fault, local, monkeypatch, message):
    """Let a fault strike while a removal is published, then put the document back."""
    project, write, process = local.project, Sync.write_once, process_of(local.project)
    address = project.db_status()["browser"]
    with monkeypatch.context() as patch:
        patch.setattr(Sync, "write_once", lambda *arguments: (write(*arguments), fault(process))[0])
        patch.setattr("subevent.kg.connection._RETRY_SECONDS", 0)
        project.close()
        with pytest.raises(DatabaseError, match=message):
            project.remove(local.root / "riot.txt")
    with pytest.raises(ProjectError, match="incomplete"):
        project.query("rejected")
    project.undo_remove(local.root / "riot.txt")
    project.check()
    assert dump(project.graph()) == local.graph
    assert (process_of(project) != process, project.db_status()["browser"]) == (True, address)


def test_a_server_killed_while_publishing(local, monkeypatch):
    interrupted_by(psutil.Process.kill, local, monkeypatch, "Cannot reach Neo4j")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process")
def test_a_server_that_finds_no_room_midway_through_a_transaction(local, monkeypatch):
    def fill(process):
        log = max(
            (workspace_of(local.project).database.server.home / "data" / "transactions" / "neo4j").glob(
                "neostore.transaction.db.*"
            )
        )
        process.rlimit(psutil.RLIMIT_FSIZE, (log.stat().st_size + 100,) * 2)

    interrupted_by(fill, local, monkeypatch, "disk is full")


def test_a_build_starts_its_server_while_it_parses_but_not_for_bad_input(tmp_path, monkeypatch):
    attempts = []

    def fail(*_):
        attempts.append(threading.current_thread() is threading.main_thread())
        raise DatabaseError("It did not start.")

    def parse_once_tried(self, texts, parse=SpacyParser.parse):
        eventually(lambda: attempts)
        return parse(self, texts)

    monkeypatch.setattr(LocalServer, "start", fail)
    monkeypatch.setattr(SpacyParser, "parse", parse_once_tried)
    (tmp_path / "empty.txt").touch()
    with new_project(tmp_path / "p") as project:
        with pytest.raises(InputError, match="is empty"):
            project.build(tmp_path / "empty.txt")
        assert attempts == []
        with pytest.raises(DatabaseError, match="did not start"):
            project.build(story_files(tmp_path, "riot"))
    assert attempts == [False, True]


def test_no_server_starts_on_a_full_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(DatabaseError, match="no room"):
        LocalServer(tmp_path).start("512m", "32m")


def test_moving_deleting_and_copying_while_it_runs(local, server, tmp_path):
    first, home = process_of(local.project), local.project.folder
    with Project(home.rename(tmp_path / "moved")) as moved:
        assert dump(moved.graph()) == local.graph
        assert not first.is_running() or first.status() == psutil.STATUS_ZOMBIE
        assert not home.exists()

        shutil.copytree(moved.folder, home)
        assert local.project.db_stop() == []
        assert dump(local.project.graph()) == local.graph

        shutil.rmtree(moved.folder / "neo4j")
        moved.check()
        assert dump(moved.graph()) == local.graph
        logs = moved.folder / "neo4j" / "data" / "transactions"
        assert any(b"threw stones" in content for content in contents(logs).values())
        with Project(moved.folder) as another_command:  # it restarts the server under the open connection
            another_command.remove("riot.txt")
        assert not any(b"threw stones" in content for content in contents(logs).values())
        assert dump(moved.graph()) != local.graph == dump(local.project.graph())

        assert sorted(moved.db_stop(everywhere=True)) == sorted(str(each / "neo4j") for each in (home, moved.folder))
        assert moved.db_status()["state"] == local.project.db_status()["state"] == "stopped"
    assert server.running()
