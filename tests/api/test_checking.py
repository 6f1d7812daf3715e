"""`check`, `review` and `sample` on a real server."""

import csv

import pytest

from subevent import Project
from subevent.errors import InputError
from subevent.stages.publish import PUBLISH
from tests.newsroom import workspace_of

TEXT = """Protesters burned tyres during the riot.
Police fired tear gas during the riot.
Witnesses testified during the trial.
The driver was implicated in the robbery.
The minister resigned after the election.
The earthquake caused a landslide.
"""
ACCEPTED = {("[riot]", "[burn] tyre"), ("[riot]", "[fire] gas"), ("[trial]", "witness [testify]")}
DOUBTFUL = ("[robbery]", "[implicate] driver")


@pytest.fixture
def checked(project, tmp_path):
    (tmp_path / "news.txt").write_text(TEXT)
    project.ingest(tmp_path / "news.txt")
    project.check()
    return project


def edges(project, kind="HAS_SUBEVENT"):
    rows = project.query(f"MATCH (a)-[r:{kind}]->(b) RETURN a.phrase AS a, b.phrase AS b, properties(r) AS r")
    return {(row["a"], row["b"]): row["r"] for row in rows}


def test_the_graph_holds_verdicts_communities_and_evidence(checked):
    subevents, candidates = edges(checked), edges(checked, "CANDIDATE")
    assert subevents.keys() == ACCEPTED and candidates.keys() == ACCEPTED | {DOUBTFUL}
    assert not candidates[DOUBTFUL]["accepted"] and "no sentence" in candidates[DOUBTFUL]["reason"]
    assert all(
        0 <= edge["agreement"] <= 1 and edge["patterns"] in (["during: 1"], ["in: 1"]) for edge in candidates.values()
    )
    edge = subevents["[riot]", "[burn] tyre"]
    [sentence] = checked.query(
        "MATCH (s:Sentence)-[:IN]->() WHERE s.id IN $ids RETURN s.text AS text", {"ids": edge["evidence"]}
    )
    assert [sentence["text"][slice(*edge["spans"][i : i + 2])] for i in (0, 2)] == ["riot", "burned"]
    assert (edge["source"], edge["support"]) == ("pattern", 1)
    assert edges(checked, "BEFORE").keys() == {("[election]", "minister [resign]")}
    assert edges(checked, "CAUSES").keys() == {("[earthquake]", "[landslide]")}
    defined = checked.query(
        "MATCH (e:Event {phrase: '[trial]'})-[:DEFINED_BY]->(d) RETURN e.communities AS c, d.gloss AS g"
    )
    assert len(defined) == 5 and all(row["c"] and row["g"] for row in defined)


def test_moving_the_threshold_repeats_no_scoring_and_lasts(checked):
    scores = checked.folder / "derived" / "check" / "candidates.parquet"
    written = scores.stat().st_mtime_ns
    assert checked.check(threshold=0)["subevents"] == 4
    with Project(checked.folder) as reopened:
        assert reopened.check()["subevents"] == 4
    assert scores.stat().st_mtime_ns == written
    with pytest.raises(InputError, match="threshold"):
        checked.check(threshold=70)


def test_the_paper_preset_says_which_threshold_removed_what(checked, caplog):
    with Project(checked.folder, preset="paper", ingest={"parser": "en_core_web_sm"}) as paper:
        assert paper.check()["subevents"] == 0
    assert "Of 4, removed: 4 for fewer than three hits" in caplog.text


def test_imported_candidates_are_scored_with_or_without_counts(project, tmp_path):
    (tmp_path / "pairs.txt").write_text(
        "< [riot] > -> < tyre be [burned] > | 2.1 | [2.0, 1.0, 0.0, 0.0, 0.0, 0.0, 3.0]\n"
        "< [riot] > -> < [burn] tyre > | 2.1 | [4.0, 0.0, 0.0, 0.0, 0.0, 0.0, 4.0]\n"
        "< [trial] > -> < witness [testify] >\n< [election] > -> < volcano [erupt] >\n"
    )
    project.import_pairs(tmp_path / "pairs.txt", "candidates")
    project.check()
    found = {pair: (edge["source"], edge["support"]) for pair, edge in edges(project).items()}
    assert found == {("[riot]", "[burn] tyre"): ("import", 7), ("[trial]", "witness [testify]"): ("import", 0)}


