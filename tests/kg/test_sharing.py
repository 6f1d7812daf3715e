"""Several graphs and somebody else's data in one database."""

import shutil
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from subevent import Project
from subevent.cypher import library
from subevent.errors import DatabaseError, InputError, ProjectError
from subevent.kg.connection import Connection
from subevent.kg.sync import Sync
from subevent.kg.vector_index import write_vectors
from tests import small_graph
from tests.newsroom import dump, new_project, story_files, writing_graph

THEIRS = """
CREATE (:Document {id: 'news.txt#1', text: 'theirs'})-[:IN]->(:Event {phrase: '[attack]', name: 'attack'}),
       (:Project {name: 'Apollo'})
"""
CHILDREN = ["[kill] people", "[injure] people", "[explosion]"]


def children(project):
    return [row["child"] for row in project.children("[attack]")]


def everything(connection):
    return dump(connection), connection.read("SHOW INDEXES YIELD name RETURN name ORDER BY name")


def add_vectors(project, fingerprint):
    with writing_graph(project, "embeddings", fingerprint) as store:
        vectors = np.array([[1, 0], [1, 0.1], [0, 1]])
        write_vectors(store.connection, ["[attack]", "[bombing]", "[election]"], vectors, "model")


@pytest.fixture(scope="module")
def team(module_database, tmp_path_factory):
    """The small graph in the namespace `news`, beside other people's nodes that have our plain labels."""
    module_database.write(THEIRS)
    root = tmp_path_factory.mktemp("team")
    with Project(root / "news", namespace="News") as news:
        add_vectors(small_graph.fill(news), "vectors")
        yield SimpleNamespace(news=news, root=root, database=module_database)
        news.db_withdraw()


def test_the_plain_labels_are_refused_and_the_namespace_is_remembered(team):
    with (
        Project(team.root / "plain") as plain,
        pytest.raises(DatabaseError, match=r"--namespace NAME to keep"),
    ):
        small_graph.fill(plain)
    with Project(team.news.folder) as reopened:
        assert children(reopened) == CHILDREN
    with Project(team.root / "other", namespace="news") as other, pytest.raises(DatabaseError, match="another project"):
        small_graph.fill(other)
    with pytest.raises(InputError, match="namespace"):
        Project(team.root / "other", namespace="a`b")


def test_queries_see_only_their_namespace(team, cli):
    for name in set(library.names()) - {"subevents_of_type"}:
        assert team.news.query(name), name
    assert team.news.query("MATCH (d:Document) RETURN collect(d.text) AS texts") == [{"texts": []}]
    assert team.news.query("MATCH (d:`Document`) RETURN d.text AS text") == [{"text": "theirs"}]
    shown = cli("query", "search_events", "--show", "--project", team.news.folder).stdout
    assert team.database.read(shown) == team.news.query("search_events")
    assert "node.Event_news {" in team.news.db_style()


def test_a_write_cannot_reach_past_the_namespace_for_want_of_a_label(team):
    before = everything(team.database)
    with pytest.raises(InputError, match="beyond the namespace 'news'"):
        team.news.query("MATCH (n) DETACH DELETE n", write=True)
    assert everything(team.database) == before


def test_a_colleague_reads_with_no_project_and_no_write(team, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Connection, "transact", None)
    with Project() as colleague:
        assert children(colleague) == CHILDREN
        assert colleague.explain("attack", "killing people") == team.news.explain("attack", "killing people")
        assert colleague.groups() == team.news.groups() != []
        assert [row["phrase"] for row in colleague.similar("attacks", 0)] == ["[bombing]", "[election]"]
        assert colleague.query("top_parents") == team.news.query("top_parents")
        assert colleague.export_pairs("pairs.tsv") == len(small_graph.SUBEVENTS)
        assert (colleague.query_text("parents"), colleague.db_style()) == (
            team.news.query_text("parents"),
            team.news.db_style(),
        )
        colleague.view("attack", "attack.html")
        colleague.export_graph("csv")
        for needs_encoder in (lambda: colleague.similar("eat lunch"), lambda: colleague.children("attack", predict=1)):
            with pytest.raises(ProjectError, match="encoder"):
                needs_encoder()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["attack.html", "csv", "pairs.tsv"]
    assert (tmp_path / "csv" / "Event.csv").read_text().endswith('"Event_news"\n')
    assert "(n:Event_news)" in (tmp_path / "csv" / "after-import.cypher").read_text()
    with Project(namespace="nwes") as colleague, pytest.raises(ProjectError, match="one of 'news'"):
        children(colleague)


