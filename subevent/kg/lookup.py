"""From what a user typed to the events of the graph that it means."""

import re
import shlex
from typing import Literal

from subevent.cypher import statement
from subevent.errors import InputError
from subevent.kg.connection import Connection, Rows
from subevent.kg.suggestions import suggestions
from subevent.phrase import Phrase, readings

Relatives = Literal["children", "parents"]


def meanings(connection: Connection, text: str) -> list[Rows]:
    """Return the events of each reading of `text` that the graph has, likeliest first. The one spelt so leads.

    A bare trigger gathers its phrases: `election` is also `[election] of president`, though not what is negated.
    Brackets ask for one phrase, and gather only if the graph lacks it.
    """
    meant = readings(text)
    triggers = [phrase.trigger for phrase in meant if phrase.name == phrase.term]
    events = connection.read(statement("read/matches"), phrases=[text, *map(str, meant)], triggers=triggers)
    if as_typed := [event for event in events if event["phrase"] == text]:
        return [as_typed]
    affirmed = [event for event in events if not Phrase.split(event["phrase"]).negated]
    found = []
    for phrase in meant:
        exact = [event for event in events if event["phrase"] == str(phrase)]
        gathers = phrase.name == phrase.term and not (exact and "[" in text)
        kinds = (e for e in affirmed if f" {Phrase.split(e['phrase']).term}".endswith(f" {phrase.term}"))
        others = [event for event in kinds if gathers and event["phrase"] != str(phrase)]
        if exact or others:
            found.append(exact + others)
    return found


def find_events(connection: Connection, text: str, having: Relatives | None = None) -> list[str]:
    """Return the phrases of the likeliest meaning. One that has relatives (of either kind by default) goes first."""
    found = meanings(connection, text)
    sides = [having] if having else ["children", "parents"]
    linked = [events for events in found if any(event[side] for event in events for side in sides)]
    return [event["phrase"] for event in next(iter(linked or found), [])]


def require_events(connection: Connection, text: str, having: Relatives | None = None) -> list[str]:
    """Return `find_events` for a phrase that must be in the graph."""
    if found := find_events(connection, text, having):
        return found
    raise unknown_event(connection, text)


def every_meaning(connection: Connection, text: str) -> list[str]:
    """Return the phrases of all meanings of a phrase that must be in the graph."""
    if found := meanings(connection, text):
        return list(dict.fromkeys(event["phrase"] for events in found for event in events))
    raise unknown_event(connection, text)


def unknown_event(connection: Connection, text: str) -> InputError:
    if close := suggestions(connection, text):
        return InputError(f"The graph has no event {text!r}; did you mean {', '.join(map(repr, close))}?")
    return InputError(f"The graph has no event {text!r}; `subevent query top_parents` lists some that it has.")


def why_no_relatives(connection: Connection, phrases: list[str], relatives: Relatives) -> str:
    """Return a sentence that says what the graph has for events that have no accepted children, or no parents."""
    events = connection.read(statement("read/edge_counts"), phrases=phrases)
    opposite = "parents" if relatives == "children" else "children"
    rejected, others = (sum(event[column] for event in events) for column in (f"rejected_{relatives}", opposite))
    if not rejected:
        why = f"no sentence that was read gives it {'a subevent' if relatives == 'children' else 'a parent'}"
    else:
        why = f"its candidates ({rejected:,}) were all turned down"
        if relatives == "children":
            why += f", and `subevent query rejected -p event={shlex.quote(events[0]['phrase'])}` says why"
    advice = f" `subevent {opposite}` shows its {opposite} ({others:,})." if others else ""
    return f"{phrases[0]!r} has no accepted {relatives}: {why}.{advice}"


def completions(connection: Connection, prefix: str) -> list[str]:
    """Return names that start with `prefix`, with `_` between words, which commands accept and shells leave alone."""
    rows = connection.read(statement("read/completions"), prefix=prefix.lower().replace("_", " "))
    return [name for row in rows if re.fullmatch(r"[\w-]+", name := row["name"].replace(" ", "_"))]
