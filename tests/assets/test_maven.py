"""The real Maven against a mirror on loopback. The first thing that it asks for is its plugin's POM."""

import base64
import os
import subprocess

import certifi
import psutil
import pytest

from subevent import Project, assets
from subevent.assets import jvm, maven, maven_network
from subevent.errors import AssetError


@pytest.fixture(autouse=True, scope="module")
def programs():
    """Put Java and Maven on `PATH`, so that a machine without them takes them from the real cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{jvm.find_java().program.parent}{os.pathsep}{maven.maven().parent}", prepend=os.pathsep)
        yield


def fetch():
    assets.cached("words", lambda to: assets.download_jars(["example:words:1"], to))


def test_a_failed_server_download_leaves_no_project(registry, cache_entries, tmp_path):
    with pytest.raises(AssetError, match=r"^Could not download org.neo4j:neo4j.*Could not find artifact.*again\.$"):
        Project(tmp_path / "p").db_start()
    assert not (tmp_path / "p").exists()
    assert cache_entries() == []


def test_a_file_with_a_wrong_checksum_is_refused(registry, cache_entries):
    registry.files = lambda path: b"0" * 40 if path.endswith(".sha1") else b"<html>blocked</html>"
    with pytest.raises(AssetError, match="Checksum validation failed"):
        fetch()
    assert cache_entries() == []


def test_a_stalled_download_ends_maven(registry, cache_entries, monkeypatch):
    registry.files, registry.stalls = lambda path: b"<project/>", ".pom"
    monkeypatch.setenv("SUBEVENT_DOWNLOAD_TIMEOUT", "2")
    earlier = set(psutil.Process().children(recursive=True))
    with pytest.raises(AssetError, match="nothing arrived for 2 seconds"):
        fetch()
    assert not psutil.wait_procs(set(psutil.Process().children(recursive=True)) - earlier, timeout=30)[1]
    assert cache_entries() == []


def test_the_proxy_variables_apply(proxy):
    with pytest.raises(AssetError, match="403") as error:
        fetch()
    assert proxy.requests[-1][1] == f"Basic {base64.b64encode(b'ann:p@ss&word').decode()}"
    assert "p@ss" not in str(error.value)


def test_no_proxy_exempts_a_host(registry, monkeypatch):
    monkeypatch.setenv("http_proxy", registry.url)
    monkeypatch.setenv("no_proxy", ".example.org, 127.0.0.1")
    with pytest.raises(AssetError):
        fetch()
    assert {path[:5] for path in registry.requests} == {"/org/"}  # a proxy is sent whole URLs


def test_java_reads_the_certificates_that_it_is_given(tmp_path):
    (tmp_path / "trusted.jks").write_bytes(maven_network.trust_store(certifi.where()))
    keytool = [jvm.find_java().home / "bin" / "keytool", "-list", "-keystore", tmp_path / "trusted.jks"]
    listed = subprocess.run(keytool, input="\n", capture_output=True, text=True, check=True).stdout
    assert listed.count("trustedCertEntry") == certifi.contents().count("BEGIN CERTIFICATE")


def launcher(folder, script):
    (folder / "shims").mkdir()
    (folder / "shims" / "java").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "shims" / "java").chmod(0o755)
    return str(folder / "shims")


def test_javas_home_is_found_behind_a_launcher(tmp_path, monkeypatch):
    real = jvm.find_java()
    monkeypatch.setenv("PATH", launcher(tmp_path, f'exec "{real.program}" "$@"'))
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "gone"))
    assert jvm.installed_java() == real
    assert (real.home / "release").exists()


@pytest.mark.parametrize(
    "script",
    [
        "echo 'Unable to locate a Java Runtime.' >&2; exit 1",
        "printf '    java.home = /old\\n    java.specification.version = 1.8\\n' >&2",
    ],
)
def test_a_launcher_with_no_suitable_java_is_passed_over(tmp_path, monkeypatch, script):
    monkeypatch.setenv("PATH", launcher(tmp_path, script))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    assert jvm.installed_java() is None
