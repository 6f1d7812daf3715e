"""Whatever ends a run, readers never see half a result, and the next run gives the graph of an undisturbed one."""

import os
import re
import resource
import shutil
import signal
import sys
import threading
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from unittest import mock

import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from subevent.errors import ProjectError
from subevent.files import SCRATCH, discard
from subevent.ingest import block_writer
from subevent.kg.connection import Connection
from subevent.kg.sync import Sync
from tests import classifier_corpus
from tests.newsroom import (
    STORIES,
    build_pairs,
    contents,
    dump,
    eventually,
    fresh_graph,
    mined,
    new_project,
    started,
    states,
    story_files,
    story_table,
    wipe,
    workspace_of,
    writing_graph,
)

PAIRS = "MATCH (p)-[:HAS_SUBEVENT]->(c) RETURN p.phrase AS parent, c.phrase AS child ORDER BY parent, child"
SMALL_BLOCKS = "from subevent.ingest import block_writer\nblock_writer.BLOCK_SENTENCES = 2"


class Killed(BaseException):
    pass


def killed_at(chosen, project, command):
    """Run a command until `chosen` picks one of its writes. Returns whether it did.

    The folder is then put back as it was at that moment, so that no clean-up counts. This is what a real kill
    leaves, without the seconds that a new process takes.
    """
    frozen = project.folder.with_name("frozen")

    def reached(write):
        if chosen(write):
            shutil.copytree(project.folder, frozen)
            raise Killed

    def replace(scratch, target, real=Path.replace):
        if not target.is_relative_to(project.folder):
            return real(scratch, target)
        name = re.sub(r"[0-9a-f]{20}|\.partial-[^/]*", "", str(target.relative_to(project.folder)))
        reached(f"before {name}")
        real(scratch, target)
        return reached(f"after {name}") if name.endswith(".json") else None

    def after(real):
        def write(self, statement, /, *rest, **parameters):
            result = real(self, statement, *rest, **parameters)
            if not statement.startswith("CREATE"):
                reached(" ".join(statement.split()) + parameters.get("stage", ""))
            return result

        return write

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        patch.setattr(Connection, "write", after(Connection.write))
        patch.setattr(Sync, "write_once", after(Sync.write_once))
        try:
            command()
        except Killed:
            for path in list(project.folder.iterdir()):  # the folder itself stays, or it would count as a copy
                discard(path)
            for path in list(frozen.iterdir()):
                path.rename(project.folder / path.name)
            frozen.rmdir()
            return True
    return False


def seen(project):
    """What a reader gets."""
    try:
        return project.query(PAIRS)
    except ProjectError as error:
        assert "incomplete" in str(error)
        return "incomplete"


def leftovers(project):
    return list(project.folder.rglob(f"{SCRATCH}*"))


def test_a_kill_at_every_kind_of_write(database, tmp_path):
    table = story_table(tmp_path / "news.jsonl", "riot", "storm", "war")
    expected = fresh_graph(database, tmp_path / "calm", table)
    with new_project(tmp_path / "p") as project:
        project.build(story_table(table, "attack", "riot"))
        earlier, views, tried = seen(project), [], set()
        story_table(table, "riot", "storm", "war")
        while killed_at(
            lambda write: write not in tried and not tried.add(write), project, lambda: project.build(table)
        ):
            views.append(seen(project))
        assert all(view in (earlier, "incomplete", seen(project)) for view in views)
        assert earlier in views and "incomplete" in views
        assert {"before corpus/manifest.json", "after stages/check.json", "before models/embeddings"} <= tried
        assert dump(database) == expected
        assert not leftovers(project)


@settings(max_examples=4, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    steps=st.lists(
        st.tuples(st.sets(st.sampled_from(sorted(STORIES)), max_size=3), st.sampled_from(range(0, 130, 3))),
        min_size=2,
        max_size=3,
    )
)
def test_the_text_may_change_between_kills(database, tmp_path_factory, steps):
    root = tmp_path_factory.mktemp("kills")
    table = story_table(root / "news.jsonl", "riot", "storm")
    expected = fresh_graph(database, root / "calm", table)
    with new_project(root / "p") as project:
        project.build(table)
        for names, writes in steps:
            countdown = iter(range(writes, -1, -1))
            if names:
                story_table(table, *sorted(names))
            command = project.build if names else partial(project.remove, everything=True)
            killed_at(lambda _, left=countdown: not next(left), project, lambda run=command: run(table))
        story_table(table, "riot", "storm")
        if project.removed():
            project.undo_remove(table)
        project.build(table)
        assert dump(database) == expected
        assert not leftovers(project)


