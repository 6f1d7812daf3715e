"""Jars from Maven Central, through Maven."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from subevent.assets import conda, jvm, maven_network, transfer

SOURCE = "Maven Central"
CACHE_NAME = "maven-3.9"

_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1"


def maven() -> Path:
    """Return the `mvn` of `PATH`, else a downloaded one, which is given our Java and so needs none of its own."""
    return Path(shutil.which("mvn") or conda.program("mvn", CACHE_NAME, "maven 3.9.*", with_dependencies=False))


def mirrors() -> list[str]:
    """Return the mirrors of Maven Central that the user's settings name."""
    try:
        found = ElementTree.parse(Path.home() / ".m2" / "settings.xml").iterfind("{*}mirrors/{*}mirror")
    except (OSError, ElementTree.ParseError):
        return []
    repositories = {each.findtext("{*}url", ""): each.findtext("{*}mirrorOf", "").split(",") for each in found}
    return [
        url for url, of in repositories.items() if {"*", "external:*", "central"} & set(of) and "!central" not in of
    ]


def download_jars(coordinates: Sequence[str], folder: Path) -> None:
    """Copy Maven artifacts (`group:artifact:version`) and their runtime dependencies into `folder`."""
    dependency = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
    dependencies = "".join(dependency.format(*each.split(":")) for each in coordinates)
    java = jvm.find_java()
    environment = os.environ | {"JAVA_HOME": str(java.home)}
    program = str(maven())
    with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        (scratch / "pom.xml").write_text(
            "<project><modelVersion>4.0.0</modelVersion><groupId>subevent</groupId><artifactId>assets</artifactId>"
            f"<version>1</version><dependencies>{dependencies}</dependencies></project>"
        )
        # The repository is a new one, because Maven never checks again what is in the user's own.
        options = ["--batch-mode", "--quiet", "--strict-checksums", f"-Dmaven.repo.local={scratch / 'repository'}"]
        goal = [f"{_PLUGIN}:copy-dependencies", "-DincludeScope=runtime", f"-DoutputDirectory={folder}"]
        try:
            if proxies := maven_network.proxy_variables():
                settings = _installed_settings(program, environment, scratch)
                environment |= maven_network.add_proxies(settings, proxies)
                (scratch / "settings.xml").write_bytes(ElementTree.tostring(settings))
                options += ["--global-settings", "settings.xml"]
            # The machine's own Java trusts what its administrator chose; a downloaded one knows no company's authority.
            if (certificates := os.environ.get("SSL_CERT_FILE")) and java.is_downloaded:
                (scratch / "trusted.jks").write_bytes(maven_network.trust_store(certificates))
                environment["MAVEN_OPTS"] = f"-Djavax.net.ssl.trustStore=trusted.jks {os.environ.get('MAVEN_OPTS', '')}"
            _run([program, *options, *goal], environment, scratch)
        except (OSError, ValueError, ElementTree.ParseError) as error:
            raise transfer.failure(", ".join(coordinates), SOURCE, error) from error


def _installed_settings(program: str, environment: dict[str, str], scratch: Path) -> ElementTree.Element:
    """Return the settings of the Maven installation, which may name a mirror, with no XML namespace."""
    home = re.search(r"^Maven home: (.+)", _run([program, "--batch-mode", "--version"], environment, scratch), re.M)
    if not (home and (path := Path(home[1].strip(), "conf", "settings.xml")).exists()):
        return ElementTree.Element("settings")
    settings = ElementTree.parse(path).getroot()
    settings.attrib.clear()
    for element in settings.iter():
        element.tag = element.tag.rpartition("}")[2]
    return settings


def _run(command: list[str], environment: dict[str, str], scratch: Path) -> str:
    """Run Maven in `scratch` and return its output. Raises `OSError` with the cause if it fails or stalls."""
    import psutil  # needed only on first use

    log = scratch / "maven.log"
    with log.open("wb") as output:
        process = psutil.Popen(
            command, cwd=scratch, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        transfer.run_watched(process.wait, scratch)
    except BaseException:
        with suppress(psutil.NoSuchProcess):
            for each in (*process.children(recursive=True), process):  # `mvn` is a script
                each.kill()
        raise
    text = log.read_text(errors="replace")
    if process.returncode:
        # Maven names everything that needed an artifact before it says what went wrong.
        cause = re.search(r"Could not (?:transfer|find) artifact .+", text) or re.search(r"(?<=\[ERROR\] ).+", text)
        raise OSError(re.split(r" -> \[Help| @ |: Could not transfer", cause[0])[0] if cause else text)
    return text
