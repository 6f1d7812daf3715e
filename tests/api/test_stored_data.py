"""Nothing that a user stored is lost, and whatever was derived from it is made again."""

import json
import os
import shutil
import stat
import zipfile

import polars as pl
import pytest

from subevent import Project, ReadOptions
from subevent.errors import ProjectError
from subevent.stages.acquire import ACQUIRE
from subevent.stages.classifier import CLASSIFIER
from subevent.stages.encoder import ENCODER
from subevent.workspace.contents import open_imports, word_vectors, word_vectors_stamp
from tests.newsroom import (
    STORIES,
    contents,
    corpus_of,
    dump,
    mined,
    new_project,
    states,
    story_files,
    story_table,
    workspace_of,
)


def texts(project):
    """Each document's sentences, by its id."""
    corpus = corpus_of(project)
    sentences = dict(corpus.sentences().collect().rows())
    rows = corpus.documents().select("id", "sentences").collect().rows()
    return {id: " ".join(map(sentences.get, ids)) for id, ids in rows}


@pytest.fixture
def checked(database, tmp_path):
    (tmp_path / "pairs.txt").write_text("< [trial] > -> < witness [testify] >\n")
    with new_project(tmp_path / "p") as project:
        project.ingest(story_files(tmp_path / "news", "attack", "riot"))
        project.import_pairs(tmp_path / "pairs.txt", "subevents")
        project.review([("[wedding]", "[cut] cake", True)])
        yield project


@pytest.mark.parametrize("name", ["corpus/manifest.json", "imports/manifest.json", "reviews/verdicts.parquet"])
def test_a_lost_record_is_named_and_never_read_as_empty(checked, database, tmp_path, name):
    record, graph = checked.folder / name, dump(database)
    whole = record.read_bytes()
    for content in (None, b"", b"[]"):
        record.unlink() if content is None else record.write_bytes(content)
        before = contents(checked.folder)
        with pytest.raises(ProjectError, match=f"{name} is (missing|damaged)"):
            checked.build()
        assert (contents(checked.folder), dump(database)) == (before, graph)
    shutil.move(record.parent, tmp_path / "aside")
    with pytest.raises(ProjectError, match=f"{name} is missing"):
        checked.check()
    shutil.move(tmp_path / "aside", record.parent)
    record.write_bytes(whole)
    checked.check()
    assert dump(database) == graph


def test_tables_without_a_manifest_are_refused_even_if_the_project_never_noted_one(tmp_path):
    project = new_project(tmp_path / "p")
    project.ingest(story_files(tmp_path, "riot"))
    (project.folder / "subevent-project.json").write_text(json.dumps({"format": 1, "id": "x"}))
    (project.folder / "corpus" / "manifest.json").unlink()
    with pytest.raises(ProjectError, match=r"manifest\.json is missing"):
        project.ingest(story_files(tmp_path, "war"))


def test_an_older_manifest_does_not_cost_the_newer_tables(tmp_path):
    project, manifest = new_project(tmp_path / "p"), tmp_path / "p" / "corpus" / "manifest.json"
    project.ingest(story_files(tmp_path, "riot"))
    older = manifest.read_bytes()
    project.ingest(story_files(tmp_path, "war"))
    newer, expected = manifest.read_bytes(), texts(project)
    manifest.write_bytes(older)
    project.ingest(story_files(tmp_path, "vote"))
    manifest.write_bytes(newer)
    assert texts(project) == expected


def test_a_users_own_tables_in_the_folder_stay(checked, tmp_path):
    names = ["corpus/mine.parquet", "corpus/raw/2024.parquet", "corpus/sentences/mine.parquet", "imports/mine.parquet"]
    table = pl.DataFrame({"parent": ["[war]"], "child": ["[dig] trench"], "text": [STORIES["war"]]})
    for name in names:
        table.write_parquet(checked.folder / name, mkdir=True)
    assert checked.ingest(checked.folder / names[0]).rows[0]["documents"] == 3
    checked.import_pairs(checked.folder / names[-1], "subevents")
    checked.remove([tmp_path / "news", tmp_path / "pairs.txt"])
    assert all(pl.read_parquet(checked.folder / name).equals(table) for name in names)


def test_whatever_is_derived_is_made_again(checked, database):
    graph, folder = dump(database), checked.folder
    groups = [["derived"], ["stages"], ["stages/*.json"], ["derived/check/candidates.parquet"], ["derived/*.parquet"]]
    groups += [
        ["corpus/cache/*/*", "stages/ingest.json"],
        ["corpus/parses/*/*", "corpus/cache", "derived/pairs.parquet"],
    ]
    for patterns in groups:
        for path in (path for pattern in patterns for path in folder.glob(pattern)):
            shutil.rmtree(path) if path.is_dir() else path.write_text("{}" * (path.suffix == ".json"))
        assert states(checked)["publish"] != "built"
        checked.review([("[wedding]", "[cut] cake", True)])
        assert (states(checked)["publish"], dump(database)) == ("built", graph), patterns


