"""Starting, stopping and describing the project's database server, and sharing a database."""

from contextlib import nullcontext
from typing import Any

from subevent import progress
from subevent.errors import DatabaseError, ProjectError
from subevent.kg import browser, ownership
from subevent.kg.connection import Address
from subevent.kg.server import USER, stop_all
from subevent.workspace import Rows, Workspace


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
            "drop the file from `subevent db style > subevent.grass` onto the page."
        )
    workspace.require_project()
    server = workspace.database.server
    server.site.install(workspace.database.namespace)
    status = db_start(workspace)
    try:
        server.site.write_guide(workspace.database.graph(), status["browser"], server.password)
    except ProjectError as error:
        progress.log.warning("Browser's guide is left as it was. %s", error)
    url = browser.sign_in_url(status["browser"], status["bolt"], USER)
    return {"url": url, "user": USER, "password_file": status["password_file"]}


def db_style(workspace: Workspace) -> str:
    return browser.style(workspace.database.namespace_to_read())


def db_graphs(workspace: Workspace) -> Rows:
    if not (rows := workspace.database.graphs()):
        progress.log.info("No project has written a graph to this database.")
    return rows


def db_take_over(workspace: Workspace) -> None:
    workspace.require_project()
    with workspace.writing():
        if not workspace.database.holds_graph():
            raise ProjectError("The database has no graph of this project to take over; run `subevent build`.")
        workspace.database.take_over()


def db_withdraw(workspace: Workspace, force: bool) -> dict[str, int]:
    from subevent.kg.withdrawal import withdraw  # it loads Polars, which the other `db` commands do without

    database = workspace.database
    with workspace.writing() if workspace.exists else nullcontext():
        project = ownership.marker(database.connect(), None)
        if project is None:
            raise DatabaseError("There is no such graph to withdraw; `subevent db graphs` lists those that there are.")
        if not (force or database.wrote(project)):
            raise DatabaseError(
                "That graph is from another project, or another copy of this folder; pass --force if you mean to "
                "withdraw it."
            )
        counts = withdraw(database.connect(), project)
        database.server.site.forget_examples()
        return counts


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
        "namespace": workspace.database.namespace,
    }
