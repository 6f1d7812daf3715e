import csv
import json
import math
import shutil

import polars as pl
import pytest

from subevent import Project
from subevent.errors import InputError, ProjectError
from subevent.files import read_json, write_json
from subevent.models.common.hub import SMALL_ENCODER
from tests.relation_corpora import STORIES, tlink, write_encoder, write_hieve, write_red

QUICK = {"encoder": SMALL_ENCODER, "epochs": 3, "final_epochs": 1, "seeds": 1}
NEWS = "[b]Café[/b] news\r\n\r\nTroops killed rebels during the battle. They also captured officers. The mayor said so."


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("relations")
    write_hieve(root / "hieve")
    write_encoder(root / "encoder")
    (root / "news.txt").write_bytes(NEWS.encode())
    return root


@pytest.fixture(scope="module")
def unbuilt(root):
    return Project(root / "project", relations=QUICK)


@pytest.fixture(scope="module")
def trained(root):
    for number, (parent, (who, first, thing, second, other)) in enumerate(3 * list(STORIES.items())):
        text = f"{who} {first} {thing} during the {parent}. They also {second} {other}. The mayor said so."
        events = [("EVENT", word) for word in (parent, first, second, "said")]
        links = [tlink(1, "CONTAINS-SUBEVENT", 2), tlink(1, "CONTAINS-SUBEVENT", 3), tlink(2, "BEFORE/CAUSES", 3)]
        write_red(root / "red", f"story{number}", text, events, [*links, tlink(3, "BEFORE", 4)])
    project = Project(root / "trained", relations=QUICK | {"epochs": 5})
    project.train_relations(root / "red", "red", knowledge=shutil.copytree(root / "encoder", root / "moved"))
    shutil.rmtree(root / "moved")
    return project


def test_each_system_is_scored_and_a_second_run_resumes(unbuilt, root):
    outputs = [root / "report.json", root / "report.png"]
    rows = unbuilt.evaluate_relations(root / "hieve", "hieve", knowledge=root / "encoder", outputs=outputs)
    assert [(row["scope"], row["system"]) for row in rows] == [
        (scope, system) for scope in ("intra", "cross", "all") for system in ("base", "links", "embeddings")
    ]
    assert all(row["f1"] > 90 for row in rows)
    assert [row["paper"] for row in rows[:3]] == [47.9, 50.8, 49.4]
    assert [row["verdict"] for row in rows[:2]] == [None, "no clear gain"]
    report = read_json(outputs[0])
    assert report["rows"] == rows
    assert [(row["positives"], row["negatives"]) for row in report["counts"]] == [(15, 0), (15, 60)]
    assert outputs[1].read_bytes().startswith(b"\x89PNG")

    damaged, *others = sorted((unbuilt.folder / "derived" / "relations" / "folds").iterdir())
    whole, ages = damaged.read_bytes(), [file.stat().st_mtime_ns for file in others]
    damaged.write_bytes(whole[:100])
    assert unbuilt.evaluate_relations(root / "hieve", "hieve", knowledge=root / "encoder") == rows
    assert (damaged.stat().st_size, [file.stat().st_mtime_ns for file in others]) == (len(whole), ages)


def test_without_knowledge_only_base_runs(unbuilt, root):
    assert {row["system"] for row in unbuilt.evaluate_relations(root / "hieve", "hieve")} == {"base"}
    with pytest.raises(InputError, match="links needs subevent knowledge"):
        unbuilt.evaluate_relations(root / "hieve", "hieve", systems=["links"])


