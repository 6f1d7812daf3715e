import json
import os
import shutil
import subprocess

import networkx as nx
import pytest

from subevent import Project
from subevent.errors import InputError
from subevent.files import write_json
from subevent.ingest.readers.pairs import read_pairs
from subevent.ingest.readers.records import Report
from subevent.kg.connection import Address, Connection
from subevent.kg.queries import run_query
from subevent.kg.server import USER, LocalServer, java_command
from tests.small_graph import ODD_PHRASE, REJECTED, SENTENCES, SUBEVENTS

FORMULA = '=1+1 [throw] "stone",'
NODES = "MATCH (n) RETURN labels(n) AS labels, properties(n) AS properties"
EDGES = "MATCH (a)-[r]->(b) RETURN properties(a) AS a, type(r) AS type, properties(r) AS r, properties(b) AS b"


def contents(connection):
    return sorted(json.dumps(row, sort_keys=True) for query in (NODES, EDGES) for row in connection.read(query))


@pytest.fixture
def importable(small):
    """The subevents with a formula in place of the phrase with markup, which `import` refuses."""
    rename = "MATCH (n:Event {phrase: $old}) SET n.phrase = $new"
    small.query(rename, {"old": ODD_PHRASE, "new": FORMULA}, write=True)
    yield [(parent, FORMULA if child == ODD_PHRASE else child, *rest) for parent, child, *rest in SUBEVENTS]
    small.query(rename, {"old": FORMULA, "new": ODD_PHRASE}, write=True)


@pytest.mark.parametrize("suffix", ["tsv", "csv", "jsonl", "parquet"])
def test_exported_pairs_are_read_back_unchanged(small, importable, tmp_path, suffix):
    path = tmp_path / f"pairs.{suffix}"
    assert small.export_pairs(path) == len(SUBEVENTS)
    small.export_pairs(path, include_rejected=True)
    read = read_pairs(path, Report()).select("source", "target", "confidence", "support", "accepted")
    assert read.rows() == sorted([(*e[:4], True) for e in importable] + [(*e[:4], False) for e in REJECTED])


def test_a_spreadsheet_would_run_no_cell(small, tmp_path):
    small.export_pairs(tmp_path / "pairs.csv")
    assert "\"'=1+1" in (tmp_path / "pairs.csv").read_text()


def test_graphml_holds_every_node_and_edge(small, tmp_path):
    small.export_graph(tmp_path / "graph.graphml")
    graph = nx.read_graphml(tmp_path / "graph.graphml", force_multigraph=True)
    counts = len(small.query(NODES)) - 1, len(small.query(EDGES))
    assert (graph.number_of_nodes(), graph.number_of_edges()) == counts
    assert {text for _, text in graph.nodes(data="text") if text} == set(SENTENCES.values())
    phrases = graph.nodes(data="phrase")
    edges = [
        (
            phrases[a],
            phrases[b],
            r["confidence"],
            r["support"],
            r["source"],
            *map(json.loads, (r["evidence"], r["spans"])),
        )
        for a, b, r in graph.edges(data=True)
        if r["label"] == "HAS_SUBEVENT"
    ]
    assert sorted(edges) == sorted(SUBEVENTS)


def test_the_csv_folder_loads_through_neo4j_admin_unchanged(small, server, tmp_path):
    small.export_graph(tmp_path / "csv")
    small.export_graph(tmp_path / "csv")
    copy = LocalServer(tmp_path / "copy")
    shutil.copytree(server.home / "data" / "dbms", copy.home / "data" / "dbms")
    shutil.copy(server.password_file, copy.password_file)
    shutil.copytree(server.home / "conf", copy.home / "conf")
    tool = [*java_command(), "-Xmx512m", "-XX:TieredStopAtLevel=1", "org.neo4j.cli.AdminTool"]
    result = subprocess.run(
        [*tool, "database", "import", "full", "@import.args"],
        cwd=tmp_path / "csv",
        env=os.environ | {"NEO4J_HOME": str(copy.home), "NEO4J_CONF": str(copy.home / "conf")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    try:
        imported = Connection(Address(copy.start("512m", "32m").bolt, USER, copy.password))
        for statement in (tmp_path / "csv" / "after-import.cypher").read_text().split(";")[:-1]:
            run_query(imported, statement, {}, write=True)
        assert contents(imported) == contents(small.graph())
        imported.close()
    finally:
        copy.stop()


def test_an_export_replaces_nothing_of_the_users(small, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    refused = [
        (small.export_graph, tmp_path, "not from `export graph`"),
        (small.export_graph, tmp_path / "notes.txt", r"name a \.graphml file"),
        (small.export_graph, small.folder, "its own files"),
        (small.export_pairs, small.folder / "corpus" / "pairs.tsv", "its own files"),
        (small.export_pairs, tmp_path / "pairs.xlsx", r"ends in \.tsv"),
    ]
    for export, path, message in refused:
        with pytest.raises(InputError, match=message):
            export(path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_export_replaces_neither_the_word_vectors_nor_a_detectors_input(tmp_path):
    (tmp_path / "vectors.txt").touch()
    (tmp_path / "verbs.txt").touch()
    project = Project(tmp_path / "project", vectors=str(tmp_path / "vectors.txt"))
    record = {"summary": {"inputs": {"dictionary": str(tmp_path / "verbs.txt")}}}
    write_json(project.folder / "models" / "detector" / "training.json", record)
    for name in ("vectors.txt", "verbs.txt"):
        with pytest.raises(InputError, match="one of the project's inputs"):
            project.export_pairs(tmp_path / name)


def test_the_published_notation_keeps_pairs_and_support(small, importable, tmp_path):
    path = tmp_path / "pairs.txt"
    small.export_pairs(path)
    assert path.read_text().splitlines()[0] == "< [attack] > -> < [explosion] > | 2"
    expected = [(parent, child, support) for parent, child, _, support, *_ in importable]
    assert read_pairs(path, Report()).select("source", "target", "support").rows() == sorted(expected)


def test_the_published_notation_says_what_it_cannot_hold(small, tmp_path):
    with pytest.raises(InputError, match="cannot mark a pair as rejected"):
        small.export_pairs(tmp_path / "pairs.txt", include_rejected=True)
    with pytest.raises(InputError, match="cannot hold the < or >"):
        small.export_pairs(tmp_path / "pairs.txt")
    assert not list(tmp_path.iterdir())


def test_a_users_properties_of_any_types_are_exported(small, tmp_path):
    notes = {"[attack]": "date('2020-01-02')", "[riot]": "['a', '<b>']", "[war]": "true"}
    for phrase, note in notes.items():
        small.query(f"MATCH (n:Event {{phrase: '{phrase}'}}) SET n.note = {note}, n.rank = 1.5", write=True)
    small.query("MATCH (n:Event {phrase: '[war]'}) SET n.rank = 2", write=True)
    try:
        small.export_graph(tmp_path / "graph.graphml")
        small.export_graph(tmp_path / "csv")
    finally:
        small.query("MATCH (n:Event) REMOVE n.note, n.rank", write=True)
    nodes = [data for _, data in nx.read_graphml(tmp_path / "graph.graphml").nodes(data=True) if "note" in data]
    assert {each["phrase"]: (json.loads(each["note"]), each["rank"]) for each in nodes} == {
        "[attack]": (["2020-01-02"], 1.5),
        "[riot]": (["a", "<b>"], 1.5),
        "[war]": (["true"], 2),
    }
    events = (tmp_path / "csv" / "Event.csv").read_text()
    assert all(text in events for text in ("note:string[]", "rank:double", '"a;<b>"'))
