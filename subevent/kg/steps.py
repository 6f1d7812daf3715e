"""Reading concepts and their steps from the graph."""

import re
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from subevent.cypher import statement
from subevent.ingest.event_terms import terms_of
from subevent.kg.connection import Connection, Rows
from subevent.phrase import PREPOSITIONS, readings

_LINKING_WORDS = PREPOSITIONS | {"the", "a", "an"}
_MOST_WORDS = 3


class Subject(NamedTuple):
    """What a summary is of."""

    concept: str
    documents: int
    about: str | None
    """The words that name one particular event: "Katrina" in "Hurricane Katrina"."""


def find_subject(text: str, concepts_with: Callable[[list[str]], Rows]) -> Subject | None:
    """Return the concept that the most of a text's words name. The others say which event of that kind is meant.

    `concepts_with` returns the concepts that have any of some `words`.
    """
    meant, words = readings(text), re.findall(r"[^\s,;:]+", text.replace("_", " "))
    options: list[tuple[int, str, list[str]]] = []
    if "[" in text:
        options = [(-rank, term.name, []) for rank, term in enumerate(terms_of(meant[0]))]
    else:
        for start, end in (span for span in combinations(range(len(words) + 1), 2) if span[1] - span[0] <= _MOST_WORDS):
            rest = [word for word in (*words[:start], *words[end:]) if word.lower() not in _LINKING_WORDS]
            for phrase in readings(span) if any(map(str.isalnum, span := " ".join(words[start:end]))) else ():
                term = terms_of(phrase)[0]
                is_wording = (
                    not rest and span.islower() and not phrase.modifiers and PREPOSITIONS.isdisjoint(phrase.words)
                )
                if len(term.words) == len(phrase.words) or is_wording:
                    options.append((end - start, term.name, rest))
                if is_wording:  # "killing people" is a wording of `[kill]`, and no particular killing
                    options.append((end - start, terms_of(phrase)[-1].name, rest))
    found = concepts_with(sorted({name for _, name, _ in options}))
    matches = [
        (length, concept, rest) for length, name, rest in options for concept in found if name in concept["words"]
    ]
    if not matches:
        return None
    _, concept, rest = max(
        matches, key=lambda match: (match[0], (match[1]["prominence"], match[1]["documents"]) if match[2] else (0, 0))
    )
    return Subject(concept["name"], concept["documents"], " ".join(rest) or None)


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
