"""Finding a Java that Neo4j supports."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from subevent.assets import conda
from subevent.assets.cache import cache_folder
from subevent.errors import AssetError

VERSIONS = (17, 21)
CACHE_NAME = "openjdk-21"

_ANSWER_SECONDS = 60


@dataclass(frozen=True)
class Java:
    home: Path
    version: int

    @property
    def program(self) -> Path:
        return self.home / "bin" / ("java.exe" if os.name == "nt" else "java")

    @property
    def is_downloaded(self) -> bool:
        return self.home.is_relative_to((cache_folder() / CACHE_NAME).resolve())


def java() -> Path:
    """Return a `java` command that Neo4j supports."""
    return find_java().program


def find_java() -> Java:
    """Return the machine's Java if Neo4j supports it, else a downloaded one."""
    if found := installed_java():
        return found
    program = conda.program("java", CACHE_NAME, "openjdk 21.*")
    if found := _ask(program):
        return found
    raise AssetError(f"The downloaded {program} does not run here; install Java 17 or 21, and set JAVA_HOME to it.")


def installed_java() -> Java | None:
    """Return the Java of `JAVA_HOME`, or else of `PATH`, if Neo4j supports its version."""
    home = os.environ.get("JAVA_HOME")
    for program in filter(None, (home and shutil.which("java", path=Path(home) / "bin"), shutil.which("java"))):
        if (found := _ask(Path(program))) and found.version in VERSIONS:
            return found
    return None


def _ask(program: Path) -> Java | None:
    """Ask a `java` for its home, which its path does not tell: on macOS and under jenv or asdf it is a launcher."""
    command = [str(program), "-XshowSettings:properties", "-version"]
    try:
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_ANSWER_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    properties = result.stderr.decode("mbcs") if os.name == "nt" else os.fsdecode(result.stderr)
    home = re.search(r"^ +java\.home = ([^\r\n]+)", properties, re.MULTILINE)
    version = re.search(r"^ +java\.specification\.version = (\d+)", properties, re.MULTILINE)
    return Java(Path(home[1]), int(version[1])) if home and version else None
