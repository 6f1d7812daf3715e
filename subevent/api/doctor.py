"""What this machine has for a project, what is still to be downloaded, and what stands in the way."""

import os
import platform
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from importlib import metadata

from subevent import assets
from subevent.api import downloads
from subevent.api.database import db_status
from subevent.assets import conda, jvm, maven, maven_network, transfer
from subevent.device import try_device
from subevent.errors import SubeventError
from subevent.kg.connection import Address
from subevent.workspace import Rows, Workspace

OK, MISSING, PROBLEM = "ok", "missing", "problem"

Finding = tuple[str, str]
"""A row's state and detail."""


def doctor(workspace: Workspace, fetch: bool) -> Rows:
    needed = [_row(each.name, partial(_download, each, fetch)) for each in downloads.all_downloads(workspace)]
    return [
        _row("Python", _python),
        _row("system", partial(_system, workspace)),
        _row("device", partial(_device, workspace)),
        _row("cache", _cache),
        _row("proxy", _proxy),
        *needed,
        _row("database", partial(_database, workspace)),
    ]


def _row(item: str, examine: Callable[[], Finding]) -> dict[str, str]:
    try:
        state, detail = examine()
    except (SubeventError, OSError) as error:
        state, detail = PROBLEM, str(error)
    return {"item": item, "state": state, "detail": transfer.without_credentials(detail)}


def _python() -> Finding:
    return OK, f"{platform.python_version()}, with subevent {metadata.version('subevent')}"


def _system(workspace: Workspace) -> Finding:
    return OK, f"{platform.system()} on {platform.machine()}; workers = {workspace.settings.workers}"


def _device(workspace: Workspace) -> Finding:
    """A GPU that cannot run is a problem only if the settings ask for it."""
    device, reason = try_device(workspace.settings.device)
    if reason is None:
        return OK, f"{device}, with torch {metadata.version('torch')}"
    return OK if workspace.settings.device == "auto" else PROBLEM, f"{device}, as the GPU cannot run ({reason})"


def _cache() -> Finding:
    folder = assets.cache_folder()
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        return PROBLEM, f"Cannot write to {folder} ({error.strerror}); set SUBEVENT_CACHE to a folder of yours."
    used, free = transfer.folder_size(folder), shutil.disk_usage(nearest).free
    return OK, f"{folder}; {used / 1e9:.1f} GB used, {free / 1e9:.1f} GB free"


def _proxy() -> Finding:
    proxies = maven_network.proxy_variables()
    return OK, "; ".join(f"{url} for {scheme}" for scheme, url in proxies.items()) or "none"


def _download(download: downloads.Download, fetch: bool) -> Finding:
    if fetch or not (download.source or download.is_present()):
        download.fetch()
    if download.name == downloads.JAVA and download.is_present():
        java = jvm.find_java()
        return OK, f"version {java.version} in {java.home}"
    if download.source is None:
        return OK, "your own"
    mirrors = _mirrors(download.source)
    detail = f"from {download.source}" + (f", through {', '.join(mirrors)}" if mirrors else "")
    return OK if download.is_present() else MISSING, detail


def _mirrors(source: str) -> list[str]:
    if source == conda.SOURCE:
        return conda.mirrors()
    if source == maven.SOURCE:
        return maven.mirrors()
    variables = ["HF_ENDPOINT"] if source == downloads.HUB else ["STANZA_MODEL_URL", "STANZA_RESOURCES_URL"]
    return [os.environ[name] for name in variables if os.environ.get(name)]


def _database(workspace: Workspace) -> Finding:
    """The local server is not started, and the user's own is only read."""
    address = Address.from_environment()
    if address is None:
        status = db_status(workspace)
        return OK, f"local, running at {status['bolt']}" if status["bolt"] else "local, started when a command needs it"
    server = workspace.database.connect().driver.get_server_info().agent.replace("/", " ")
    graphs = workspace.database.graphs()
    if workspace.exists:
        workspace.database.require_usable()
    return OK, f"your own at {address.shown}, {server}; graphs: {len(graphs)}"
