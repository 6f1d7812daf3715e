"""A project that release 0.1.0 wrote opens whole, on the Neo4j store that it left."""

import json
import os
import shutil

import pytest

from subevent import Project, ReadOptions
from subevent.errors import ProjectError
from subevent.phrase import Phrase
from subevent.workspace import Workspace
from tests.api.test_stored_data import texts
from tests.newsroom import contents, corpus_of, dump, states
from tests.pages import listed
from tests.release.archive import unpack

OWN_DATA = "MATCH (n:Note)-[r:ABOUT]->(e:Event) RETURN n.text AS text, r.since AS since, e.phrase AS phrase"


def pairs(rows):
    return {(row["parent"], row["child"]) for row in rows}


def test_it_answers_as_before_and_keeps_everything_through_a_build(tmp_path, monkeypatch):
    answers = unpack(tmp_path)
    monkeypatch.chdir(tmp_path)
    with Project("project") as project:
        try:
            assert [json.loads(row) for row in dump(project.graph())] == answers["graph"]
            assert all(pairs(project.children(event)) == pairs(rows) for event, rows in answers["children"].items())
            assert {Phrase.split(row["child"]).name for row in answers["children"]["riot"]} <= set(
                listed(project.view("riot"))
            )
            assert listed(project.view())
            assert project.similar("riot") == answers["similar"]["riot"]
            assert project.sample_precision("sample-labelled.csv") == answers["sample_precision"]
            assert states(project)["ingest"] == "stale"
            own, models = project.query(OWN_DATA), contents(project.folder / "models")

            project.build(["inputs/news.jsonl", "inputs/attack.txt", "inputs/desk.csv"], keep_models=True)
            documents = corpus_of(project).documents().select(list(answers["documents"][0])).sort("id").collect()
            assert documents.to_dicts() == answers["documents"]
            assert project.reviewed() == answers["reviewed"]
            assert project.query(OWN_DATA) == own != []
            given = {
                row
                for rows in answers["children"].values()
                for row in pairs(r for r in rows if r["source"] == "import")
            }
            assert given <= {row for event in answers["children"] for row in pairs(project.children(event))}
            kept = contents(project.folder / "models")
            assert all(kept[name] == data for name, data in models.items() if name.endswith(".safetensors"))

            shutil.rmtree(project.folder / "stages")
            assert states(project)["types"] == "missing"
            record = json.loads((project.folder / "models" / "detector" / "training.json").read_text())
            assert record["summary"]["inputs"]["dataset"] == "minion"
        finally:
            project.db_stop()


@pytest.mark.parametrize(("chosen", "expected"), [({}, True), ({"acquire": False}, False)])
def test_it_goes_on_acquiring_pairs_unless_the_user_declines(tmp_path, chosen, expected):
    unpack(tmp_path)
    workspace = Workspace(tmp_path / "project", classifier=chosen)
    with workspace.writing():
        assert workspace.settings.classifier.in_use == expected
    assert Workspace(tmp_path / "project").settings.classifier.in_use == expected


def test_a_file_whose_options_it_did_not_record_is_never_read_without_them(tmp_path, monkeypatch):
    unpack(tmp_path)
    monkeypatch.chdir(tmp_path)
    for name in ("neo4j", "stages"):  # so that no server is needed
        shutil.rmtree(tmp_path / "project" / name)
    monkeypatch.delenv("NEO4J_URI", raising=False)
    project, desk = Project("project"), tmp_path / "inputs" / "desk.csv"
    whole = texts(project)
    project.ingest(desk)
    os.utime(desk, (2**32, 2**32))  # as a copy or a checkout leaves it, later than its documents
    project.ingest(desk)
    assert texts(project) == whole
    corpus = corpus_of(project)
    table = corpus.table_path(corpus.files["inputs/desk.csv"].table)
    stored = table.read_bytes()
    table.write_bytes(b"")
    with pytest.raises(ProjectError, match=f"{table.name} is damaged"):
        project.remove("inputs/desk.csv#r1")
    table.write_bytes(stored)
    project.ingest(desk := desk.rename(desk.with_name("day.csv")))
    whole = {id.replace("desk.csv", "day.csv"): text for id, text in whole.items()}
    assert texts(project) == whole
    project.remove("inputs/day.csv#r1")
    assert project.undo_remove("inputs/day.csv#r1") == {"documents": 0}
    assert texts(project).items() < whole.items()
    project.ingest(desk, ReadOptions(text=("lead",), id="ref", encoding="cp1252"))
    assert texts(project) == whole
