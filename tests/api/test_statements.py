"""A default project, in which the shipped models judge the text."""

import json

import polars as pl
import pytest

from subevent import Project
from subevent.errors import InputError, ProjectError
from subevent.ingest.readers.records import ReadOptions
from subevent.models.statements.reading import StatementReader
from subevent.stages.statements import statements
from tests.newsroom import states, workspace_of

REPORTS = {
    "one": "During the landing roll, the airplane veered left. The gear collapsed after the wheel struck a ditch.",
    "two": "During the landing roll, the airplane veered left. A broken hose caused the fire.",
    "three": "The driver was implicated in the robbery. Two guards were wounded in the robbery.",
    "four": "After the pilot braked hard, the airplane overturned, crushing its tail.",
}


def table(path, **texts):
    rows = ({"id": name, "text": text, "source": f"={len(name)}"} for name, text in texts.items())
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def built(module_database, tmp_path_factory):
    folder = tmp_path_factory.mktemp("statements")
    with Project(folder / "project", workers=1) as project:
        project.ingest(table(folder / "reports.jsonl", **REPORTS), ReadOptions(keep=("source",)))
        project.check()
        yield project


def exported(project, path, **selection):
    count = project.export_statements(path, **selection)
    rows = pl.read_parquet(path) if path.suffix == ".parquet" else pl.read_csv(path)
    assert len(rows) == count
    return rows


def test_the_sentence_decides_and_no_classifier_is_trained(built):
    assert [row["child"] for row in built.children("landing roll")] == ["airplane [veer]"]
    assert [row["child"] for row in built.children("robbery")] == ["[wound] guard"]
    assert states(built)["statements"] == "built"
    assert not {"classifier", "acquire"} & states(built).keys()


def test_every_statement_is_exported_for_each_of_its_documents(built, tmp_path):
    rows = exported(built, tmp_path / "statements.parquet")
    veers = rows.filter(source="[landing roll]", target="airplane [veer]", accepted=True, status="stated")
    assert [id.partition("#")[2] for id in veers["document"]] == ["one", "two"]
    row = veers.row(0, named=True)
    assert row["sentence"][row["target_start"] : row["target_end"]] == "veered"
    assert rows.filter(target="[implicate] driver")["accepted"].to_list() == [False]
    assert rows.filter(pl.col("pattern").is_null(), accepted=True).height
    chosen = exported(built, tmp_path / "statements.csv", where={"source": "=5"})
    assert set(chosen["document_source"]) == {"'=5"}
    with pytest.raises(InputError, match="name a file that ends in"):
        built.export_statements(tmp_path / "statements.txt")


def test_a_rejected_pair_and_the_other_relations_are_explained(built, cli):
    [rejected] = built.explain("robbery", "[implicate] driver")
    assert rejected["reason"].startswith("no sentence clearly states it")
    [evidence] = rejected["evidence"]
    assert evidence["sentence"][slice(*evidence["child_span"])] == "implicated"
    assert evidence["documents"][0]["id"].endswith("#three")
    shown = cli("explain", "[strike] ditch", "gear [collapse]", "--project", built.folder).stdout
    assert "[strike] ditch BEFORE gear [collapse]" in shown
    assert "The gear [collapsed] after the wheel [struck] a ditch." in shown


def test_a_refresh_reads_only_new_text_and_a_removal_erases_its_statements(built, tmp_path, monkeypatch):
    before, read, rows = statements(workspace_of(built)).collect(), [], StatementReader.rows
    monkeypatch.setattr(StatementReader, "rows", lambda self, parse: read.append(parse.text) or rows(self, parse))
    new = "Looters burned shops during the riot."
    built.ingest(table(tmp_path / "more.jsonl", five=f"{new} {REPORTS['one']}"))
    built.check()
    assert set(read) == {new}
    assert built.children("riot")
    built.remove(tmp_path / "more.jsonl")
    assert statements(workspace_of(built)).collect().equals(before)


def test_verdicts_adapt_the_classifier(built):
    def confidence():
        return statements(workspace_of(built)).filter(target="[implicate] driver").collect()["confidence"].item()

    shipped = confidence()
    with pytest.raises(ProjectError, match="nothing to adapt"):
        built.train_classifier()
    built.review([("[robbery]", "[implicate] driver", True)])
    [row] = built.train_classifier()
    assert (row["labels"], row["statements"]) == ("verdicts", 1)
    adapted = confidence()
    assert adapted > shipped
    built.train_classifier()
    assert confidence() == adapted
