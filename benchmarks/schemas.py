"""How many of the steps that people list for an event are in its summary, and whether both order them alike.

python benchmarks/schemas.py BUILT_PROJECT SCHEMAS.jsonl…

A listed step is matched by its trigger, with the noun and verb forms of one root taken as the same.
"""

import json
import sys
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import Any

import networkx as nx

from subevent import Phrase, Project, SubeventError
from subevent.ingest.event_terms import terms_of, verb_of

EVENTS = {
    "business_change": "merger",
    "civil_unrest": "protest",
    "coup": "coup",
    "disease_outbreak": "outbreak",
    "election": "election",
    "general_attack": "attack",
    "general_ied": "bombing",
    "international_negotiation": "negotiation",
    "kidnapping": "kidnapping",
    "mass_shooting": "shooting",
    "natural_disaster_and_rescue": "disaster",
    "recession": "recession",
    "riot": "riot",
    "transport_accident": "crash",
    "Trial": "trial",
    "warfare": "war",
}
Rows = list[dict[str, Any]]


def trigger(name: str) -> str | None:
    try:
        return verb_of(terms_of(Phrase.parse(name))[0].trigger)
    except SubeventError:
        return None


def triggers(row: dict[str, Any]) -> set[str | None]:
    return {trigger(each) for each in row["wordings"]}


def recall(schema: dict[str, Any], event: str, rows: Rows) -> float:
    listed = {trigger(step["name"]) for step in schema["steps"] if step["parent"]} - {None, trigger(event)}
    return len(listed & set().union(*map(triggers, rows))) / len(listed)


def order(schema: dict[str, Any], rows: Rows) -> list[bool]:
    """Return whether we agree on each pair of rows that both we and the list order. Parts inherit their order."""
    parts = nx.DiGraph([(step["parent"], step["id"]) for step in schema["steps"] if step["parent"]])
    parts.add_nodes_from(step["id"] for step in schema["steps"])
    words = {step["id"]: trigger(step["name"]) for step in schema["steps"]}
    within = {id: {words.get(each) for each in (id, *nx.descendants(parts, id))} for id in parts}
    later = nx.transitive_closure(nx.DiGraph(schema["before"])).edges
    before = {(a, b) for first, second in later for a in within[first] for b in within[second]}
    agreements = []
    for first, second in combinations((row for row in rows if row["position"]), 2):
        pairs = [(a, b) for a in triggers(first) for b in triggers(second)]
        onward, backward = any(pair in before for pair in pairs), any(pair[::-1] in before for pair in pairs)
        if onward != backward and first["position"] != second["position"]:
            agreements.append(onward == (first["position"] < second["position"]))
    return agreements


def report(summary: Callable[[str], Rows], files: list[Path], details: bool = True) -> None:
    schemas = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    cases = [(schema, EVENTS[schema["scenario"]]) for schema in schemas if schema["scenario"] in EVENTS]
    rows = {event: summary(event) for event in sorted({event for _, event in cases})}
    for schema, event in cases if details else ():
        print(f"{schema['scenario']}: {recall(schema, event, rows[event]):.0%}")
    right = mean(recall(schema, event, rows[event]) for schema, event in cases)
    wrong = mean(recall(schema, event, rows[other]) for schema, event in cases for other in rows if other != event)
    agreements = [each for schema, event in cases for each in order(schema, rows[event])]
    pairs = [(a["position"], b["position"]) for own in rows.values() for a, b in combinations(own, 2)]
    print(
        f"{len(cases)} lists: {right:.1%} of their steps, and {wrong:.1%} with a wrong event's summary. "
        f"{mean(agreements):.1%} of {len(agreements)} pairs ordered alike; "
        f"{mean(bool(a and b and a != b) for a, b in pairs):.0%} of shown pairs have an order."
    )


if __name__ == "__main__":
    with Project(sys.argv[1]) as project:
        report(project.summary, list(map(Path, sys.argv[2:])))
