"""Documents that are given as strings."""

import pytest

import subevent
from subevent import Project, ReadOptions
from subevent.errors import InputError
from subevent.ingest.readers.limits import DOCUMENT_CHARACTERS
from tests.manual import run_example

RIOT = "Protesters burned tyres during the riot."
BATTLE = "  A headline\r\n\r\nTroops \ufb01red rockets during\r\nthe battle. The mayor said so."


def test_strings_give_the_hits_of_files(tmp_path):
    for name, text in (("0", RIOT), ("1", BATTLE), ("2", RIOT)):
        (tmp_path / name).write_bytes(text.encode())
    project = Project(tmp_path / "project", workers=1)
    rows = project.extract(tmp_path).rows
    assert [row["source"] for row in rows] == ["[riot]", "[battle]", "[riot]"]
    expected = [row | {"document": number} for number, row in enumerate(rows)]
    assert project.extract(texts=iter([RIOT, BATTLE, RIOT])).rows == expected
    assert not project.folder.exists()


def test_strings_give_the_events_of_files_with_offsets_into_themselves(tmp_path):
    (tmp_path / "battle.txt").write_bytes(BATTLE.encode())
    expected = Project(tmp_path / "project").annotate(tmp_path / "battle.txt").rows
    rows = subevent.annotate(texts={"empty": "", "battle": BATTLE}).rows
    assert rows == [row | {"document": "battle"} for row in expected]
    assert [BATTLE[row["start"] : row["end"]] for row in rows] == ["\ufb01red", "battle", "said"]


@pytest.mark.parametrize(
    ("texts", "documents"),
    [
        (RIOT, [0]),
        (["", " \n", "-", "/", RIOT + " \ud83d"], [4]),
        ({"b": RIOT, (1, 2): RIOT}, ["b", (1, 2)]),
        ([RIOT] * 12, list(range(12))),
        ([], []),
        ("", []),
    ],
)
def test_a_row_names_its_text_by_position_or_key(texts, documents):
    assert [row["document"] for row in subevent.extract(texts=texts, workers=1).rows] == documents


def test_a_project_in_the_working_directory_has_no_effect(tmp_path, monkeypatch):
    (tmp_path / "subevent-project").mkdir()
    (tmp_path / "subevent-project" / "subevent.toml").write_text("not settings")
    monkeypatch.chdir(tmp_path)
    example = run_example("python.md", "Strings, with no project")
    [row], (burned, riot) = example["hits"], example["events"]
    assert (burned["text"], riot["text"], burned["parent"]) == ("burned", "riot", riot["event"])
    assert (row["document"], row["source"], row["target"]) == (0, "[riot]", "[burn] tyre")
    assert len(list(tmp_path.rglob("*"))) == 2


@pytest.mark.parametrize("command", ["extract", "annotate"])
def test_what_is_no_text_is_refused(tmp_path, command):
    call = getattr(Project(tmp_path / "project"), command)
    faults = {
        "either files": [{}, {"inputs": "a.txt", "texts": RIOT}],
        "how to read files": [{"texts": RIOT, "options": ReadOptions(lines=True)}],
        r"texts\[1\] is of type NoneType": [{"texts": [RIOT, None]}],
        "pass a string": [{"texts": RIOT.encode()}, {"texts": tmp_path}],
        "the limit for a document": [{"texts": "a" * (DOCUMENT_CHARACTERS + 1)}],
    }
    for message, calls in faults.items():
        for arguments in calls:
            with pytest.raises(InputError, match=message):
                call(**arguments)
