"""On a user's own server, the project touches only what it wrote, and mends what is missing of that."""

import pytest

from subevent.errors import DatabaseError, ProjectError
from tests.newsroom import contents, dump, new_project, story_files, wipe

EVERYTHING = "MATCH (n) RETURN properties(n) AS node ORDER BY elementId(n)"


@pytest.fixture
def built(database, tmp_path):
    with new_project(tmp_path / "p") as project:
        project.ingest(story_files(tmp_path, "attack", "riot"))
        project.check()
        yield project


def test_the_users_nodes_edges_and_properties_survive(built, database, tmp_path):
    database.write("""
        MATCH (attack:Event {phrase: '[attack]'})-[pair:HAS_SUBEVENT]->(kill {phrase: '[kill] people'}),
              (riot:Event {phrase: '[riot]'}), (arrest:Event {phrase: '[arrest] protester'}),
              (s:Sentence WHERE s.text STARTS WITH 'Police')
        SET attack.note = 'mine', pair.note = 'mine', riot.date = '1992', arrest:Starred
        CREATE (ann:Person {name: 'Ann'})-[:READ]->(s), (ann)-[:CAUSES]->(attack),
               (kill)-[:HAS_SUBEVENT {note: 'mine'}]->(attack)""")
    built.remove(tmp_path / "riot.txt")
    built.build(story_files(tmp_path, "storm"))
    graph = dump(database)
    assert sum('"note": "mine"' in line for line in graph) == 3
    assert sum("Ann" in line for line in graph) == 3
    assert "Police" not in str(graph)
    kept = database.read("MATCH (e:Event) WHERE e.date IS NOT NULL OR e:Starred RETURN e {.*} AS e ORDER BY e.name")
    assert [row["e"] for row in kept] == [
        {"phrase": "[arrest] protester", "name": "arrest protester", "trigger": "arrest", "managed": True},
        {"phrase": "[riot]", "name": "riot", "trigger": "riot", "managed": True, "date": "1992"},
    ]
    assert built.children("riot") == []
    built.undo_remove(tmp_path / "riot.txt")
    assert "Police arrested" in str(built.explain("riot", "arrest protester"))
    assert database.read("MATCH (:Person)-[:READ]->(s) RETURN s.text AS text")[0]["text"].startswith("Police")


@pytest.mark.parametrize(
    ("foreign", "message"),
    [
        ("(:Event {title: 'Launch party'})", ":Event nodes that this project did not write"),
        ("(:Document {id: 'a', managed: true})", ":Document nodes that this project did not write"),
        ("(:Project {name: 'Apollo'})", "holds another project"),
        ("(:Project {id: 'other', format: 1, managed: true, state: 'complete'})", "holds another project"),
    ],
)
def test_a_database_that_is_taken_is_refused_before_any_write(database, tmp_path, foreign, message):
    database.write(f"CREATE {foreign}")
    before = database.read(EVERYTHING)
    (tmp_path / "pairs.csv").write_text("parent,child\nwar,battle\n")
    with new_project(tmp_path / "p") as project:
        with pytest.raises(DatabaseError, match=message):
            project.build(story_files(tmp_path, "riot"))
        with pytest.raises(DatabaseError, match=message):
            project.import_pairs(tmp_path / "pairs.csv", "subevents")
    assert database.read(EVERYTHING) == before
    assert list(contents(project.folder)) == ["subevent.toml"]


def test_foreign_nodes_that_come_later_stop_the_next_write(built, database, tmp_path):
    database.write("CREATE (:Sentence {text: 'mine'})")
    before = database.read(EVERYTHING), contents(built.folder)
    for command in (lambda: built.remove(tmp_path / "riot.txt"), lambda: built.check(0.9)):
        with pytest.raises(DatabaseError, match="did not write"):
            command()
    assert (database.read(EVERYTHING), contents(built.folder)) == before


def test_a_newer_graph_is_refused_untouched(built, database):
    database.write("MATCH (p:Project) SET p.format = 99")
    before = database.read(EVERYTHING)
    for command in (built.build, lambda: built.children("riot")):
        with pytest.raises(ProjectError, match="format 99"):
            command()
    assert database.read(EVERYTHING) == before


def test_what_was_deleted_is_rebuilt_from_the_folder(built, database, tmp_path):
    (tmp_path / "pairs.csv").write_text("parent,child\nwar,battle\n")
    built.import_pairs(tmp_path / "pairs.csv", "subevents")
    built.build()
    whole = dump(database)
    for file in tmp_path.glob("*.*"):
        file.unlink()
    wipe(database)
    with pytest.raises(ProjectError, match="no graph yet"):
        built.children("riot")
    built.build()
    assert dump(database) == whole
    for some in ("(n:Event {phrase: '[riot]'}) DETACH", "()-[n:IN]->()"):
        database.write(f"MATCH {some} DELETE n")
        built.build()
        assert dump(database) == whole
