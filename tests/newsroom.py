"""A few short stories, quick settings to build them with, and ways to compare what comes out."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import polars as pl

from subevent import Project
from subevent.stages.acquire import ACQUIRE
from subevent.stages.base import Job
from subevent.stages.classifier import CLASSIFIER
from subevent.stages.ingest import INGEST
from subevent.stages.pipeline import update_graph
from subevent.stages.publish import PUBLISH
from subevent.stages.runner import running
from subevent.workspace.contents import open_corpus

STORIES = {
    "attack": "Ten people were killed during the attack. Gunmen wounded soldiers during the attack.",
    "riot": "Police arrested protesters during the riot. Protesters threw stones during the riot.",
    "war": "Soldiers burned houses during the war. The rebels signed a treaty after the war.",
    "echo": "Ten people were killed during the attack. Police arrested protesters during the riot.",
    "storm": "The storm caused flooding. Winds destroyed homes during the storm. The weather was mild on Sunday.",
    "vote": "People cast ballots during the election. Smith visited Paris during the election.",
    # Only the first of these two teaches the noun that the second needs.
    "hobby": "They participated in a flashmob. We engaged in a long flashmob. She was involved in a big flashmob.",
    "crash": "A boy broke a window in the flashmob.",
}

SETTINGS = """workers = 1
[database]
heap = "512m"
page_cache = "32m"
[check]
scorer = false
runs = 2
threshold = 0.5
[embeddings]
hidden_size = 4
epochs = 1
vocabulary = 0
"""


def new_project(folder, text=SETTINGS, **settings):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "subevent.toml").write_text(text)
    return Project(folder, **settings)


def story_files(folder, *names):
    """A text file for each story."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        (folder / f"{name}.txt").write_text(STORIES[name])
    return [folder / f"{name}.txt" for name in names]


def story_table(path, *names):
    """One JSON Lines file with a record for each story."""
    path.write_text("".join(json.dumps({"id": name, "text": STORIES[name]}) + "\n" for name in names))
    return path


def workspace_of(project):
    return project._workspace


def corpus_of(project):
    return open_corpus(workspace_of(project))


def states(project):
    return {row["stage"]: row["state"] for row in project.status()}


@contextmanager
def writing_graph(project, stage, fingerprint):
    """Write to the graph as a stage does. With no fingerprint, the graph stays incomplete."""
    workspace = workspace_of(project)
    with workspace.writing(), suppress(InterruptedError), Job(workspace, stage, fingerprint).writing_graph() as store:
        (project.folder / "stages").mkdir(exist_ok=True)
        (project.folder / "stages" / "test.json").touch()  # a project with nothing stored would be removed
        yield store
        if fingerprint is None:
            raise InterruptedError


def build_pairs(project, keep_models=False):
    """As `build`, without the embeddings."""
    with running(workspace_of(project), keep_models) as runner:
        update_graph(runner)
        runner.build([CLASSIFIER, ACQUIRE, PUBLISH])


def mined(project):
    """All that later stages read of the text."""
    corpus, derived = corpus_of(project), project.folder / "derived"
    tables = [pl.read_parquet(derived / "pairs.parquet", glob=False)]
    tables += [table.sort("id").collect() for table in (corpus.documents(), corpus.sentences())]
    return [table.rows() for table in tables], INGEST.last_run(workspace_of(project)).fingerprint


def dump(connection):
    """Every node and edge with every property, but for the project's marker."""
    key = "labels({0}) + coalesce({0}.phrase, {0}.synset, {0}.id, {0}.name)"
    nodes = connection.read("MATCH (n) WHERE NOT n:Project RETURN labels(n), properties(n)")
    edges = connection.read(f"MATCH (a)-[r]->(b) RETURN type(r), {key.format('a')}, {key.format('b')}, properties(r)")
    return sorted(json.dumps(list(row.values()), sort_keys=True) for row in nodes + edges)


def wipe(connection):
    connection.write("MATCH (n) DETACH DELETE n")


def fresh_graph(connection, folder, inputs, **settings):
    """The graph of one undisturbed build. It leaves the database empty."""
    wipe(connection)
    with new_project(folder, **settings) as project:
        project.build(inputs)
    graph = dump(connection)
    wipe(connection)
    return graph


def contents(folder):
    """Each file's bytes, by its path."""
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != "writer.lock")
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def stored_text(folder):
    """Whatever the folder's tables and records hold, as one string."""
    tables = [pl.read_parquet(file, glob=False).write_json() for file in folder.rglob("*.parquet")]
    return "\n".join(tables + [file.read_text() for file in folder.rglob("*.json")])


def started(*arguments, before="", **options):
    """The program, running in a process group of its own. `before` is Python that it runs first."""
    # A test run in the background would pass on its deafness to Ctrl-C.
    hearing = "import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)"
    code = f"{hearing}\n{before}\nfrom subevent.cli.main import run\nrun()"
    command = [sys.executable, "-c", code, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, start_new_session=True, **pipes, **options)


def eventually(condition, seconds=120):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value
