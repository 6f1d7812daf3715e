"""`doctor` on this machine's real cache, and on an empty one with mirrors on loopback."""

import json
import socket
import threading
from contextlib import suppress

import pytest
from huggingface_hub import constants

from subevent import Project, assets
from subevent.api.downloads import fetch_for_build
from subevent.errors import AssetError
from subevent.models.common import hub
from subevent.models.embeddings import shipped
from subevent.workspace import Workspace

ONE_ENCODER = {"relations": {"encoder": hub.SMALL_ENCODER}, "detector": {"encoder": ""}}


@pytest.fixture
def empty_hub(registry, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "ENDPOINT", registry.url)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_ENDPOINT", registry.url)
    return registry


def report(folder, fetch=False, **settings):
    return {row["item"]: (row["state"], row["detail"]) for row in Project(folder, **settings).doctor(fetch)}


def test_after_a_fetch_nothing_is_missing(tmp_path):
    rows = report(tmp_path / "p", fetch=True, **ONE_ENCODER)
    assert {state for state, _ in rows.values()} == {"ok"}
    assert {"Java", "parser en_core_web_sm", "word vectors en_core_web_lg", "Neo4j 5.26.30"} <= rows.keys()
    assert "shipped event encoder" in rows and assets.is_cached(shipped.cache_name())
    assert report(tmp_path / "p", **ONE_ENCODER).keys() == rows.keys()
    assert not (tmp_path / "p").exists()


def test_a_report_names_each_source_and_downloads_nothing(empty_hub, cache, tmp_path, monkeypatch):
    monkeypatch.setenv("https_proxy", empty_hub.url.replace("//", "//ann:secret@"))
    rows = report(tmp_path / "p")
    assert rows["parser en_core_web_sm"] == ("missing", f"from conda-forge, through {empty_hub.url}/conda-forge/")
    assert rows["Neo4j 5.26.30"] == ("missing", f"from Maven Central, through {empty_hub.url}")
    assert rows[f"encoder {hub.SMALL_ENCODER}"] == ("missing", f"from huggingface.co, through {empty_hub.url}")
    assert rows["shipped event encoder"][0] == "missing"
    assert rows["proxy"] == ("ok", f"{empty_hub.url} for https")
    assert empty_hub.requests == [] and not cache.exists()


def test_each_failed_download_has_its_cause(database, empty_hub, tmp_path):
    rows = report(tmp_path / "p", fetch=True, vectors=str(tmp_path / "gone.bin"), check={"scorer": False})
    assert "Could not download spacy-model-en_core_web_sm" in rows["parser en_core_web_sm"][1]
    assert "No such file" in rows[f"word vectors {tmp_path / 'gone.bin'}"][1]
    assert {state for item, (state, _) in rows.items() if item.startswith(("parser", "word", "encoder"))} == {"problem"}
    assert rows["database"] == ("ok", f"your own at {database.address.uri}, Neo4j 5.26.30; graphs: 0")
    assert "Java" not in rows


def test_the_command_fails_on_a_problem_and_still_reports_the_rest(cli, database, tmp_path, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    monkeypatch.setenv("SUBEVENT_DEVICE", "cpu")
    result = cli("doctor", "--format", "json", "--project", tmp_path / "p", status=1)
    rows = {row["item"]: row for row in json.loads(result.stdout)}
    assert "check NEO4J_USERNAME and NEO4J_PASSWORD" in rows["database"]["detail"]
    assert rows["device"]["state"] == "ok" and "problem with: database" in result.stderr
    assert "not-the-password" not in result.stdout


def test_a_build_first_fetches_the_shipped_models_vectors_whichever_the_project_uses(database, registry, tmp_path):
    with pytest.raises(AssetError, match="en_core_web_lg"):
        fetch_for_build(Workspace(tmp_path / "p", vectors="corpus", check={"scorer": False}))


def test_a_silent_hub_ends_the_download(empty_hub, monkeypatch):
    monkeypatch.setenv("SUBEVENT_DOWNLOAD_TIMEOUT", "0.4")
    earlier = set(threading.enumerate())
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(AssetError, match="nothing arrived"):
            hub.fetch_encoder(hub.SMALL_ENCODER)
        # The abandoned request would retry and log during later tests, so it gets a final answer.
        silent.settimeout(0.1)
        while any(each.name == "download" for each in set(threading.enumerate()) - earlier):
            with suppress(TimeoutError), silent.accept()[0] as connection:
                connection.recv(1 << 16)
                connection.sendall(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")


def test_an_encoders_failed_download_shows_no_password(monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("403 for https://me:secret@mirror.example/api")

    monkeypatch.setattr(hub, "_snapshot", refuse)
    with pytest.raises(AssetError, match=r"403 for https://mirror\.example/api"):
        hub.fetch_encoder(hub.SMALL_ENCODER)
