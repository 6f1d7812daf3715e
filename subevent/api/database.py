"""Starting, stopping and describing the project's database server."""

from typing import Any

from subevent.errors import DatabaseError
from subevent.kg import browser
from subevent.kg.connection import Address
from subevent.kg.server import USER, stop_all
from subevent.workspace import Workspace


def db_start(workspace: Workspace) -> dict[str, Any]:
    if workspace.exists:
        workspace.database.connect()
    else:
        with workspace.writing():
            workspace.database.connect()
    return db_status(workspace)


def db_stop(workspace: Workspace, everywhere: bool) -> list[str]:
    workspace.database.close()
    if everywhere:
        return stop_all()
    return [str(workspace.database.server.home)] if workspace.database.server.stop() else []


def db_browser(workspace: Workspace) -> dict[str, Any]:
    if address := Address.from_environment():
        raise DatabaseError(
            f"NEO4J_URI selects your own server at {address.shown}; open its Browser (usually on port 7474), and "
            f"drop {browser.STYLE} onto the page for the style."
        )
    workspace.require_project()
    browser.install()
    status = db_start(workspace)
    url = browser.sign_in_url(status["browser"], status["bolt"], USER)
    return {"url": url, "user": USER, "password_file": status["password_file"]}


def db_status(workspace: Workspace) -> dict[str, Any]:
    if address := Address.from_environment():
        state, bolt, browser, user, pid = "external", address.shown, None, address.user, None
    elif running := workspace.database.server.running():
        state, bolt, browser, user, pid = "running", running.bolt, running.browser, USER, running.pid
    else:
        state, bolt, browser, user, pid = "stopped", None, None, USER, None
    password_file = None if address else str(workspace.database.server.password_file)
    return {
        "state": state,
        "bolt": bolt,
        "browser": browser,
        "user": user,
        "password_file": password_file,
        "pid": pid,
    }
