"""A project that release 0.1.0 wrote opens whole, on the Neo4j store that it left."""

import json
import shutil

from subevent import Project
from tests.newsroom import contents, corpus_of, dump, states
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
