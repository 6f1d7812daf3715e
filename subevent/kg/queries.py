"""Running users' Cypher and the library's queries, with results as plain Python values."""

import json
import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import neo4j
from neo4j import exceptions, graph, spatial, time

from subevent import progress
from subevent.cypher import library
from subevent.errors import InputError
from subevent.kg.connection import Connection, Rows
from subevent.kg.lookup import require_events
from subevent.kg.namespace import matches_everywhere

_KINDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}
_WITH_WARNINGS = {"notifications_min_severity": "WARNING"}


def library_query(text: str) -> library.LibraryQuery | None:
    """Return the library query that `text` names, or None if it is Cypher. No statement is a single word."""
    if not re.fullmatch(r"[\w.-]*", text.strip()):
        return None
    name = text.strip().lower().removesuffix(".cypher").replace("-", "_")
    if name not in library.names():
        close = "".join(f"did you mean {each!r}? " for each in get_close_matches(name, library.names(), 1))
        raise InputError(f"The library has no query {text!r}; {close}`subevent query --list` shows them all.")
    return library.load(name)


def bound_parameters(connection: Connection, query: library.LibraryQuery, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the defaults updated with the given values, in the same types. Plain wording becomes a phrase."""
    values = dict(query.defaults)
    for name, value in given.items():
        if name not in values:
            takes = ", ".join(values) or "none"
            raise InputError(f"The query {query.name} has no parameter {name!r}; it takes {takes}.")
        values[name] = _typed(name, value, type(values[name]))
        if query.takes_phrase(name):
            values[name] = require_events(connection, values[name])[0]
            if values[name] != value:
                progress.log.info("Taking %r as %r.", value, values[name])
    return values


def run_library_query(connection: Connection, query: library.LibraryQuery, given: Mapping[str, Any]) -> Rows:
    """Run a library query, and say why if it gives no rows."""
    values = bound_parameters(connection, query, given)
    rows = run_query(connection, query.statement, values, write=False)
    if not rows:
        examples = [name for name, value in values.items() if isinstance(value, str) and name not in given]
        advice = "".join(f" It took {values[name]!r} as {name}; choose with -p {name}=…." for name in examples)
        reason = f"{query.name} is empty if {query.empty_if}" if query.empty_if else "Nothing in the graph matches."
        progress.log.info("%s%s", reason, advice)
    return rows


def typed_value(text: str) -> Any:
    """Return what was typed on a command line as a JSON value if it is one, and otherwise as text."""
    try:
        return json.loads(text)
    except ValueError:
        return text


def _typed(name: str, value: Any, kind: type) -> Any:
    if kind is str:
        return str(value)
    typed = typed_value(value) if isinstance(value, str) else value
    if type(typed) is not kind and (kind, type(typed)) != (float, int):
        raise InputError(f"The parameter {name} must be {_KINDS[kind]}, not {value!r}.")
    return typed


def run_query(connection: Connection, cypher: str, parameters: Mapping[str, Any], write: bool) -> Rows:
    """Run a statement once, since a user's write need not be safe to retry. The server enforces read-only."""
    if write and connection.address.namespace and matches_everywhere(cypher):
        raise InputError(
            f"A MATCH with no label or type reaches beyond the namespace {connection.address.namespace!r}, so this "
            "could change other people's data; give each pattern one, as in MATCH (n:Event)."
        )
    mode = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
    with connection.explained(), connection.session(default_access_mode=mode, **_WITH_WARNINGS) as session:
        try:
            result = session.run(connection.prepared(cypher), dict(parameters))
            rows = [{name: plain(value) for name, value in record.items()} for record in result]
        except exceptions.ClientError as error:
            if not write and error.code == "Neo.ClientError.Statement.AccessMode":
                raise InputError("This statement writes, and `query` only reads; pass --write to allow it.") from error
            raise
        except OverflowError as error:
            raise InputError(f"A parameter is too large for Neo4j ({error}); pass it as text.") from error
        summary = result.consume()
    changes = {name: count for name, count in vars(summary.counters).items() if type(count) is int}
    if not rows and not changes:
        for status in summary.gql_status_objects:
            if status.classification == neo4j.NotificationClassification.UNRECOGNIZED:
                progress.log.info("Neo4j says: %s", status.status_description.removeprefix("warn: "))
    if changes:
        progress.log.info("%s.", ", ".join(f"{name.replace('_', ' ')}: {count}" for name, count in changes.items()))
    return rows


def plain(value: Any) -> Any:
    """Return a node as its properties, an edge as those and its `type`, a path as a list of both, a time as text."""
    if isinstance(value, graph.Path):
        steps = zip(value.relationships, value.nodes[1:], strict=True)
        return plain([value.start_node, *(part for step in steps for part in step)])
    if isinstance(value, graph.Relationship):
        return {"type": value.type, **plain(dict(value))}
    if isinstance(value, graph.Node | dict):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, list | spatial.Point):
        return list(map(plain, value))
    if isinstance(value, time.Date | time.Time | time.DateTime | time.Duration):
        return value.iso_format()
    return value
