"""What a user of the program sees: its output, its one-sentence errors and its exit statuses."""

import gzip
import json
import os
import socket
import subprocess
import sys
import zipfile

import pytest

from subevent.cli.main import run
from tests.newsroom import STORIES, contents, corpus_of, new_project, story_files, story_table


@pytest.fixture
def subevent(tmp_path, monkeypatch, capsys):
    """The program in this process, in a folder with a project. Gives its exit status, output and errors."""
    from subevent import process, progress

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SUBEVENT_PROJECT", "my [project]")
    for name, value in {"handlers": [], "propagate": True, "level": 0}.items():
        monkeypatch.setattr(progress.log, name, value)
    monkeypatch.setattr(progress, "_shown", False)
    monkeypatch.setattr(process, "_claimed", False)
    new_project(tmp_path / "my [project]").ingest(story_files(tmp_path, "riot"))

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["subevent", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            run()
        printed, code = capsys.readouterr(), ended.value.code
        return (1, printed.out, printed.err + code) if isinstance(code, str) else (code, printed.out, printed.err)

    return call


def fails(subevent, tmp_path, arguments, message):
    before = contents(tmp_path / "my [project]")
    status, output, errors = subevent(*arguments)
    assert (status, output) == (1, "")
    assert errors.startswith("Error: ") and message in errors and "\n" not in errors
    assert contents(tmp_path / "my [project]") == before


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "a.txt is empty"),
        ("a.txt", bytes(range(256)), "a.txt is binary"),
        ("a.jsonl", b"{oops\n", "not valid JSON"),
        ("a.txt.gz", gzip.compress(" ".join(STORIES.values()).encode())[:-30], "a.txt.gz"),
        ("a.txt", None, "no file or folder 'a.txt'"),
    ],
)
def test_a_bad_file_gets_one_sentence(subevent, database, tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    for command in ("ingest", "build", "extract"):
        fails(subevent, tmp_path, [command, name], message)
    fails(subevent, tmp_path, ["import", name], name)


def test_an_unreadable_file_gets_one_sentence(subevent, tmp_path):
    [file] = story_files(tmp_path, "war")
    file.chmod(0)
    if os.access(file, os.R_OK):
        pytest.skip("this user can read any file")
    fails(subevent, tmp_path, ["ingest", file], "Permission denied")


def test_a_server_that_cannot_be_used_gets_one_sentence(subevent, database, server, tmp_path, monkeypatch):
    story_files(tmp_path, "war")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name, value, message in [
            ("NEO4J_URI", f"bolt://127.0.0.1:{closed.getsockname()[1]}", "Cannot reach Neo4j"),
            ("NEO4J_URI", server.running().browser, "is not a Neo4j address"),
            ("NEO4J_PASSWORD", "wrong", "check NEO4J_USERNAME and NEO4J_PASSWORD"),
            ("NEO4J_DATABASE", "absent", "no database 'absent'"),
        ]:
            with monkeypatch.context() as patch:
                patch.setenv(name, value)
                fails(subevent, tmp_path, ["build", "war.txt"], message)


def test_missing_vectors_stop_a_build_before_it_stores_anything(subevent, database, tmp_path, monkeypatch):
    monkeypatch.setenv("SUBEVENT_VECTORS", "absent.bin")
    fails(subevent, tmp_path, ["build", *story_files(tmp_path, "war")], "Cannot read word vectors from absent.bin")


def test_skipped_records_are_listed_with_status_3_every_time(subevent, tmp_path):
    table = story_table(tmp_path / "news.jsonl", "war", "vote")
    with zipfile.ZipFile(tmp_path / "news.zip", "w") as archive:
        archive.writestr("news.jsonl", table.read_text() + "{oops\n")
    first = status, output, errors = subevent("ingest", "news.zip", "--format", "csv")
    assert (status, output.splitlines()[1]) == (3, "3,6,5,1,0")
    assert "news.jsonl, line 3: not valid JSON" in errors
    assert subevent("ingest", "news.zip", "--format", "csv") == first


def test_a_pipe_and_a_file_name_that_is_not_utf8(subevent, tmp_path):
    odd = tmp_path / os.fsdecode(b"caf\xe9.txt")
    odd.write_text(STORIES["war"])
    reading, writing = os.pipe()
    os.write(writing, STORIES["vote"].encode())
    os.close(writing)
    status, output, _ = subevent("ingest", odd, f"/dev/fd/{reading}", "--format", "csv")
    os.close(reading)
    assert (status, output.splitlines()[1]) == (0, "3,6,5,1,0")


def test_the_demo_keeps_to_its_own_folder_and_names_no_install_path(subevent, database, tmp_path):
    fails(subevent, tmp_path, ["demo"], "holds your own data")
    project = new_project(tmp_path / "demo")
    status, output, errors = subevent("demo", "--project", project.folder, "--format", "json")
    assert status == 0 and len(json.loads(output)) >= 5 and any("kill" in row["step"] for row in json.loads(output))
    assert "subevent summary" in errors
    assert corpus_of(project).documents().collect()["id"][0] == "gensim:lee_background.cor#1"
    assert subevent("demo", "--project", project.folder, "--format", "json")[:2] == (0, output)


def test_an_argument_that_is_not_utf_8_gets_one_sentence(subevent, database, cli):
    assert subevent("build")[0] == 0
    assert "is not utf-8 text" in cli("query", os.fsdecode(b"RETURN '\xff'"), status=1).stderr


def test_help_and_queries_import_neither_torch_nor_spacy(subevent, database):
    assert subevent("build")[0] == 0
    code = """
import sys
from subevent.cli.main import run
for line in ("--help", "status", "children riots", "parents throw", "similar riot", "query overview", "db status"):
    sys.argv[1:] = line.split()
    try:
        run()
    except SystemExit as ended:
        assert not ended.code, ended.code
    assert not {"torch", "spacy", "pandas"} & set(sys.modules), line
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "[throw] stone" in result.stdout