@pytest.mark.parametrize("kind", ["sentences", "documents"])
def test_a_damaged_table_is_read_again_from_its_file_or_named(tmp_path, kind):
    project = new_project(tmp_path / "p")
    [riot] = story_files(tmp_path, "riot")
    project.ingest([riot])
    [table] = (project.folder / "corpus" / kind).iterdir()
    table.write_bytes(b"")
    project.ingest(story_files(tmp_path, "war"))
    project.remove("war.txt#1")
    assert texts(project) == {"riot.txt#1": STORIES["riot"]}
    table.write_bytes(b"")
    riot.unlink()
    with pytest.raises(ProjectError, match=f"{table.name} is damaged"):
        project.ingest(story_files(tmp_path, "vote"))
        project.remove("vote.txt#1")
    assert table.exists()


def test_a_file_keeps_its_options_through_changes_and_a_new_name(tmp_path):
    file, project = tmp_path / "a.csv", new_project(tmp_path / "p")
    file.write_text(f"ref,content,story,when\nR7,The injury was a minor one.,{STORIES['riot']},2024-01-02\n")
    project.ingest(file, ReadOptions(text=("story",), id="ref"))
    first = mined(project)
    project.ingest(file)
    assert mined(project) == first
    file.write_text(file.read_text() + f"R8,No injury was reported.,{STORIES['war']},2024-01-03\n")
    project.ingest(file, ReadOptions(date="when"))
    project.ingest(file.rename(tmp_path / "b.csv"))
    assert texts(project) == {"b.csv#R7": STORIES["riot"], "b.csv#R8": STORIES["war"]}
    assert corpus_of(project).documents().collect()["date"].to_list() == ["2024-01-02", "2024-01-03"]
    project.ingest(tmp_path / "b.csv", ReadOptions(id=""))
    assert texts(project).keys() == {"b.csv#1", "b.csv#2"}


def test_new_names_for_the_files_make_no_model_stale(checked, tmp_path):
    def keys():
        return [stage.fingerprints(workspace_of(checked)) for stage in (CLASSIFIER, ACQUIRE, ENCODER)]

    before = keys()
    checked.ingest((tmp_path / "news").rename(tmp_path / "archive"))
    checked.check()
    assert keys() == before and "archive/riot.txt#1" in texts(checked)


def test_another_file_with_the_same_relative_name_replaces_nothing(tmp_path):
    for year, story in (("2023", "riot"), ("2024", "war")):
        (tmp_path / year).mkdir()
        (tmp_path / year / "feed.txt").write_text(STORIES[story])
    new_project(tmp_path / "2023" / "p").ingest(tmp_path / "2023" / "feed.txt")
    project = Project((tmp_path / "2023" / "p").rename(tmp_path / "2024" / "p"))
    project.ingest(tmp_path / "2024" / "feed.txt")
    assert set(texts(project).values()) == {STORIES["riot"], STORIES["war"]}
    project.remove(tmp_path / "2024" / "feed.txt")
    assert list(texts(project).values()) == [STORIES["riot"]]


def test_a_record_that_turns_bad_keeps_its_document_until_the_file_is_mended(tmp_path):
    project, table = new_project(tmp_path / "p"), story_table(tmp_path / "a.jsonl", "riot", "vote", "war")
    project.ingest(table)
    table.write_text(table.read_text()[:-20] + "\n")
    assert len(project.ingest(table).skipped) == 1
    assert len(texts(project)) == 3
    table.write_text(table.read_text().split("\n", 1)[1])
    project.ingest(table)
    assert texts(project).keys() == {"a.jsonl#vote", "a.jsonl#war"}
    table = table.rename(tmp_path / "b.jsonl")
    project.ingest(table)
    assert texts(project).keys() == {"b.jsonl#vote", "b.jsonl#war"}
    project.ingest(story_table(table, "vote"))
    assert texts(project).keys() == {"b.jsonl#vote"}


def test_a_member_that_turns_binary_keeps_its_document(tmp_path):
    project = new_project(tmp_path / "p")
    for riot in (STORIES["riot"].encode(), bytes(range(256))):
        with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
            archive.writestr("riot.txt", riot)
            archive.writestr("war.txt", STORIES["war"])
        project.ingest(tmp_path / "a.zip")
        assert set(texts(project).values()) == {STORIES["riot"], STORIES["war"]}


