"""Whose graph a namespace holds and which parts of it are whole, as its `(:Project)` node says."""

import re
import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import neo4j

from subevent.cypher import quoted, statement
from subevent.errors import DatabaseError, ProjectError, refuse_newer
from subevent.files import fingerprint
from subevent.kg.connection import Connection, Rows
from subevent.kg.namespace import without_text
from subevent.kg.schema import (
    ADDED_PROPERTIES,
    KEYS,
    LABELS,
    PUBLISH,
    RELATIONSHIPS,
    STAGE_OF,
    index_definitions,
    pattern,
)

FORMAT = 1

_WITHDRAWN = "withdrawn"
# An edge of any type, or a node of any label that is matched by itself.
_ANYTHING = re.compile(
    r"--|-\s*\[[^\]:]*\]\s*-|\bMATCH\s*\(\s*\w*\s*(?:\{[^}]*\}\s*)?\)(?!\s*<?-)", flags=re.IGNORECASE
)
_ANY_PROPERTY = re.compile(r"\b(?:keys|properties)\s*\(|\.\*", flags=re.IGNORECASE)


def marker(connection: Connection, project_id: str | None) -> dict[str, Any] | None:
    """Return the properties of the graph's `(:Project)` node, or None if there is no graph.

    The graph must be that of `project_id`. A reader that has no project passes None.
    """
    found = [row["project"] for row in connection.read(statement("project/read"))]
    if not found or [each.get("state") for each in found] == [_WITHDRAWN]:
        return None
    if len(found) > 1 or not found[0].get("managed") or project_id not in (None, found[0].get("id")):
        raise DatabaseError(f"{_place(connection)} holds another project; {_elsewhere(connection)}.")
    refuse_newer("The graph", found[0]["format"], FORMAT)
    return dict(found[0])


def graphs(connection: Connection) -> Rows:
    """Return a row for each graph in the database, whatever the connection's namespace."""
    found = []
    for row in connection.read(statement("project/marker_labels")):
        namespace = row["label"].partition("_")[2] or None
        described = connection.within(namespace).read(statement("project/describe"))
        found += [{"namespace": namespace} | each for each in described]
    return found


def require_published(connection: Connection, project_id: str | None) -> dict[str, Any]:
    """Refuse a graph whose events and edges are missing or partly written. Returns `marker`."""
    # A reader's plain `:Project` label may be in use by somebody else's data.
    is_there = project_id or connection.read(statement("project/read_own"))
    project = marker(connection, project_id) if is_there else None
    if project is None:
        if project_id is not None:
            raise ProjectError("This project has no graph yet; run `subevent build` first.")
        if others := ", ".join(repr(each["namespace"] or "") for each in graphs(connection)):
            outside = "" if connection.address.namespace else " outside a namespace"
            raise ProjectError(f"{_place(connection)} has no graph{outside}; pass --namespace with one of {others}.")
        raise ProjectError(f"{_place(connection)} has no graph; check NEO4J_DATABASE, or run `subevent build`.")
    _require_written(project, {PUBLISH})
    return project


def _require_written(project: dict[str, Any], stages: set[str]) -> None:
    """Refuse a graph if one of `stages` is writing to it. An unknown stage may be writing any part."""
    unaffected = set(STAGE_OF.values()) - stages
    if project["state"] != "complete":
        for stage in project.get("pending") or [PUBLISH]:
            if stage not in unaffected:
                raise ProjectError(
                    f"The graph is incomplete: the {stage} stage is writing to it or was interrupted; wait, or run "
                    "`subevent build` in its project."
                )


def stages_read(cypher: str) -> set[str]:
    """Return the stages that write what a statement may read."""
    code = without_text(cypher)
    if _ANYTHING.search(code):
        return set(STAGE_OF.values())
    words = {*re.findall(r"[A-Za-z_]\w*", code), *re.findall(r"(?<=_)[a-z]+", code)}  # an index names its property
    if _ANY_PROPERTY.search(code):
        words.update(ADDED_PROPERTIES)
    return {PUBLISH, *(STAGE_OF[word] for word in words & STAGE_OF.keys())}


class WholeGraph(Connection):
    """A reader's connection.

    A read fails, rather than mix two results, if a part of the graph that the reader uses is being written, or has been
    since the connection was opened.
    """

    def __init__(self, connection: Connection, project_id: str | None) -> None:
        self.address, self.driver = connection.address, connection.driver
        self._unchecked, self._project_id = connection, project_id
        self.project = require_published(connection, project_id)
        """The `marker` as it was when the connection was opened."""
        self._stages_read = {PUBLISH}

    @property
    def version(self) -> str | None:
        """A token that changes whenever a stage writes."""
        return self.project.get("version")

    def prepared(self, statement: str) -> str:
        self.require_written(stages_read(statement))
        return super().prepared(statement)

    def require_written(self, stages: set[str]) -> None:
        """Refuse to go on if one of these stages is writing, and have later reads fail if one of them writes."""
        _require_written(self.project, stages)
        self._stages_read |= stages

    @contextmanager
    def session(self, **options: Any) -> Iterator[neo4j.Session]:
        try:
            with super().session(**options) as session:
                yield session
        except neo4j.exceptions.Neo4jError:
            self._require_unchanged()
            raise
        if options.get("default_access_mode") != neo4j.WRITE_ACCESS:
            self._require_unchanged()

    def _require_unchanged(self) -> None:
        now = marker(self._unchecked, self._project_id) or {}
        if now.get("version") == self.version:
            return
        versions = (name for name in now if name.startswith("version_") and now[name] != self.project.get(name))
        written = {name.removeprefix("version_") for name in versions} or {PUBLISH}
        if written - (set(STAGE_OF.values()) - self._stages_read):
            raise ProjectError("The result would be incomplete: a stage wrote to the graph meanwhile; try again.")


