"""A project's own Neo4j Community server, run from its Maven artifacts as a separate process."""

import os
import secrets
import shutil
import socket
import subprocess
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from loky import cpu_count

from subevent import assets, progress
from subevent.errors import DatabaseError
from subevent.files import discard, disk_is_full, read_json, replacing, write_json
from subevent.kg import browser

VERSION = "5.26.30"
CACHE_NAME = f"neo4j-{VERSION}"
USER = "neo4j"
HOST = "127.0.0.1"

_ENTRY_POINT = "org.neo4j.server.CommunityEntryPoint"
_ADMIN_TOOL = "org.neo4j.cli.AdminTool"
_OPENED_PACKAGES = ("java.nio", "java.io", "sun.nio.ch")
_QUICK_COMPILER = ["-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=240m"]
"""On a few cores, Java's optimising compiler takes more time from a build than its faster code gives back."""
_FEW_CORES = 4
_START_SECONDS = 300
_STOP_SECONDS = 90
_LEAST_FREE_BYTES = 32 << 20
_PORTS = range(20_000, 32_000, 2)
"""The ports to try, which are below those that systems give to outgoing connections."""


@dataclass(frozen=True)
class Running:
    """A local server that is up."""

    pid: int
    bolt_port: int
    http_port: int

    @property
    def bolt(self) -> str:
        return f"bolt://{HOST}:{self.bolt_port}"

    @property
    def browser(self) -> str:
        return f"http://{HOST}:{self.http_port}/browser/"


class LocalServer:
    """The server whose configuration, data and logs are in `home`."""

    def __init__(self, home: Path) -> None:
        self.home = home.resolve()
        self.password_file = self.home / "password"
        self.site = browser.Site(self.home)
        self._record = self.home / "server.json"
        self._transaction_logs = self.home / "data" / "transactions" / "neo4j"

    @property
    def password(self) -> str:
        return self.password_file.read_text(encoding="utf-8").strip()

    @property
    def has_data(self) -> bool:
        return (self.home / "data" / "databases").exists()

    def running(self) -> Running | None:
        """Return the server, if it is up and was started for the folder where it is now."""
        process = self._process()
        if process is None or f"--home-dir={self.home}" not in process.cmdline():
            return None
        record = read_json(self._record)
        return Running(process.pid, record["bolt_port"], record["http_port"]) if record["ready"] else None

    def start(self, heap: str, page_cache: str) -> Running:
        """Start the server unless it is running. It stays up after this process ends."""
        if running := self.running():
            return running
        from filelock import FileLock

        java = java_command(Path(self.site.folder.name))  # relative, since the path may have a colon
        self.home.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(self.home).free < _LEAST_FREE_BYTES:  # it would hang, unable to say why
            raise DatabaseError(f"There is no room for Neo4j in {self.home}; free some disk space and try again.")
        self.home.chmod(0o700)
        with progress.task("Starting Neo4j"), FileLock(self.home / "start.lock"):
            if running := self.running():
                return running
            self.stop(at_once=True)  # one whose start was interrupted, or whose folder was moved or deleted
            progress.log.info("Starting this project's Neo4j; it runs until `subevent db stop`.")
            return self._launch(java, heap, page_cache)

    def stop(self, at_once: bool = False) -> bool:
        """Stop the server; False if it was not running. `at_once` leaves it to recover at its next start."""
        processes = {*filter(None, [self._process()]), *_servers(f"--home-dir={self.home}")}
        for process in processes:
            _end(process, at_once or not self.running() or disk_is_full(self.home))
        self._record.unlink(missing_ok=True)
        return bool(processes)

    def erase_transaction_logs(self) -> None:
        """Stop the running server and delete its logs of past writes, which hold text that has since been deleted."""
        self.stop()
        if b" Stopped." not in (self.home / "console.log").read_bytes():  # it still needs them, to recover
            raise DatabaseError("The local Neo4j did not stop cleanly, so its logs stay; run the command again.")
        discard(self._transaction_logs)

    def _process(self) -> psutil.Process | None:
        """Return the recorded process if its command and folder match, as ids are reused and folders copied."""
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            process = psutil.Process(read_json(self._record)["pid"])
            if _ENTRY_POINT in process.cmdline() and self.home.samefile(process.cwd()):
                return process
        return None

    def _launch(self, java: list[str], heap: str, page_cache: str) -> Running:
        bolt_port, http_port = _free_ports(self.home)
        password = self.password if self.password_file.exists() else secrets.token_hex(16)
        self._configure(bolt_port, http_port, page_cache, password)
        if not self.password_file.exists():
            self._set_first_password(java, password)
        self.site.prepare()
        options = [f"-Xmx{heap}", "-XX:MaxDirectMemorySize=512m", "-XX:+UseParallelGC", _owner_mark()]
        options += _QUICK_COMPILER if cpu_count() <= _FEW_CORES else []
        arguments = [f"--home-dir={self.home}", f"--config-dir={self.home / 'conf'}", "--console-mode"]
        log = self.home / "console.log"
        with log.open("wb") as output:
            process = psutil.Popen(
                [*java, *options, _ENTRY_POINT, *arguments],
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        record = {"pid": process.pid, "bolt_port": bolt_port, "http_port": http_port}
        try:
            write_json(self._record, record | {"ready": False})
            deadline = time.monotonic() + _START_SECONDS
            while b" Started." not in log.read_bytes():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise DatabaseError(f"The local Neo4j did not start; the reason is in {log}.")
                time.sleep(0.1)
            write_json(self._record, record | {"ready": True})
        except BaseException:
            _end(process, at_once=True)
            raise
        return Running(**record)

    def _configure(self, bolt_port: int, http_port: int, page_cache: str, password: str) -> None:
        settings = {
            "server.default_listen_address": HOST,
            "server.default_advertised_address": HOST,
            "server.bolt.enabled": "true",
            "server.bolt.listen_address": f":{bolt_port}",
            "server.bolt.advertised_address": f":{bolt_port}",
            "server.http.enabled": "true",
            "server.http.listen_address": f":{http_port}",
            "server.http.advertised_address": f":{http_port}",
            "server.memory.pagecache.size": page_cache,
            "server.directories.import": "import",
            "dbms.security.auth_enabled": "true",
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
            "server.bolt.telemetry.enabled": "false",
            "db.tx_log.preallocate": "false",
            # A full disk leaves half a transaction at the end of the log, which must not keep the database down.
            "internal.dbms.tx_log.fail_on_corrupted_log_files": "false",
            "db.recovery.fail_on_missing_files": "false",  # see `erase_transaction_logs`
            "db.tx_log.rotation.size": "32m",
            "db.tx_log.rotation.retention_policy": "2 files",
            "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
            **browser.settings(HOST, http_port, password),
        }
        with replacing(self.home / "conf" / "neo4j.conf") as scratch:
            scratch.write_text("".join(f"{key}={value}\n" for key, value in settings.items()), encoding="utf-8")

    def _set_first_password(self, java: list[str], password: str) -> None:
        if self.has_data:
            raise DatabaseError(
                f"{self.password_file} is missing; restore it, or delete {self.home} and run `subevent build`."
            )
        # An argument file, since every user of the machine can read a command line.
        arguments = self.home / "first-password.args"
        arguments.write_text(f"{_ADMIN_TOOL} dbms set-initial-password {password}", encoding="utf-8")
        try:
            result = subprocess.run(
                [*java, *_QUICK_COMPILER, f"@{arguments}"],
                cwd=self.home,
                env=os.environ | {"NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")},
                capture_output=True,
                text=True,
                check=False,
            )
        finally:
            arguments.unlink()
        if result.returncode:
            raise DatabaseError(f"Neo4j could not set its first password: {result.stderr.strip()[:300]}")
        with replacing(self.password_file) as scratch:
            scratch.touch(mode=0o600)
            scratch.write_text(password + "\n", encoding="utf-8")


