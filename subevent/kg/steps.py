"""Reading concepts and their steps from the graph."""

from subevent.cypher import statement
from subevent.kg.connection import Connection, Rows


def concepts_with(connection: Connection, words: list[str]) -> Rows:
    return connection.read(statement("read/concepts"), words=words)


def stored_steps(connection: Connection, concept: str) -> Rows:
    """Return a concept's steps, the best first."""
    return connection.read(statement("read/steps"), concept=concept)


def steps_with_sentences(connection: Connection, concept: str) -> Rows:
    """Return `stored_steps`, each with its `evidence`: a list of `sentence` and `documents`."""
    rows = connection.read(statement("read/step_sentences"), concept=concept)
    evidence = {row["concept"]: row["evidence"] for row in rows}
    return [step | {"evidence": evidence[step["concept"]]} for step in stored_steps(connection, concept)]


def wordings(connection: Connection, concept: str) -> list[str]:
    """Return the phrases of a concept that are on accepted edges."""
    return [row["phrase"] for row in connection.read(statement("read/wordings"), concept=concept)]


def main_events(connection: Connection) -> Rows:
    """Return the events that have steps, the most prominent first."""
    return connection.read(statement("read/main_events"))
