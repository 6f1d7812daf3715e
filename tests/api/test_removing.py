"""A removal erases, lasts, and can be finished or taken back."""

import json
import shutil
from functools import partial

import pytest

from subevent import Project, ReadOptions
from subevent.errors import InputError, UnconfirmedRemoval
from subevent.ingest.patterns import Patterns
from subevent.stages.check import CHECK
from subevent.stages.runner import running
from subevent.stages.steps import STEPS
from tests.api.test_faults import killed_at
from tests.api.test_stored_data import texts
from tests.newsroom import (
    STORIES,
    contents,
    dump,
    mined,
    new_project,
    stored_text,
    story_files,
    story_table,
    workspace_of,
)


def test_a_removal_lasts_through_changes_and_new_names_until_it_is_undone(tmp_path):
    project, news = new_project(tmp_path / "p"), tmp_path / "news"
    [war] = story_files(news, "war")
    feed = story_table(news / "feed.jsonl", "riot", "vote")
    project.ingest(news)
    project.remove(["news/feed.jsonl#riot", war])
    project.ingest(news)
    feed.rename(news / "wire.jsonl")
    war.rename(news / "battle.txt")
    project.ingest(news)
    story_table(news / "wire.jsonl", "storm", "riot", "vote")
    project.ingest(news)
    assert texts(project).keys() == {"news/wire.jsonl#storm", "news/wire.jsonl#vote"}
    assert "stones" not in stored_text(project.folder) and "treaty" not in stored_text(project.folder)
    removed = [row["removed"] for row in project.removed()]
    assert removed == ["news/battle.txt", "news/wire.jsonl#riot"]
    with pytest.raises(InputError, match="was not removed"):
        project.undo_remove("news/wire.jsonl#vote")
    assert project.undo_remove(removed) == {"documents": 2}
    assert project.removed() == [] and len(texts(project)) == 4


def test_a_removal_reads_no_other_sentence_again_and_leaves_no_name_in_a_cache(tmp_path, monkeypatch):
    project, [riot] = new_project(tmp_path / "p"), story_files(tmp_path, "riot")
    (tmp_path / "war.txt").write_text("They met Dr. Quillfeather. Quillfeather was wounded during the war.")
    project.ingest([riot, tmp_path / "war.txt"])
    assert any(b"Quillfeather" in data for name, data in contents(project.folder).items() if "cache/hits" in name)
    with monkeypatch.context() as patch:
        patch.setattr(Patterns, "hits_in", None)
        project.remove(tmp_path / "war.txt")
    assert not any(b"Quillfeather" in data for data in contents(project.folder).values())
    at_once = new_project(tmp_path / "at once")
    at_once.ingest(riot)
    assert mined(project)[0] == mined(at_once)[0]


def test_a_removal_erases_an_interrupted_check_and_the_nouns_that_a_cache_was_made_with(tmp_path):
    project, [riot] = new_project(tmp_path / "p"), story_files(tmp_path, "riot")
    (tmp_path / "mob.txt").write_text("People danced during the flashmob. A man sang a song during the flashmob.")
    project.ingest([riot, tmp_path / "mob.txt"])
    with running(workspace_of(project)) as runner:
        runner.update(CHECK)
    shutil.rmtree(project.folder / "stages")
    assert "flashmob" in stored_text(project.folder / "derived" / "check")
    project.remove(tmp_path / "mob.txt")
    assert "flashmob" not in stored_text(project.folder)
    assert not any(b"flashmob" in data for data in contents(project.folder).values())


def test_a_removal_follows_a_record_whose_number_shifts(tmp_path):
    def write(*names):
        (tmp_path / "a.jsonl").write_text("".join(json.dumps({"text": STORIES[name]}) + "\n" for name in names))
        project.ingest(tmp_path / "a.jsonl")
        return sorted(texts(project).values())

    project = new_project(tmp_path / "p")
    write("riot", "war", "war")
    project.remove(["a.jsonl#1", "a.jsonl#3"])
    assert write("vote", "riot", "war", "war") == sorted([STORIES["vote"], STORIES["war"]])
    assert write("vote") == [STORIES["vote"]]


def test_two_removals_at_one_position_both_last(tmp_path):
    project, feed, names = new_project(tmp_path / "p"), tmp_path / "a.jsonl", ["vote"]
    for newest in ("riot", "war", "storm"):
        names.insert(0, newest)
        feed.write_text("".join(json.dumps({"text": STORIES[name]}) + "\n" for name in names))
        project.ingest(feed)
        project.remove("a.jsonl#1")
        assert list(texts(project).values()) == [STORIES["vote"]]


def test_removing_a_duplicate_never_costs_the_copy_that_was_kept(tmp_path):
    project, feed = new_project(tmp_path / "p"), tmp_path / "a.jsonl"
    record = json.dumps({"text": STORIES["war"]}) + "\n"
    feed.write_text(record * 2)
    project.ingest(feed)
    project.remove("a.jsonl#2")
    feed.write_text(record)
    project.ingest(feed)
    assert texts(project) == {"a.jsonl#1": STORIES["war"]}


