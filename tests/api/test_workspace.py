import json
import shutil

import pytest

from subevent import Project
from subevent.errors import InputError, ProjectError
from tests.newsroom import contents, dump, mined, new_project, story_files, workspace_of


def test_a_moved_or_copied_folder_is_up_to_date(database, tmp_path):
    with new_project(tmp_path / "work" / "p") as project:
        project.build(story_files(tmp_path / "work" / "news", "attack", "riot"))
    graph, text = dump(database), mined(project)
    moved = (tmp_path / "work").rename(tmp_path / "my [work] 100% a=b *")
    for folder in (moved / "p", tmp_path / "copy (1)"):
        with Project(folder if folder.exists() else shutil.copytree(moved / "p", folder)) as project:
            assert {row["state"] for row in project.status()} == {"built"}
            if folder != moved / "p":
                project.db_take_over()
            project.build(moved / "news")
            assert (dump(database), mined(project)) == (graph, text)
    with Project(moved / "p") as project:
        project.db_take_over()
        project.remove(moved / "news" / "riot.txt")
        project.build(story_files(moved / "news", "vote"))
        assert [row["child"] for row in project.children("election")] == ["[cast] ballot", "[visit] location"]


def test_a_newer_project_is_refused_untouched(tmp_path):
    opened = new_project(tmp_path / "p")
    opened.ingest(story_files(tmp_path, "riot"))
    (opened.folder / "subevent-project.json").write_text(json.dumps({"format": 99, "id": "x"}))
    (opened.folder / "subevent.toml").write_text("setting_of_the_future = 1")
    before = contents(opened.folder)
    for command in (lambda: Project(opened.folder), lambda: opened.ingest(story_files(tmp_path, "war"))):
        with pytest.raises(ProjectError, match=r"format 99.*upgrade"):
            command()
    assert contents(opened.folder) == before


@pytest.mark.parametrize("name", ["subevent-project.json", "corpus/manifest.json"])
def test_a_damaged_record_is_named(tmp_path, name):
    new_project(tmp_path / "p").ingest(story_files(tmp_path, "riot"))
    (tmp_path / "p" / name).write_text("")
    with pytest.raises(ProjectError, match=f"{name} is damaged"):
        Project(tmp_path / "p").ingest()


def test_a_second_writer_is_refused_and_a_reader_is_not(tmp_path):
    first, files = new_project(tmp_path / "p"), story_files(tmp_path, "riot")
    first.ingest(files)
    with workspace_of(first).writing():
        with pytest.raises(ProjectError, match="Another command is writing"):
            Project(first.folder).remove(files)
        assert Project(first.folder).status()[0]["state"] == "built"
    assert Project(first.folder).remove(files, everything=True)["documents"] == 1


def test_somebody_elses_folder_or_file_is_not_taken(tmp_path):
    [file] = story_files(tmp_path / "corpus", "riot")
    with pytest.raises(ProjectError, match="already has 'corpus'"):
        Project(tmp_path).ingest(file)
    with pytest.raises(ProjectError, match="is a file"):
        Project(file)
    assert list(contents(tmp_path)) == ["corpus/riot.txt"]


def test_a_first_command_that_fails_leaves_no_folder(tmp_path):
    (tmp_path / "empty.txt").touch()
    with pytest.raises(InputError, match="is empty"):
        Project(tmp_path / "a" / "b" / "p").ingest(tmp_path / "empty.txt")
    assert [path.name for path in tmp_path.iterdir()] == ["empty.txt"]


def test_flags_win_over_the_environment_then_the_file_then_the_preset(tmp_path, monkeypatch):
    (tmp_path / "subevent.toml").write_text('\ufeffpreset = "paper"\nseed = 1\n[check]\nrounds = 1\nruns = 5\n')
    monkeypatch.setenv("SUBEVENT_SEED", "2")
    monkeypatch.setenv("SUBEVENT_CHECK__ROUNDS", "2")
    chosen = Project(tmp_path, seed=3).settings
    assert (chosen.seed, chosen.check.rounds, chosen.check.runs, chosen.check.seed_rule) == (3, 2, 5, True)
    with pytest.raises(InputError, match=r"no setting .check\.round"):
        Project(tmp_path, check={"round": 1})
