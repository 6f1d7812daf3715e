import errno
import os
import signal
import stat
import subprocess
import sys

import pytest

from subevent.files import discard, discard_leftovers, replacing


def test_a_failed_write_keeps_the_earlier_version(tmp_path):
    (tmp_path / "a").write_text("earlier")
    with pytest.raises(KeyError), replacing(tmp_path / "a") as scratch:
        scratch.write_text("half")
        raise KeyError
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"a": "earlier"}


def test_a_file_system_that_cannot_flush_a_folder_is_written_to(tmp_path, monkeypatch):
    def fsync(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", fsync)
    with replacing(tmp_path / "a") as scratch:
        scratch.write_text("whole")
    assert (tmp_path / "a").read_text() == "whole"


def test_a_folder_is_replaced_whole_and_a_long_name_fits(tmp_path):
    target = tmp_path / ("n" * 250 + ".tsv")
    for name in ("first", "second"):
        with replacing(target) as scratch:
            assert scratch.suffix == ".tsv"
            (scratch / name).mkdir(parents=True)
    assert sorted(tmp_path.rglob("*")) == [target, target / "second"]


def test_discarding_a_link_leaves_what_it_points_to(tmp_path):
    (tmp_path / "real" / "kept").mkdir(parents=True)
    (tmp_path / "link").symlink_to(tmp_path / "real")
    discard(tmp_path / "link")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["kept", "real"]


def test_only_the_leftovers_of_ended_processes_are_discarded(tmp_path):
    code = """
import os, pathlib
from subevent.files import replacing
with replacing(pathlib.Path("a")) as scratch:
    scratch.mkdir()
    os._exit(0)
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    kept = {tmp_path / f".partial-{os.getppid()}-abcdef-a", tmp_path / ".partial-notes"}
    for file in kept:
        file.touch()
    assert len(list(tmp_path.iterdir())) == 3
    discard_leftovers(tmp_path.iterdir())
    assert set(tmp_path.iterdir()) == kept


def test_a_folder_that_was_set_aside_comes_back_after_an_error_or_a_kill(tmp_path, monkeypatch):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "weights").write_text("earlier")
    code = """
import os, pathlib
from subevent.files import replacing
pathlib.Path.replace = lambda *_: os._exit(0)
with replacing(pathlib.Path("model")) as scratch:
    scratch.mkdir()
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert not (tmp_path / "model").exists()
    discard_leftovers(tmp_path.iterdir())
    monkeypatch.setattr(type(tmp_path), "replace", lambda *_: signal.default_int_handler(0, None))
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "model") as scratch:
        scratch.mkdir()
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "model", tmp_path / "model" / "weights"]