def test_exported_instances_have_offsets_folds_and_knowledge(unbuilt, root, tmp_path):
    for name in ("folder", "flat.csv"):
        assert unbuilt.export_instances(root / "hieve", "hieve", tmp_path / name, knowledge=root / "encoder") == 90
    table = pl.read_parquet(tmp_path / "folder" / "instances.parquet")
    texts = dict(pl.read_ndjson(tmp_path / "folder" / "documents.jsonl")["document", "text"].rows())
    assert all(texts[r["document"]][r["second_start"] : r["second_end"]] == r["second_text"] for r in table.to_dicts())
    assert table["document", "fold"].unique()["fold"].value_counts()["count"].to_list() == [3] * 5
    first = table.row(0, named=True)
    assert [first[name] for name in ("first_text", "second_text", "label")] == ["cast", "election", "backward"]
    assert (first["links_forward"], first["links_backward"]) == pytest.approx((0, math.log(1 + 7)))
    with (tmp_path / "flat.csv").open() as file:
        assert json.loads(next(csv.DictReader(file))["first_embedding"]) == pytest.approx(first["first_embedding"])


def test_predictions_are_scored_on_all_the_instances(unbuilt, root, tmp_path):
    unbuilt.export_instances(root / "hieve", "hieve", tmp_path / "instances.jsonl")
    table = pl.read_ndjson(tmp_path / "instances.jsonl")
    table = table.with_columns(prediction=pl.when(scope="intra").then("label").otherwise(pl.lit("forward")))

    def scored(predictions):
        predictions.write_csv(tmp_path / "mine.csv", separator=";")
        return unbuilt.evaluate_relations(root / "hieve", "hieve", predictions=tmp_path / "mine.csv")

    assert [(row["system"], row["precision"], row["recall"]) for row in scored(table.reverse())] == [
        ("predictions", 100, 100),
        ("predictions", 20, 100),
        ("predictions", 33.3, 100),
    ]
    faults = {
        "lacks 1 of the instances": table[1:],
        "no instance 'x'": table.with_columns(id=pl.lit("x")),
        "two different predictions": table.vstack(table[:1].with_columns(prediction=pl.lit("other"))),
        "'maybe' is not": table.with_columns(prediction=pl.lit("maybe")),
        "no column 'prediction'": table.drop("prediction"),
    }
    for message, predictions in faults.items():
        with pytest.raises(InputError, match=message):
            scored(predictions)