def test_kills_while_the_classifier_trains_and_acquires(database, tmp_path):
    def prepared(folder):
        wipe(database)
        classifier = {
            "acquire": True,
            "fewest_seeds": 10,
            "budget": 64,
            "selection": "majority",
            "votes": 1,
            "fit_cut": False,
        }
        project = new_project(folder, check={"seed_rule": True}, classifier=classifier)
        project.ingest(classifier_corpus.write(tmp_path / "news.jsonl", classifier_corpus.documents()))
        project.import_pairs(classifier_corpus.write_seeds(tmp_path / "seeds.txt"), "subevents")
        return project

    def weights(project):
        return {name: data for name, data in contents(project.folder / "models").items() if "safetensors" in name}

    with prepared(tmp_path / "calm") as calm:
        build_pairs(calm)
    expected = dump(database)
    waiting = ["before models/classifier", "before derived/acquired.parquet", "before stages/acquire.json"]
    with prepared(tmp_path / "p") as project:
        while killed_at(
            lambda write: write in waiting and not waiting.remove(write), project, partial(build_pairs, project)
        ):
            assert len(seen(project)) == len(classifier_corpus.SEEDS)
    assert not waiting
    assert weights(project) == weights(calm)
    assert dump(database) == expected


def test_two_interrupted_stages_do_not_wait_for_each_other(database, tmp_path):
    with new_project(tmp_path / "p") as project:
        project.build(story_files(tmp_path, "riot"))
        for stage in ("types", "embeddings"):
            with writing_graph(project, stage, None):
                pass
        project.train_embeddings()
        assert len(seen(project)) == 2
        with pytest.raises(ProjectError, match="the types stage"):
            project.query("subevents_of_type")
        project.build()
        assert project.query("subevents_of_type") == []


def test_a_real_kill_while_publishing(database, tmp_path):
    files = story_files(tmp_path, "attack", "storm")
    expected = fresh_graph(database, tmp_path / "calm", files)
    before = """
import os, signal
from subevent.kg.sync import Sync
write = Sync.write_once
def write_or_die(self, query, *rest):
    write(self, query, *rest)
    if "HAS_SUBEVENT" in query:
        os.kill(os.getpid(), signal.SIGKILL)
Sync.write_once = write_or_die
"""
    with new_project(tmp_path / "p") as project:
        command = started("build", *files, "--project", project.folder, before=before)
        assert command.wait() == -signal.SIGKILL, command.stderr.read()
        assert seen(project) == "incomplete"
        project.build()
    assert dump(database) == expected


def workers_of(pid):
    def is_worker(process):
        try:
            return "LokyProcess" in " ".join(process.cmdline())
        except psutil.Error:
            return False

    return list(filter(is_worker, psutil.Process(pid).children()))


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE or not process.is_running()
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    """A file, and what an undisturbed run finds in it."""
    root = tmp_path_factory.mktemp("news")
    calm = new_project(root / "calm")
    calm.ingest(story_table(root / "news.jsonl", *STORIES))
    return root / "news.jsonl", mined(calm)


@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_no_worker_outlives_the_command(news, how):
    file, expected = news
    project = new_project(file.with_name(how))
    command = started("ingest", file, "--project", project.folder, "--workers", 2, before=SMALL_BLOCKS)
    eventually(lambda: len(workers_of(command.pid)) == 2)
    children = psutil.Process(command.pid).children()
    with pytest.raises(ProjectError, match="Another command is writing"):
        project.ingest(file)
    if how == "kill":
        command.kill()
    else:
        os.killpg(command.pid, signal.SIGINT)
        assert (command.communicate()[1].strip(), command.returncode) == ("", 130)
    command.communicate()
    eventually(lambda: all(map(ended, children)))
    assert states(project)["ingest"] == "missing"
    project.ingest(file)
    assert mined(project) == expected