def test_removed_text_stays_out_under_any_id_and_in_any_file(tmp_path):
    project, feed = new_project(tmp_path / "p"), story_table(tmp_path / "a.jsonl", "riot", "vote")
    project.ingest(feed)
    project.remove("a.jsonl#riot")
    feed.write_text(feed.read_text().replace('"id": "', '"id": "new-'))
    project.ingest([feed, story_table(tmp_path / "b.jsonl", "riot", "war")])
    assert texts(project).keys() == {"a.jsonl#new-vote", "b.jsonl#war"}
    assert "stones" not in stored_text(project.folder)
    assert project.undo_remove("b.jsonl#riot") == {"documents": 2}
    assert project.removed() == []


def test_a_rotated_file_keeps_its_options_and_its_removal(tmp_path):
    project, news = new_project(tmp_path / "p"), tmp_path / "news"
    [log], table = story_files(news, "war"), news / "a.csv"
    table.write_text(f"content,story\nThe injury was a minor one.,{STORIES['riot']}\n")
    project.ingest(table, ReadOptions(text=("story",)))
    project.ingest(log)
    project.remove(log)
    log.rename(news / "war.1.txt")
    table.rename(news / "a.1.csv")
    log.write_text(STORIES["storm"])
    table.write_text(f"content,story\nNo injury was reported.,{STORIES['vote']}\n")
    project.ingest(news)
    assert texts(project) == {"news/a.1.csv#1": STORIES["riot"], "news/a.csv#1": STORIES["vote"]}


def test_an_undo_that_is_killed_at_any_write_is_finished_by_the_same_command(tmp_path):
    project = new_project(tmp_path / "p")
    project.ingest(story_table(tmp_path / "a.jsonl", "riot", "vote"))
    whole, tried, undo = texts(project), set(), partial(project.undo_remove, "a.jsonl#riot")
    project.remove("a.jsonl#riot")
    while killed_at(lambda write: ".json" in write and write not in tried and not tried.add(write), project, undo):
        pass
    assert "after corpus/manifest.json" in tried and texts(project) == whole


def test_a_folder_above_the_project_needs_a_confirmation_even_if_something_is_left(tmp_path):
    project = new_project(tmp_path / "work" / "p")
    project.ingest(story_files(tmp_path / "work", "riot") + story_files(tmp_path / "elsewhere", "war"))
    with pytest.raises(UnconfirmedRemoval, match="holds the project"):
        project.remove(tmp_path / "work")
    assert project.remove(tmp_path / "work", everything=True)["documents"] == 1


def test_a_copied_tree_removes_its_own_files(tmp_path):
    new_project(tmp_path / "old" / "p").ingest(story_files(tmp_path / "old" / "news", "riot", "war", "vote"))
    copy = shutil.copytree(tmp_path / "old", tmp_path / "new")
    assert Project(copy / "p").remove(copy / "news" / "war.txt")["documents"] == 1


def test_removing_everything_needs_a_confirmation(tmp_path, cli):
    project = new_project(tmp_path / "p")
    project.ingest(story_files(tmp_path, "riot", "war"))
    before = contents(project.folder)
    assert "--yes" in cli("remove", "/", "--project", project.folder, input="y\n", status=1).stderr
    assert contents(project.folder) == before
    assert cli.rows("remove", "/", "--yes", "--project", project.folder) == [{"documents": 2, "imported_files": 0}]


def test_a_removal_that_is_killed_at_any_write_is_finished_by_the_same_command(database, tmp_path):
    (tmp_path / "pairs.txt").write_text("< [trial] > -> < witness [testify] >\n")
    with new_project(tmp_path / "p") as project:
        project.ingest(story_files(tmp_path, "attack", "riot"))
        project.import_pairs(tmp_path / "pairs.txt", "subevents")
        drawn = project.sample(tmp_path / "sample.csv")
        shutil.rmtree(project.folder / "stages")
        tried, remove = set(), partial(project.remove, ["riot.txt#1", tmp_path / "pairs.txt"])
        while killed_at(
            lambda write: ".json" in write and write not in tried and not tried.add(write), project, remove
        ):
            pass
        assert "after imports/manifest.json" in tried
        left = str(dump(database)) + stored_text(project.folder)
        assert "attack" in left and "stone" not in left and "testify" not in left
        (tmp_path / "sample.csv").write_text((tmp_path / "sample.csv").read_text().replace(",\n", ",Y\n"))
        sources = {row["source"] for row in project.sample_precision(tmp_path / "sample.csv")}
        assert sources >= {row["source"] for row in drawn}


def test_a_removal_reaches_the_steps_of_a_first_build_that_was_interrupted(tmp_path):
    project = new_project(tmp_path / "p")
    riot, war = story_files(tmp_path, "riot", "war")
    project.ingest([riot, war])
    with running(project._workspace) as runner:
        runner.require(STEPS)
    assert "stone" in stored_text(project.folder / "derived" / "steps")
    project.remove(riot)
    assert "stone" not in stored_text(project.folder / "derived" / "steps")
