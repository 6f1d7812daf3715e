import threading
from types import SimpleNamespace

import pytest

from subevent import assets
from subevent.assets import transfer
from subevent.errors import AssetError, InputError


def test_an_entry_appears_whole_or_not_at_all(cache, cache_entries):
    def fail(folder):
        (folder / "half").touch()
        raise AssetError("No.")

    (cache / f".partial-{2**22 + 1}-abcdef-words").mkdir(parents=True)
    with pytest.raises(AssetError):
        assets.cached("words", fail)
    assert cache_entries() == []
    folder = assets.cached("words", lambda to: (to / "whole").touch())
    assert assets.cached("words", fail) == folder
    assert [file.name for file in folder.iterdir()] == ["whole"]


def test_a_cache_that_cannot_be_written_names_the_variable(cache):
    cache.touch()
    with pytest.raises(AssetError, match="set SUBEVENT_CACHE"):
        assets.cached("words", print)


def test_a_slow_download_is_not_taken_for_a_stalled_one(tmp_path, monkeypatch):
    file, arrived = tmp_path / "file", threading.Event()
    file.touch()

    def clock():
        """A second passes at each look at the clock, and brings a byte."""
        file.write_bytes(file.read_bytes() + b"x")
        if file.stat().st_size > 12:
            arrived.set()
        return file.stat().st_size

    monkeypatch.setattr(transfer, "time", SimpleNamespace(monotonic=clock))
    monkeypatch.setattr(transfer, "_POLL_SECONDS", 0.01)
    monkeypatch.setenv("SUBEVENT_DOWNLOAD_TIMEOUT", "3")
    transfer.run_watched(arrived.wait, tmp_path)
    assert transfer.folder_size(tmp_path) > 12


@pytest.mark.parametrize("value", ["soon", "0", "-5", "nan"])
def test_a_time_limit_must_be_a_positive_number(value, monkeypatch):
    monkeypatch.setenv("SUBEVENT_DOWNLOAD_TIMEOUT", value)
    with pytest.raises(InputError, match="number of seconds"):
        transfer.timeout_seconds()


def test_a_failure_shows_no_password():
    message = str(transfer.failure("words", "a mirror", OSError("no answer from https://ann:se@cret@host/words")))
    assert "(no answer from https://host/words)" in message