def test_a_file_keeps_its_lines_and_its_encoding_when_it_grows(tmp_path):
    project, file = new_project(tmp_path / "p"), tmp_path / "a.txt"
    lines = ["Crowds in Łódź burned tyres during the riot.", STORIES["war"], STORIES["vote"]]
    for count, options in ((2, ReadOptions(lines=True, encoding="cp1250")), (3, None)):
        file.write_text("\n".join(lines[:count]), encoding="cp1250")
        project.ingest(file, options)
        assert list(texts(project).values()) == lines[:count]


def test_an_import_keeps_its_encoding_and_is_not_replaced_by_another_of_its_name(tmp_path):
    def children():
        return sorted(open_imports(workspace_of(project)).pairs("candidates")["target"])

    for year, child in (("2023", "[pay] złoty"), ("2024", "[cut] cake")):
        (tmp_path / year).mkdir()
        (tmp_path / year / "pairs.csv").write_text(f"parent,child\n[wedding],{child}\n", encoding="cp1250")
    new_project(tmp_path / "2023" / "p").import_pairs(tmp_path / "2023" / "pairs.csv", encoding="cp1250")
    project = Project((tmp_path / "2023" / "p").rename(tmp_path / "2024" / "p"))
    for year in ("2024", "2023"):
        project.import_pairs(tmp_path / year / "pairs.csv")
        assert children() == ["[cut] cake", "[pay] złoty"]
    project.remove(tmp_path / "2024" / "pairs.csv")
    assert children() == ["[pay] złoty"]


def test_the_corpuss_word_vectors_are_trained_again_for_damage_and_not_for_a_files_new_name(tmp_path):
    project = new_project(tmp_path / "p", vectors="corpus")
    table, workspace = story_table(tmp_path / "a.jsonl", "attack", "riot"), workspace_of(project)
    project.ingest(table)
    stamp, words = word_vectors_stamp(workspace), word_vectors(workspace).words
    project.ingest(table.rename(tmp_path / "b.jsonl"))
    assert word_vectors_stamp(workspace) == stamp
    for name in ("vectors.npy", "words.txt"):
        [file] = project.folder.glob(f"derived/vectors/*/{name}")
        file.write_bytes(b"")
        assert word_vectors(workspace).words == words


def test_the_preset_and_the_seed_are_remembered(tmp_path):
    folder = new_project(tmp_path / "p", '# mine\n[ingest]\nparser = "en_core_web_sm"\n').folder
    Project(folder, preset="paper", seed=7).ingest(story_files(tmp_path, "riot"))
    plain = Project(folder)
    assert (plain.settings.preset, plain.settings.seed, states(plain)["ingest"]) == ("paper", 7, "built")
    Project(folder, seed=8).extract(tmp_path / "riot.txt")
    Project(folder, preset="default").ingest()
    assert (Project(folder).settings.preset, Project(folder).settings.seed) == ("default", 7)
    assert "# mine" in (folder / "subevent.toml").read_text()


def test_a_new_project_is_closed_to_other_users(tmp_path):
    files = story_files(tmp_path / "shared", "riot")
    (tmp_path / "shared").chmod(0o755)
    for folder, closed in ((tmp_path / "a" / "p", "."), (tmp_path / "shared", "corpus")):
        Project(folder).ingest(files)
        assert stat.S_IMODE((folder / closed).stat().st_mode) == 0o700
    shutil.rmtree(tmp_path / "shared" / "derived")
    Project(tmp_path / "shared").ingest()
    assert stat.S_IMODE((tmp_path / "shared" / "derived").stat().st_mode) == 0o700
    assert stat.S_IMODE((tmp_path / "shared").stat().st_mode) == 0o755


def test_inputs_verdicts_and_manifests_are_flushed(database, tmp_path, monkeypatch):
    flushed, fsync = set(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda descriptor: (flushed.add(os.fstat(descriptor).st_ino), fsync(descriptor)))
    (tmp_path / "pairs.txt").write_text("< [trial] > -> < witness [testify] >\n")
    with new_project(tmp_path / "p") as project:
        project.ingest(story_files(tmp_path, "riot"))
        project.import_pairs(tmp_path / "pairs.txt", "subevents")
        project.review([("[wedding]", "[cut] cake", True)])
    patterns = "*.json", "corpus/manifest.json", "corpus/documents/*", "corpus/sentences/*", "imports/*", "reviews/*"
    assert all(file.stat().st_ino in flushed for pattern in patterns for file in project.folder.glob(pattern))


def test_answers_to_questions_are_stored_as_they_come(checked):
    def answers():
        yield "[riot]", "[throw] stone", False
        raise SystemExit

    with pytest.raises(SystemExit):
        checked.review(answers(), one_by_one=True)
    assert {"parent": "[riot]", "child": "[throw] stone", "verdict": "reject"} in checked.reviewed()
