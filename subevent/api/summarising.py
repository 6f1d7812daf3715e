"""What an event consists of. A plain summary is read from the graph, and any other is worked out from the folder."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from subevent import progress
from subevent.errors import InputError
from subevent.kg import steps as graph_steps
from subevent.kg.ownership import WholeGraph
from subevent.kg.subjects import Subject, find_subject
from subevent.kg.suggestions import suggestions
from subevent.selection import Selection
from subevent.workspace import Rows, Workspace

if TYPE_CHECKING:
    from subevent.api.selected_steps import SelectedSteps

_INNER_STEPS = _STEPS_NAMED = 5


def summary(
    workspace: Workspace, event: str | None, limit: int, depth: int, by: str | None, selection: Selection
) -> Rows:
    if depth < 1 or limit < 0:
        raise InputError("The depth must be at least 1, and the limit cannot be negative.")
    if (event is None and (by or depth > 1)) or (by and depth > 1):
        raise InputError("--by and --depth each need an event, and cannot be used together.")
    graph = workspace.database.graph()
    if event is None:
        return main_events(workspace, graph, selection, limit)
    found, selection = subject(workspace, graph, event, selection)
    concept, documents, synonyms = found.concept, found.documents, found.synonyms
    steps_of: Callable[[str], Rows] = partial(graph_steps.stored_steps, graph)
    rows = [] if selection else steps_of(concept)
    if selection or by or (not rows and workspace.database.is_own(graph)):
        selected = selected_steps(workspace, graph, selection)
        documents, rows = selected.document_count(concept), rows or selected.steps(concept)
        steps_of = selected.steps if selection else steps_of
    about = f" about {selection.about}" if selection.about else ""
    named = f"{concept} (also {', '.join(synonyms)})" if synonyms else concept
    progress.log.info("%s: %s %s%s.", named, f"{documents:,}", "document" + "s" * (documents != 1), about)
    if not rows:
        progress.log.info(
            "They show no step of it clearly enough; `subevent summary` lists the events that have steps."
        )
    rows = in_order(rows, limit)
    if by:
        rows = selected.by_column(concept, rows, by)
    elif depth > 1:
        rows = _opened(rows, steps_of, [concept], depth)
    return [{name: value for name, value in row.items() if name != "concept"} for row in rows]


def summary_documents(workspace: Workspace, event: str, step: str, selection: Selection) -> Rows:
    graph = workspace.database.graph()
    (concept, *_), selection = subject(workspace, graph, event, selection)
    selected = selected_steps(workspace, graph, selection)
    found = find_subject(step, selected.concepts_with)
    if found is None or found.about:
        raise InputError(f"The documents mention no {step!r}; name a step as `subevent summary` shows it.")
    rows = selected.documents(concept, found.concept)
    if not rows:
        progress.log.info("No document tells of both %s and %s.", concept, found.concept)
    return rows


def subject(workspace: Workspace, graph: WholeGraph, text: str, selection: Selection) -> tuple[Subject, Selection]:
    """Return the concept that a text names, and the selection with any name in the text."""
    found = find_subject(text, partial(graph_steps.concepts_with, graph))
    if (found is None or found.about or found.is_general) and workspace.database.is_own(graph):
        # The graph lacks the minor concepts.
        found = find_subject(text, selected_steps(workspace, graph, Selection()).concepts_with)
    if found is None:
        close = ", ".join(map(repr, suggestions(graph, text)))
        advice = f"did you mean {close}?" if close else "`subevent summary` lists the main events."
        raise InputError(f"No document tells of {text!r}; {advice}")
    if found.about and selection.about:
        raise InputError(f"{text!r} already means {found.concept} about {found.about!r}; leave out one of the two.")
    return found, replace(selection, about=selection.about or found.about)


def main_events(workspace: Workspace, graph: WholeGraph, selection: Selection, limit: int) -> Rows:
    rows = (
        selected_steps(workspace, graph, selection).main_events(limit) if selection else graph_steps.main_events(graph)
    )
    if not rows:
        progress.log.info(
            "No event has steps yet; add text with `subevent build`, which also updates an older project."
        )
    rows = sorted(rows[: limit or None], key=lambda row: -row["documents"])
    return [row | {"steps": row["steps"][:_STEPS_NAMED]} for row in rows]


def selected_steps(workspace: Workspace, graph: WholeGraph, selection: Selection) -> "SelectedSteps":
    workspace.database.require_own(graph)
    from subevent.api.selected_steps import SelectedSteps  # a plain summary does without the stages and the models

    return SelectedSteps(workspace, selection)


def in_order(best_first: Rows, limit: int) -> Rows:
    """Take the best steps, number their positions from 1, and sort them by position and then by count."""
    rows = best_first[: limit or None]
    positions = sorted({row["position"] for row in rows} - {None})
    rows = [row | {"position": row["position"] and positions.index(row["position"]) + 1} for row in rows]
    return sorted(rows, key=lambda row: (row["position"] or len(positions) + 1, -row["documents"]))


def _opened(rows: Rows, steps_of: Callable[[str], Rows], path: list[str], depth: int) -> Rows:
    """Follow each step by its own steps, with the `event` that each is part of and its `level`."""
    opened = []
    for row in rows:
        opened.append(row | {"event": path[-1], "level": len(path)})
        if len(path) < depth:
            inner = [each for each in steps_of(row["concept"]) if each["concept"] not in path]
            opened += _opened(in_order(inner, _INNER_STEPS), steps_of, [*path, row["concept"]], depth)
    return opened