def test_a_reader_is_turned_away_only_from_the_part_being_written(team):
    opened = team.news.graph()
    add_vectors(team.news, None)
    try:
        assert children(team.news) == CHILDREN
        assert opened.read("MATCH (e:Event {trigger: 'war'}) RETURN e.name AS name") == [{"name": "war"}]
        with pytest.raises(ProjectError, match="wrote to the graph meanwhile"):
            opened.read("MATCH (e:Event) RETURN e.embedding")
        with Project(team.root / "none") as colleague:
            for read in (lambda: colleague.similar("attack"), lambda: colleague.export_graph(team.root / "g.graphml")):
                with pytest.raises(ProjectError, match="the embeddings stage is writing"):
                    read()
    finally:
        add_vectors(team.news, "vectors")


def test_a_copied_folder_writes_only_on_request(team):
    before = everything(team.database)
    with Project(shutil.copytree(team.news.folder, team.root / "copy")) as copy:
        assert children(copy) == CHILDREN
        for write in (lambda: add_vectors(copy, "other"), copy.build, copy.db_withdraw):
            with pytest.raises(DatabaseError, match="another copy"):
                write()
        assert everything(team.database) == before
        copy.db_take_over()
    with Project(copy.folder.rename(team.root / "moved")) as moved:
        add_vectors(moved, "vectors")
    with pytest.raises(DatabaseError, match="another copy"):
        add_vectors(team.news, "vectors")
    team.news.db_take_over()


def test_a_second_graph_comes_and_goes_without_touching_the_rest(team, monkeypatch):
    before = everything(team.database)
    with new_project(team.root / "safety", namespace="air-safety") as safety:
        safety.ingest(story_files(team.root, "riot", "war"))
        safety.check()
        assert [(row["namespace"], row["yours"]) for row in safety.db_graphs()] == [
            ("air_safety", True),
            ("news", False),
        ]
        assert (
            "Police arrested"
            in safety.query("evidence", {"parent": "riot", "child": "arrest protester"})[0]["sentence"]
        )
        assert {row["r"]["example"][-9:] for row in safety.query("MATCH ()-[r:HAS_SUBEVENT]->() RETURN r")} == {
            "the riot.",
            " the war.",
        }
        assert children(team.news) == CHILDREN
        with Project(safety.folder, namespace="news") as visiting:
            assert children(visiting) == CHILDREN
            with pytest.raises(DatabaseError, match=r"another project.*--force"):
                visiting.db_withdraw()
        with Project(team.root / "none") as colleague, pytest.raises(ProjectError, match="one of 'air_safety', 'news'"):
            children(colleague)
        with Project(safety.folder, namespace="later") as moved, pytest.raises(DatabaseError, match="db withdraw"):
            moved.remove(team.root / "riot.txt")

        with monkeypatch.context() as patch:
            patch.setattr(Sync, "nodes", None)
            with pytest.raises(TypeError):
                safety.db_withdraw()
        with pytest.raises(ProjectError, match="incomplete"):
            safety.children("riot")
        assert safety.db_withdraw()["kept"] == 0
    assert everything(team.database) == before


def test_withdrawal_keeps_what_users_added_and_no_text(team):
    with Project(team.root / "notes", namespace="notes") as notes:
        with writing_graph(notes, "publish", "done") as store:
            store.sync_nodes("Document", pl.DataFrame({"id": ["a", "b"], "kept column": "private"}))
        notes.query("MATCH (d:Document {id: 'a'}) CREATE (:Reader)-[:READ]->(d)", write=True)
        notes.query("MATCH (p:Project) CREATE (:Desk)-[:OWNS]->(p)", write=True)
    with Project(team.root / "none", namespace="notes") as administrator:
        assert administrator.db_withdraw(force=True) == {"nodes": 1, "edges": 0, "kept": 1}
        assert [row["namespace"] for row in administrator.db_graphs()] == ["news"]
    read = "MATCH (:Reader)-->(d) RETURN properties(d) AS document"
    assert team.database.read(read) == [{"document": {"id": "a", "managed": True}}]
    with Project(team.root / "next", namespace="notes") as successor:
        with writing_graph(successor, "publish", "done") as store:
            store.sync_nodes("Document", pl.DataFrame({"id": ["a"], "title": "back"}))
        assert team.database.read(read)[0]["document"]["title"] == "back"
        assert successor.query("MATCH (:Desk)-->(p:Project) RETURN p.state AS state") == [{"state": "complete"}]
        successor.db_withdraw()
