"""Reading the graph: an event's relatives, the reasons for an edge, and queries."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from subevent import progress
from subevent.cypher import library
from subevent.errors import InputError
from subevent.kg import lookup
from subevent.kg.connection import Address
from subevent.kg.hierarchy import Support, walk
from subevent.kg.lookup import Relatives, find_events, require_events, why_no_relatives
from subevent.kg.namespace import in_namespace
from subevent.kg.ownership import WholeGraph
from subevent.kg.queries import library_query, run_library_query, run_query
from subevent.selection import Selection
from subevent.workspace import Rows, Workspace


def relatives(
    workspace: Workspace,
    phrase: str,
    direction: Relatives,
    depth: int,
    limit: int | None,
    may_be_new: bool,
    selection: Selection,
) -> Rows:
    """Return an event's children or parents. A phrase that `may_be_new` need not be in the graph."""
    if depth < 1 or (limit or 0) < 0:
        raise InputError("The depth must be at least 1, and the limit cannot be negative.")
    graph = workspace.database.graph()
    phrases = (find_events if may_be_new else require_events)(graph, phrase, direction)
    rows, omitted = walk(graph, phrases, direction, depth, limit or None, support_in(workspace, graph, selection))
    if not rows and selection:
        progress.log.info("The chosen documents state none of the %s of %r.", direction, phrase)
    elif not rows:
        reason = why_no_relatives(graph, phrases, direction) if phrases else f"The graph has no event {phrase!r}."
        progress.log.info("%s", reason)
    _note_omitted(omitted)
    return rows


def support_in(workspace: Workspace, graph: WholeGraph, selection: Selection) -> Support | None:
    """Return the support that the chosen documents give to the subevent edges, or None if all documents count."""
    if not selection:
        return None
    workspace.database.require_own(graph)
    from subevent.api.selected_edges import selected_support  # a plain lookup does without Polars and the stages

    return selected_support(workspace, selection)


def query(workspace: Workspace, cypher_or_name: str, parameters: Mapping[str, Any] | None, write: bool) -> Rows:
    named = library_query(cypher_or_name)
    graph = workspace.database.graph()
    if named:
        return run_library_query(graph, named, parameters or {})
    with workspace.writing() if write and workspace.exists else nullcontext():
        return run_query(graph, cypher_or_name, parameters or {}, write)


def query_text(workspace: Workspace, cypher_or_name: str) -> str:
    named = library_query(cypher_or_name)
    return in_namespace(named.text if named else cypher_or_name, workspace.database.namespace_to_read())


def completions(workspace: Workspace, prefix: str) -> list[str]:
    is_up = Address.from_environment() or workspace.database.server.running()
    return lookup.completions(workspace.database.graph(), prefix) if is_up else []


def queries() -> Rows:
    found = map(library.load, library.names())
    return [{"name": each.name, "parameters": each.defaults, "description": each.summary} for each in found]


def _note_omitted(count: int) -> None:
    if count:
        progress.log.info("Leaving out %s more; --limit 0 shows all.", f"{count:,}")
