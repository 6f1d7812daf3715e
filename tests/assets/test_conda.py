import base64
import hashlib
import io
import json
import tarfile

import pytest
import rattler

from subevent import Project, assets
from subevent.assets import conda
from subevent.errors import AssetError
from tests.newsroom import story_files

RECORD = {"name": "spacy-model-tiny", "version": "3.8.0", "build": "0", "build_number": 0, "subdir": "noarch"}
FILE = "spacy-model-tiny-3.8.0-0.tar.bz2"


def package(text, program):
    files = {"site-packages/tiny/tiny-3.8.0/meta.json": text, program: "#!/bin/sh\n"}
    paths = [{"_path": name, "path_type": "hardlink"} for name in files]
    files["info/index.json"] = json.dumps(RECORD)
    files["info/paths.json"] = json.dumps({"paths_version": 1, "paths": paths})
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:bz2") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(content), 0o755
            archive.addfile(entry, io.BytesIO(content.encode()))
    return packed.getvalue()


def publish(registry, served="published", program="bin/tiny"):
    """Put one package in the channel. It holds a pipeline and a program, and the index describes it as published."""
    record = RECORD | {"depends": [], "sha256": hashlib.sha256(package("published", program)).hexdigest()}
    registry.files = {
        "/conda-forge/noarch/repodata.json": json.dumps({"packages": {FILE: record}}).encode(),
        f"/conda-forge/{rattler.Subdir.current()}/repodata.json": b'{"packages": {}}',
        f"/conda-forge/noarch/{FILE}": package(served, program),
    }.get


@pytest.fixture(params=["pipeline", "program"])
def fetch(request):
    if request.param == "pipeline":
        return lambda: assets.spacy_model("tiny")
    return lambda: conda.program("tiny", "tiny", "spacy-model-tiny")


def test_a_pipeline_comes_from_the_users_mirror_once(registry, cache_entries):
    publish(registry)
    assert conda.mirrors() == [f"{registry.url}/conda-forge/"]
    folder = assets.spacy_model("tiny")
    registry.files = {}.get
    assert assets.spacy_model("tiny") == folder
    assert {file.name: file.read_text() for file in folder.iterdir()} == {"meta.json": "published"}
    assert cache_entries() == ["tiny-3.8.0"]


@pytest.mark.parametrize("place", ["bin/tiny", "lib/jvm/bin/tiny", "Library/bin/tiny", "Library/lib/jvm/bin/tiny"])
def test_a_program_is_found_where_each_system_keeps_it(registry, cache, place):
    publish(registry, program=place)
    assert conda.program("tiny", "tiny", "spacy-model-tiny") == cache / "tiny" / place


def test_a_package_other_than_the_published_one_is_refused(registry, cache_entries, fetch):
    publish(registry, served="altered")
    with pytest.raises(AssetError, match=r"checksum|hash mismatch"):
        fetch()
    assert cache_entries() == []


def test_a_stalled_download_ends_with_its_cause_and_can_be_tried_again(registry, cache_entries, monkeypatch, fetch):
    publish(registry)
    registry.stalls = FILE
    with monkeypatch.context() as patch, pytest.raises(AssetError, match=r"nothing arrived for 0\.4 seconds"):
        patch.setenv("SUBEVENT_DOWNLOAD_TIMEOUT", "0.4")
        fetch()
    assert all(name.startswith(".") for name in cache_entries())  # the abandoned transfer may still leave scratch
    registry.stalls = None
    assert fetch().exists()


def test_the_proxy_variables_apply(proxy):
    with pytest.raises(AssetError, match="Could not download spacy-model-tiny") as error:
        assets.spacy_model("tiny")
    assert proxy.requests[0][1] == f"Basic {base64.b64encode(b'ann:p@ss&word').decode()}"
    assert "word" not in str(error.value)


def test_a_failed_model_download_leaves_no_project(tmp_path, request):
    files = story_files(tmp_path, "riot")
    Project(tmp_path / "warm").ingest(files)
    request.getfixturevalue("registry")
    with pytest.raises(AssetError, match=r"^Could not download spacy-model-en_core_web_sm[^\n]*try again\.$"):
        Project(tmp_path / "p").ingest(files)
    assert not (tmp_path / "p").exists()
    assert request.getfixturevalue("cache_entries")() == []