def intact_stamp(connection: Connection, project_id: str, stage: str) -> str | None:
    """Return the fingerprint of what a stage last wrote to this graph in full.

    It is None if part of that may be gone: events were published since, or somebody deleted something.
    """
    project = marker(connection, project_id) or {}
    if stage not in project.get("intact", []):
        return None
    unchanged = all(project.get(f"size_{name}", count) == count for name, count in sizes(connection).items())
    return project.get(f"stage_{stage}") if unchanged else None


def sizes(connection: Connection) -> dict[str, int]:
    """Return the number of nodes or edges under each of our labels and types. Neo4j keeps these counted."""
    return _counted(connection, [*LABELS, *RELATIONSHIPS])


def size(connection: Connection, name: str) -> int:
    """Return one of `sizes`. While a graph is first written, Neo4j would plan the query for all anew at each step."""
    return _counted(connection, [name])[name]


def _counted(connection: Connection, names: list[str]) -> dict[str, int]:
    counts = (f"COUNT {{ {pattern(name)} }} AS {quoted(name)}" for name in names)
    return connection.read(f"RETURN {', '.join(counts)}")[0]


def folder_marks(manifest: Path) -> list[str]:
    """Return two marks that tell a project folder from a copy of it. A move within a disk keeps both.

    Either is enough to know the folder by, since some file systems renumber inodes, and `chmod` changes a file's ctime.
    """
    return [fingerprint("inode", manifest.parent.stat().st_ino), fingerprint("ctime", manifest.stat().st_ctime_ns)]


def is_from_copy(project: dict[str, Any], marks: Collection[str]) -> bool:
    """Return whether a `marker` names another folder than the one with these marks. Some graphs name none."""
    return set(marks).isdisjoint(project.get("folder") or marks)


def require_writable(connection: Connection, project_id: str, marks: Collection[str]) -> dict[str, Any] | None:
    """Refuse the graph of another project or copy, and somebody else's nodes under our labels. Returns `marker`."""
    project = marker(connection, project_id)
    if project and is_from_copy(project, marks):
        raise DatabaseError(
            f"{_place(connection)} holds a graph that another copy of this project folder wrote; give this copy a "
            "graph of its own with --namespace NAME, or run `subevent db take-over` to let it overwrite that one."
        )
    claimed = bool(project or connection.read(statement("project/read")))
    for row in connection.read(statement("project/foreign_labels", labels="|".join(KEYS)), claimed=claimed):
        raise DatabaseError(
            f"{_place(connection)} has :{':'.join(row['labels'])} nodes that this project did not write; "
            f"relabel them, or {_elsewhere(connection)}."
        )
    return project


def take_over(connection: Connection, project_id: str, marks: Collection[str]) -> None:
    """Make the folder that has these marks the one copy of the project that may write its graph."""
    if (project := marker(connection, project_id)) and project.get("folder") != list(marks):
        connection.write(statement("project/stamp"), stamps={"folder": list(marks)})


@contextmanager
def stage_writes(
    connection: Connection, project_id: str, stage: str, written: str, marks: Collection[str]
) -> Iterator[None]:
    """Mark a stage's part of the graph incomplete from its first write to its last. `written` is its fingerprint."""
    project, definitions = require_writable(connection, project_id, marks), index_definitions()
    if project is None or project["state"] != "complete" or project.get("indexes") != fingerprint(definitions):
        connection.write(statement("project/claim"), id=project_id, format=FORMAT)
        marker(connection, project_id)  # another project may have claimed it at the same moment
        for definition in definitions:
            connection.write(definition)
    begin_stage(connection, stage, {"indexes": fingerprint(definitions), "folder": list(marks)})
    yield
    connection.write(statement("project/end_stage"), stage=stage, stamps={f"stage_{stage}": written})


def begin_stage(connection: Connection, stage: str, stamps: dict[str, Any]) -> None:
    """Tell readers that a stage is writing, and set some other properties of the `(:Project)` node."""
    version = secrets.token_hex(8)
    stamps = stamps | {f"stage_{stage}": None, "version": version, f"version_{stage}": version}
    if stage == PUBLISH:
        stamps["intact"] = []
    connection.write(statement("project/begin_stage"), stage=stage, stamps=stamps)


def _place(connection: Connection) -> str:
    address = connection.address
    return f"The {f'namespace {address.namespace!r} of the ' if address.namespace else ''}database at {address.shown}"


def _elsewhere(connection: Connection) -> str:
    if connection.address.namespace:
        return "choose another --namespace"
    return "pass --namespace NAME to keep this project's graph beside that data"
