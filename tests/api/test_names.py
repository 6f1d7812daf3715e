"""Names of several words in a project: learnt, listed, published, typed, and followed by what the user stored."""

from subevent.stages.ingest import mined_pairs
from tests.newsroom import corpus_of, new_project, workspace_of

FIRST = "A tyre exploded during the brake test. During the landing roll, the engine experienced a loss of power."
MORE = "A pad cracked during the brake test. A pipe leaked during a brake test. The pump failed during the resync."


def edges(project, kind):
    rows = project.query(f"MATCH (a)-[:{kind}]->(b) RETURN a.phrase AS a, b.phrase AS b")
    return {(row["a"], row["b"]) for row in rows}


def test_verdicts_and_imports_follow_a_name(tmp_path, database):
    for name, text in {
        "first.txt": FIRST,
        "more.txt": MORE,
        "own.csv": "parent,child\n[roll],[experience] loss",
    }.items():
        (tmp_path / name).write_text(text)
    with new_project(tmp_path / "project") as project:
        project.ingest(tmp_path / "first.txt")
        project.check()
        project.review([("[test]", "tyre [explode]", False)])
        project.import_pairs(tmp_path / "own.csv", "subevents")
        project.ingest(tmp_path / "more.txt")
        project.check()

        assert {row["noun"]: row["learnt"] for row in project.nouns()} == {"brake test": True, "resync": False}
        assert edges(project, "KIND_OF") == {("[brake test]", "[test]"), ("[landing roll]", "[roll]")}
        assert ("[brake test]", "tyre [explode]") in edges(project, "CANDIDATE") - edges(project, "HAS_SUBEVENT")
        assert [(row["child"], row["source"]) for row in project.children("landing rolls")] == [
            ("[loss] of power", "import")
        ]
        assert {row["parent"] for row in project.children("roll")} == {"[roll]", "[landing roll]"}

        project.review([("brake test", "tyre explodes", True)])
        assert ("[brake test]", "tyre [explode]") in edges(project, "HAS_SUBEVENT")


def test_a_name_has_the_type_that_the_present_documents_agree_on(tmp_path):
    shared = "Troops surrounded Varga during the siege."
    texts = {"plain": "", "person": "Mr. Varga is abroad. ", "place": "They live in Varga. It rains in Varga. "}
    files = {name: tmp_path / f"{name}.txt" for name in texts}
    for name, text in texts.items():
        files[name].write_text(text + shared)
    project = new_project(tmp_path / "project")

    def child_after(change, name):
        change(files[name])
        return mined_pairs(workspace_of(project), "subevent")["target"].item()

    untyped = child_after(project.ingest, "plain")
    assert child_after(project.ingest, "place") == "[surround] location"
    assert child_after(project.ingest, "person") == untyped
    assert child_after(project.remove, "place") == "[surround] person"
    assert child_after(project.remove, "person") == untyped
    assert corpus_of(project).blocks[0].name_types() == {}


def test_extract_gives_each_hit_its_document_and_status_and_types_names_from_the_document(tmp_path):
    (tmp_path / "a.txt").write_text("Ada White is running. Voters will reject White during the election.")
    (tmp_path / "b.txt").write_text("Voters cast ballots during the election.")
    rows = new_project(tmp_path / "project").extract([tmp_path / "a.txt", tmp_path / "b.txt"]).rows
    assert [(row["document"][:5], row["target"], row["status"]) for row in rows] == [
        ("a.txt", "[reject] person", "expected"),
        ("b.txt", "[cast] ballot", "stated"),
    ]
