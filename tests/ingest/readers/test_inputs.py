import io
import subprocess
import sys

import pytest

from subevent.errors import InputError
from subevent.ingest.readers.documents import read_documents
from subevent.ingest.readers.inputs import find_inputs, spooled_stdin
from subevent.ingest.readers.records import ReadOptions


@pytest.fixture
def found(write, tmp_path):
    for name in "b.txt a/z.txt a/[1].md a/.x.txt .git/c.txt out/d.txt old/subevent-project.json old/x/e.txt".split():
        write(name, "Troops fired.")
    (tmp_path / "a" / "loop").symlink_to(tmp_path / "a")

    def found(*names):
        paths = find_inputs([tmp_path / name for name in names], exclude=tmp_path / "out")
        return [str(path.relative_to(tmp_path)) for path in paths]

    return found


def test_folders_and_globs_leave_out_hidden_files_and_projects(found):
    assert found(".") == ["a/[1].md", "a/z.txt", "b.txt"]
    assert found("*") == found(".")
    assert found("*/*.txt", "*.txt") == ["a/z.txt", "b.txt"]


def test_a_named_file_is_always_read_and_only_once(found):
    assert found("out/d.txt", "a/[1].md", "a/.x.txt", "a") == ["out/d.txt", "a/[1].md", "a/.x.txt", "a/z.txt"]


def test_a_glob_may_start_in_a_folder_with_brackets_in_its_name(found, write):
    write("news [2021]/a.txt", "Troops fired.")
    assert found("news [2021]/*.txt") == ["news [2021]/a.txt"]


def test_a_folder_of_text_inside_the_project_can_be_named(found):
    assert found("old/x") == found("old/x/*.txt") == ["old/x/e.txt"]


@pytest.mark.parametrize(
    ("name", "message"), [("no.txt", "no file"), ("*.csv", "No file matches"), ("old", "no files")]
)
def test_finding_nothing_is_an_error(found, name, message):
    with pytest.raises(InputError, match=message):
        found(name)


@pytest.mark.parametrize(
    ("piped", "columns"),
    [
        ("Troops left", ()),
        ('{"text": "Troops left"}\n', ()),
        ("1\tTroops\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tleft\t_\tVERB\t_\t_\t0\troot\t_\t_\n", ()),
        ("n,story\n1,Troops left\n", ("story",)),
    ],
)
def test_standard_input_is_read_by_its_content(piped, columns, monkeypatch, report):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
    with spooled_stdin() as path:
        assert [each.sentences for each in read_documents(path, ReadOptions(columns), report)] == [["Troops left"]]
    assert not path.exists()


def test_a_bad_piped_record_is_not_listed_under_a_temporary_name(monkeypatch, report):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b'{"text": "Troops left."}\n{\n')))
    with spooled_stdin() as path:
        assert len(list(read_documents(path, ReadOptions(), report))) == 1
    assert str(report.skipped[0]).startswith("stdin, line 2: ")


def test_the_command_line_can_import_the_readers_cheaply():
    code = "import sys, subevent.ingest.readers.records; print({'polars', 'numpy', 'lxml'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