def test_verdicts_win_and_outlive_a_rebuild(checked, database, tmp_path):
    (tmp_path / "review.csv").write_bytes(
        b"\xef\xbb\xbfMy review\r\nParent;Child;Verdict\r\nRiot;burning tyres;No\r\n;;\r\n"
        b"robbery;[implicate] driver;YES\r\ntrial;witness testifies;\r\n"
    )
    checked.review([("[wedding]", "cutting cake", True)], tmp_path / "review.csv")
    expected = ACCEPTED - {("[riot]", "[burn] tyre")} | {DOUBTFUL, ("[wedding]", "[cut] cake")}
    assert edges(checked).keys() == expected
    database.write("MATCH (n) DETACH DELETE n")
    with Project(checked.folder, seed=99) as rebuilt:
        rebuilt.check()
        assert edges(rebuilt).keys() == expected
        assert edges(rebuilt, "CANDIDATE")["[riot]", "[burn] tyre"]["reason"] == "rejected in review"
        rebuilt.review([("riot", "burn tyre", None)])
        assert ("[riot]", "[burn] tyre") in edges(rebuilt) and len(rebuilt.reviewed()) == 2


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("riot,burn tyre,no\nelection,volcano erupts,perhaps", "line 3: 'perhaps' is not a verdict"),
        ("riot,burn tyre,no\n[riot],[burn] tyre,yes", "two different verdicts"),
        ("riot,burn tire,no", "has no pair"),
        ("riot,riots,yes", "of itself"),
        ("riot,burn tyre,", "no verdicts"),
    ],
)
def test_a_faulty_review_file_changes_nothing(checked, tmp_path, rows, message):
    (tmp_path / "review.csv").write_text(f"parent,child,verdict\n{rows}\n")
    with pytest.raises(InputError, match=message):
        checked.review(files=tmp_path / "review.csv")
    assert checked.reviewed() == []


def test_review_asks_about_the_pairs_nearest_the_threshold(checked, cli):
    first, second = ((row["parent"], row["child"]) for row in checked.to_review(2))
    rows = cli.rows("review", "--project", checked.folder, input="n\ny\n")
    assert [tuple(row.values()) for row in rows] == [(*first, "reject"), (*second, "accept")]
    assert first not in edges(checked) and second in edges(checked)


def test_review_takes_repeated_flags_and_asks_nothing_that_it_could_not_keep(checked, cli):
    where, published = ("--project", checked.folder), PUBLISH.last_run(workspace_of(checked))
    with workspace_of(checked).writing():
        refusal = cli("review", *where, input="y\n", status=1).stderr
    assert "Another command" in refusal and "A subevent?" not in refusal
    cli("review", "--reject", "riot", "burn tyre", "--reject", "riot", "fire gas", *where)
    assert edges(checked).keys() == {("[trial]", "witness [testify]")}
    checked.review([("riot", "burn tyre", None), ("riot", "fire gas", None)])
    assert edges(checked).keys() == ACCEPTED and PUBLISH.last_run(workspace_of(checked)) == published


def test_a_sample_leaves_out_the_pairs_of_a_file_and_names_its_bad_lines(checked, tmp_path, caplog):
    (tmp_path / "seen.csv").write_text("parent,child\n[riot],[burn] tyre\n[riot],\n", encoding="utf-32")
    drawn = checked.sample(tmp_path / "sample.csv", exclude=tmp_path / "seen.csv", encoding="utf-32")
    assert [row["drawn"] for row in drawn] == [2, 1] and "tyre" not in (tmp_path / "sample.csv").read_text()
    assert "seen.csv, line 3: a phrase is missing" in caplog.text


def test_a_sample_is_blind_and_its_labels_give_precision_by_source(checked, tmp_path):
    drawn = checked.sample(tmp_path / "sample.csv", size=3)
    assert [(row["source"], row["drawn"]) for row in drawn] == [("pattern", 3), ("rejected", 1)]
    with pytest.raises(InputError, match="name a new"):
        checked.sample(tmp_path / "sample.csv")
    with pytest.raises(InputError, match="its own files"):
        checked.export_pairs(checked.folder / "trigger-review.csv")
    header, *rows = csv.reader((tmp_path / "sample.csv").read_text().splitlines())
    assert header == ["id", "parent", "child", "label"]
    for name, right in (("a.tsv", {"[riot]", "[trial]"}), ("b.tsv", {"[riot]"})):
        lines = [f"{id}\t{'Y' if parent in right else 'T'}\n" for id, parent, *_ in rows]
        (tmp_path / name).write_text("ID\tLabel\n" + "".join(lines))
    accepted, rejected = checked.sample_precision([tmp_path / "a.tsv", tmp_path / "b.tsv"])
    assert (accepted["precision"], accepted["agreement"], rejected["precision"]) == (83.3, 66.7, 0)