def test_ctrl_c_does_not_wait_for_a_task():
    before = """
import subprocess, sys
from subevent.ingest import blocks, shards
with shards.Shards(2) as workers:
    workers.map(subprocess.call, [[sys.executable, "-c", "import time; print(flush=True); time.sleep(600)"]] * 2, "")
"""
    command = started(before=before)
    assert command.stdout.readline() + command.stdout.readline() == "\n\n"
    command.send_signal(signal.SIGINT)
    try:
        assert "KeyboardInterrupt" in command.communicate(timeout=120)[1]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(command.pid, signal.SIGKILL)


def test_a_killed_worker(news, monkeypatch):
    file, expected = news
    monkeypatch.setattr(block_writer, "BLOCK_SENTENCES", 2)
    threading.Thread(target=lambda: eventually(lambda: workers_of(os.getpid()))[0].kill()).start()
    with pytest.raises(ProjectError, match="A worker was killed"):
        new_project(file.with_name("worker"), workers=2).ingest(file)
    assert not workers_of(os.getpid())
    project = new_project(file.with_name("worker"))
    project.ingest()
    assert mined(project) == expected


@contextmanager
def no_room_beyond(size):
    earlier = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, earlier[1]))
    try:
        with mock.patch.object(sys, "dont_write_bytecode", True):  # Python would keep half a file
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, earlier)


def test_writes_that_find_no_room(database, tmp_path):
    files = story_files(tmp_path, "attack", "storm")
    expected, failed = fresh_graph(database, tmp_path / "calm", files), set()
    with new_project(tmp_path / "p") as project:
        for size in (0, 100, 1_000, 2_000, 4_000, 8_000, 16_000):
            with pytest.raises(ProjectError, match="no room to write") as caught, no_room_beyond(size):
                project.build(files)
            failed.add(re.search(r"/p/([\w-]+)", str(caught.value))[1])
            assert not leftovers(project)
        project.build(files)
    assert failed >= {"subevent-project", "corpus", "derived", "models"}
    assert dump(database) == expected


def test_a_reader_that_overlaps_a_writer_is_told(database, tmp_path):
    with new_project(tmp_path / "p") as writer, new_project(tmp_path / "p") as reader:
        writer.build(story_files(tmp_path, "attack"))
        graph = reader.graph()
        writer.build()
        assert len(graph.read(PAIRS)) == 2
        writer.build(story_files(tmp_path, "riot"))
        with pytest.raises(ProjectError, match="incomplete"):
            graph.read(PAIRS)
        assert len(seen(reader)) == 4


def test_the_last_builds_graph_can_be_read_while_the_check_clusters(database, tmp_path, monkeypatch):
    def stopped_while_clustering(*names):
        with monkeypatch.context() as patch, pytest.raises(TypeError):
            patch.setattr("subevent.kg.semantic_check.cluster", None)
            project.build(story_files(tmp_path, *names))
        return seen(project), project.query("MATCH ()-[r:CANDIDATE]->() RETURN count(r) AS candidates")

    with new_project(tmp_path / "p") as project:
        project.build(story_files(tmp_path, "attack"))
        earlier = seen(project)
        assert stopped_while_clustering("riot") == stopped_while_clustering("war") == (earlier, [{"candidates": 2}])
        project.check()
        assert len(seen(project)) > len(earlier)
        assert project.query("MATCH (p:Project) RETURN p.state AS state") == [{"state": "complete"}]


def test_an_export_that_overlaps_a_writer_leaves_no_file(database, tmp_path, monkeypatch):
    with new_project(tmp_path / "p") as writer, new_project(tmp_path / "p") as reader:
        writer.build(story_files(tmp_path, "attack"))
        graph = reader.graph()
        monkeypatch.setattr(workspace_of(reader).database, "graph", lambda: graph)
        writer.remove("attack.txt", everything=True)
        with pytest.raises(ProjectError, match="incomplete"):
            reader.export_graph(tmp_path / "graph.graphml")
        assert not list(tmp_path.glob("*graphml"))