def test_an_output_replaces_no_input_and_no_foreign_folder(unbuilt, root, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for output, message in ((root / "hieve", "inputs"), (tmp_path, "not an export"), (tmp_path / "x.xml", ".jsonl")):
        with pytest.raises(InputError, match=message):
            unbuilt.export_instances(root / "hieve", "hieve", output)
    with pytest.raises(InputError, match="inputs"):
        unbuilt.evaluate_relations(
            root / "hieve", "hieve", predictions=tmp_path / "p.json", outputs=[tmp_path / "p.json"]
        )


def test_annotate_gives_a_hierarchy_with_links_and_offsets(trained, root):
    rows = trained.annotate(root / "news.txt").rows
    words = {row["event"]: NEWS[row["start"] : row["end"]] for row in rows}
    assert list(words.values()) == ["killed", "battle", "captured", "said"]
    assert [words.get(row["parent"]) for row in rows] == ["battle", None, "battle", None]
    links = {(words[row["event"]], link["relation"], words[link["target"]]) for row in rows for link in row["links"]}
    assert {("killed", "causes", "captured"), ("captured", "before", "said"), ("battle", "subevent", "killed")} <= links
    assert ("killed", "before", "said") not in links


def test_annotate_reads_wrapped_and_typeset_text_as_plain(trained, tmp_path):
    plain = "Troops fired rockets during the battle. They didn't capture the well-armed officers. The mayor said so."
    typeset = (
        "Troops\r\n   \ufb01red  rockets during the bat\u00adtle. They didn\u2019t\r\n   capture the well-\r\n"
        "   armed officers. The mayor\u00a0 said so."
    )
    (tmp_path / "plain.txt").write_bytes(plain.encode())
    (tmp_path / "typeset.txt").write_bytes(typeset.encode())
    expected, rows = (trained.annotate(tmp_path / name).rows for name in ("plain.txt", "typeset.txt"))
    for name in ("phrase", "parent", "links"):
        assert [row[name] for row in rows] == [row[name] for row in expected]
    words = ["\ufb01red", "bat\u00adtle", "capture", "said"]
    assert [typeset[row["start"] : row["end"]] for row in rows] == [row["text"] for row in rows] == words
    assert rows[-1]["sentence"] == "The mayor\u00a0 said so."


def test_the_command_draws_the_tree(trained, root, cli):
    result = cli("annotate", root / "news.txt", "--project", trained.folder)
    lines = result.stdout.splitlines()
    assert lines[1].startswith("├── 2 [battle]")
    assert lines[2].startswith("│   ├── 1 [kill] rebel")
    assert "causes: 3 captured" in lines[2]
    assert "no detector" in result.stderr


def test_annotate_with_no_project_links_events_and_writes_nothing(root, tmp_path):
    (tmp_path / "empty.txt").touch()
    outcome = Project(tmp_path / "none").annotate([root / "news.txt", tmp_path / "empty.txt"])
    assert [row["phrase"] for row in outcome.rows] == ["[kill] rebel", "[battle]", "[capture] officer", "mayor [say]"]
    assert outcome.rows[0]["parent"] == 2 and not any(row["type"] for row in outcome.rows)
    assert [skipped.file for skipped in outcome.skipped] == [str(tmp_path / "empty.txt")]
    assert not (tmp_path / "none").exists()


def test_annotate_gives_types_and_the_triggers_that_only_the_detector_finds(tmp_path):
    (tmp_path / "own.verbs").write_text("KILL [190]\nCONTAIN [170]\n")
    (tmp_path / "story.txt").write_text("Troops killed rebels. Police contained the crowd. People slept.")
    project = Project(tmp_path / "project")
    assert [row["text"] for row in project.annotate(tmp_path / "story.txt").rows] == ["killed", "slept"]
    project.train_detector(dictionary=tmp_path / "own.verbs")
    rows = project.annotate(tmp_path / "story.txt").rows
    assert [(row["text"], row["type"], row["origin"]) for row in rows] == [
        ("killed", "CAMEO:Fight", "dictionary"),
        ("contained", "CAMEO:Coerce", "dictionary"),
        ("slept", None, None),
    ]
    assert rows[0]["pattern"] == "KILL [190]"


def test_a_model_is_not_trained_twice_and_a_newer_one_is_refused(trained, root, tmp_path):
    project = Project(shutil.copytree(trained.folder, tmp_path / "copy"), relations=QUICK | {"epochs": 5})
    manifest = project.folder / "models" / "relations" / "causal" / "model.json"
    age = manifest.stat().st_mtime_ns
    [row] = project.train_relations(root / "red", "red", relation="causal", knowledge=root / "encoder")
    assert (row["system"], row["pairs"], manifest.stat().st_mtime_ns) == ("embeddings", 90, age)
    write_json(manifest, read_json(manifest) | {"format": 99})
    with pytest.raises(ProjectError, match="upgrade"):
        project.annotate(root / "news.txt")
    for epochs in (5, 1):
        with pytest.raises(ProjectError, match="upgrade"):
            project.train_relations(root / "red", "red", relation="causal", knowledge=root / "encoder", epochs=epochs)
    assert read_json(manifest)["format"] == 99


def test_a_models_copy_of_its_knowledge_holds_nothing_else_and_is_mended(trained, root, tmp_path):
    knowledge = shutil.copytree(root / "encoder", tmp_path / "encoder")
    (knowledge / "notes.txt").write_text("mine")
    project = Project(shutil.copytree(trained.folder, tmp_path / "copy"), relations=QUICK | {"epochs": 5})
    copy = project.folder / "models" / "relations" / "causal" / "knowledge"
    (copy / "events.json").write_text("{")
    project.train_relations(root / "red", "red", relation="causal", knowledge=root / "encoder")
    assert (copy / "events.json").read_bytes() == (root / "encoder" / "events.json").read_bytes()
    project.train_relations(root / "red", "red", relation="causal", knowledge=knowledge, epochs=1)
    assert {file.name for file in copy.iterdir()} == {file.name for file in (root / "encoder").iterdir()}
