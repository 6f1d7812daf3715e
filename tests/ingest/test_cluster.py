import os
import secrets
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest

from subevent import Project
from subevent.errors import InputError, ProjectError
from subevent.stages.runner import running
from subevent.stages.statements import STATEMENTS, all_statements
from tests import classifier_corpus, ray_cluster
from tests.newsroom import SETTINGS, dump, eventually, new_project, started, story_files, wipe, workspace_of

pytest.importorskip("ray")

CLASSIFIER = "[classifier]\nacquire = true\nfewest_seeds = 10\nbudget = 256\nbatch_size = 8\nselection = 'majority'\n"


@pytest.fixture(scope="module")
def cluster():
    with tempfile.TemporaryDirectory() as folder:  # short, since Ray puts sockets in it
        private = {"RAY_TMPDIR": folder, "RAY_AUTH_TOKEN": secrets.token_hex(16)}
        environment = ray_cluster.ENVIRONMENT | private
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, ray_cluster.__file__]
        with subprocess.Popen(command, env=os.environ | environment, **pipes) as nodes:
            address = nodes.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            yield SimpleNamespace(address=address, nodes=nodes, environment=environment)


def gathered(cluster, ask):
    """The answers of the cluster's processes, any of which may end while it is asked."""
    answers = []
    for process in psutil.Process(cluster.nodes.pid).children(recursive=True):
        with suppress(psutil.Error):
            answers += ask(process)
    return answers


def running_tasks(cluster):
    return sum(title.startswith("ray::_run") for title in gathered(cluster, lambda process: process.cmdline()[:1]))


def test_a_build_that_loses_a_node_equals_a_local_one(cluster, database, tmp_path):
    news = classifier_corpus.write(tmp_path / "news.jsonl", classifier_corpus.documents())

    def seeded(name):
        wipe(database)
        project = new_project(tmp_path / name, text=SETTINGS + CLASSIFIER)
        project.import_pairs(classifier_corpus.write_seeds(tmp_path / "seeds.txt"), "subevents")
        return project

    with seeded("local") as local:
        local.build(news)
    expected = dump(database)
    assert any('"source": "classifier"' in line for line in expected)

    with seeded("remote") as remote:
        # No parsing or scoring may happen in the command's own process.
        before = """
from subevent.ingest import block_writer, blocks
from subevent.models.classifier import scoring
block_writer.BLOCK_SENTENCES, blocks.load_parser, scoring._loaded = 40, None, None
"""
        options = "--project", remote.folder, "--ray", cluster.address
        command = started("build", news, *options, before=before, env=os.environ | cluster.environment)
        eventually(lambda: running_tasks(cluster) == 2 or command.poll() is not None)
        assert command.poll() is None, command.stderr.read()
        sockets = gathered(cluster, psutil.Process.net_connections)
        print(file=cluster.nodes.stdin, flush=True)
        assert cluster.nodes.stdout.readline() == "lost\n"
        errors = command.communicate()[1]
    assert command.returncode == 0, errors
    assert dump(database) == expected
    addresses = {end.ip.removeprefix("::ffff:") for each in sockets for end in (each.laddr, each.raddr) if end}
    assert addresses == {"127.0.0.1"}


def test_statements_read_on_the_cluster_equal_local_ones(cluster, tmp_path):
    code = """
import sys
from subevent.stages.runner import running
from subevent.stages.statements import STATEMENTS
from subevent.workspace import Workspace
with running(Workspace(sys.argv[1], ray=sys.argv[2])) as runner:
    runner.update(STATEMENTS)
"""
    local, remote = (Project(tmp_path / name, workers=1) for name in ("local", "remote"))
    files = story_files(tmp_path, "attack", "war", "storm")
    local.ingest(files)
    for file in reversed(files):
        remote.ingest(file)
    with running(workspace_of(local)) as runner:
        assert runner.update(STATEMENTS).believed
    subprocess.run(
        [sys.executable, "-c", code, remote.folder, cluster.address], env=os.environ | cluster.environment, check=True
    )
    assert all_statements(workspace_of(remote)).collect().equals(all_statements(workspace_of(local)).collect())


def test_a_task_that_fails_on_a_node_gives_one_sentence(cluster, tmp_path):
    code = f"""
from pathlib import Path
from subevent.errors import ProjectError
from subevent.ingest.shards import Shards
with Shards(ray={cluster.address!r}) as shards:
    print(shards.map(abs, [-2, 1, -3], "Counting"))
    try:
        shards.map(Path.read_text, [Path({str(tmp_path / "not shared")!r})], "Reading")
    except ProjectError as error:
        print(error)
"""
    environment = os.environ | cluster.environment
    result = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True)
    counted, failed = result.stdout.splitlines()
    assert counted == "[2, 1, 3]"
    assert "No such file" in failed and "the project folder at the same path" in failed


def test_a_cluster_that_cannot_be_used_leaves_no_project(tmp_path, monkeypatch):
    files = story_files(tmp_path, "riot")

    def ingest(address):
        project = new_project(tmp_path / "p", ray=address)
        try:
            project.ingest(files)
        finally:
            assert not workspace_of(project).exists

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(ProjectError, match=f"Cannot reach Ray at {address}"):
            ingest(address)
        with pytest.raises(InputError, match="not a Ray address"):
            ingest("127.0.0.1")
        monkeypatch.setitem(sys.modules, "ray", None)
        with pytest.raises(InputError, match="needs Ray"):
            ingest(address)