def java_command(*folders: Path) -> list[str]:
    """Return `java` with Neo4j and some folders on its class path."""
    jars = assets.cached(CACHE_NAME, lambda to: assets.download_jars([f"org.neo4j:neo4j:{VERSION}"], to))
    opens = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED_PACKAGES]
    class_path = os.pathsep.join(map(str, [jars / "*", *folders]))
    return [str(assets.java()), "-cp", class_path, "-Dfile.encoding=UTF-8", *opens]


def stop_all() -> list[str]:
    """Stop every local server that was started from this user's cache, and return their folders."""
    stopped = []
    for process in _servers(_owner_mark()):
        with suppress(psutil.Error):
            stopped.append(process.cwd())
            _end(process)
    return stopped


def _servers(argument: str) -> list[psutil.Process]:
    """Return the Neo4j processes that were started with an argument."""
    wanted = {_ENTRY_POINT, argument}
    return [process for process in psutil.process_iter(["cmdline"]) if wanted <= set(process.info["cmdline"] or ())]


def _owner_mark() -> str:
    return f"-Dsubevent.cache={assets.cache_folder()}"


def _end(process: psutil.Process, at_once: bool = False) -> None:
    with suppress(psutil.NoSuchProcess):
        for signal in [process.kill] if at_once else [process.terminate, process.kill]:
            signal()
            deadline = time.monotonic() + _STOP_SECONDS
            while time.monotonic() < deadline:
                if not process.is_running() or (process.status() == psutil.STATUS_ZOMBIE and process.num_threads() < 2):
                    return
                time.sleep(0.05)


def _free_ports(home: Path) -> tuple[int, int]:
    """Return the two ports that a folder's path picks, or if those are taken the next free ones.

    Browser keeps saved queries by address, so a server has to come back at the same one.
    """
    first = zlib.crc32(os.fsencode(home)) % len(_PORTS)
    for port in (*_PORTS[first:], *_PORTS[:first]):
        with suppress(OSError), socket.create_server((HOST, port)), socket.create_server((HOST, port + 1)):
            return port, port + 1
    raise DatabaseError(f"Neo4j cannot listen on any port of {HOST}; allow that, or use a server with NEO4J_URI.")
