"""The page that `view` writes: which events it covers, and where their steps, pairs and sentences are read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from subevent import progress
from subevent.api import summarising
from subevent.api.exploring import support_in
from subevent.api.outputs import output_path
from subevent.cypher import statement
from subevent.errors import InputError, ProjectError
from subevent.files import replacing
from subevent.kg import steps as graph_steps
from subevent.kg.explanations import with_sentences
from subevent.kg.hierarchy import Support, subevent_edges
from subevent.kg.lookup import Relatives, find_events, require_events
from subevent.kg.ownership import WholeGraph
from subevent.kg.subjects import find_subject
from subevent.kg.surroundings import surroundings
from subevent.kg.view import Briefing, page
from subevent.selection import Selection
from subevent.workspace import PathLike, Rows, Workspace

if TYPE_CHECKING:
    from subevent.api.selected_evidence import SelectedEvidence
    from subevent.api.selected_steps import SelectedSteps

STEPS_SHOWN, CHILDREN_DRAWN, MAIN_EVENTS_SHOWN = 15, 25, 15
MOST_SHOWN = 200


def view(
    workspace: Workspace, phrase: str | None, output: PathLike | None, limit: int | None, selection: Selection
) -> Path:
    if limit is not None and not 1 <= limit <= MOST_SHOWN:
        raise InputError(f"A page can hold from 1 to {MOST_SHOWN} {'children' if phrase else 'events'}, not {limit}.")
    words = re.findall(r"[^\W_]+", "main events" if phrase is None else phrase.lower())
    path = output_path(workspace, output or "-".join(["subevent", *words])[:100] + ".html")
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"Cannot write the page to {output or path}; name a file that ends in .html.")
    graph = workspace.database.graph()
    if phrase is None:
        briefings = _on_main_events(_Briefer(workspace, graph, selection, None), limit or MAIN_EVENTS_SHOWN)
    else:
        briefing, selection = _on_event(_Briefer(workspace, graph, selection, limit), phrase)
        briefings = [briefing]
    with replacing(path) as scratch:
        scratch.write_text(page(briefings, _scope(selection), overview=phrase is None), encoding="utf-8", newline="\n")
    return path


@dataclass
class _Briefer:
    """A maker of briefings. It reads the graph, and the project's folder only for what the graph does not hold."""

    workspace: Workspace
    graph: WholeGraph
    selection: Selection
    limit: int | None

    def briefing(
        self, event: str, documents: int, steps: Rows, phrases: Sequence[str], synonyms: Sequence[str] = ()
    ) -> Briefing:
        drawn = surroundings(self._edges, phrases, self.limit or CHILDREN_DRAWN)
        drawn = drawn._replace(edges=self._with_evidence(drawn.edges))
        return Briefing(event, documents, summarising.in_order(steps, self.limit or STEPS_SHOWN), drawn, synonyms)

    def steps(self, concepts: list[str]) -> dict[str, Rows]:
        """Return the steps of each concept, the best first, with their sentences as `evidence`."""
        found = (
            {} if self.selection else {each: graph_steps.steps_with_sentences(self.graph, each) for each in concepts}
        )
        missing = [concept for concept in concepts if not found.get(concept)]
        if missing and self.workspace.database.is_own(self.graph):
            found |= self._selected.steps(self.selected_steps.steps_of(missing))
        return {concept: found.get(concept, []) for concept in concepts}

    def _edges(self, phrases: Sequence[str], relatives: Relatives) -> Rows:
        return subevent_edges(self.graph, phrases, relatives, self._support)

    def _with_evidence(self, edges: Rows) -> Rows:
        if self.selection:
            return self._selected.edges(edges)
        found = self.graph.read(statement("read/edge_evidence"), pairs=[[e["parent"], e["child"]] for e in edges])
        return with_sentences(self.graph, [edge | evidence for edge, evidence in zip(edges, found, strict=True)])

    @cached_property
    def selected_steps(self) -> "SelectedSteps":
        return summarising.selected_steps(self.workspace, self.graph, self.selection)

    @cached_property
    def _support(self) -> Support | None:
        return support_in(self.workspace, self.graph, self.selection)

    @cached_property
    def _selected(self) -> "SelectedEvidence":
        from subevent.api.selected_evidence import SelectedEvidence  # a plain page does without Polars and the stages

        return SelectedEvidence(self.workspace, self.selection)


def _on_event(briefer: _Briefer, text: str) -> tuple[Briefing, Selection]:
    """Return the briefing on an event, and the selection with any name in its text, as in "Hurricane Katrina"."""
    graph, given = briefer.graph, briefer.selection
    phrases = find_events(graph, text)
    try:
        found, selection = summarising.subject(briefer.workspace, graph, text, given)
        concept, documents = found.concept, found.documents
        named = replace(briefer, selection=selection)
        if selection:
            documents = named.selected_steps.document_count(concept)
        steps = named.steps([concept])[concept]
        wordings = graph_steps.wordings(graph, concept)
        own = wordings if selection != given else list(dict.fromkeys(phrases + wordings * ("[" not in text)))
        briefing = named.briefing(concept, documents, steps, own, found.synonyms)
        if briefing.steps or (briefing.drawn.edges and (selection != given or not phrases)):
            return briefing, selection
    except (InputError, ProjectError):
        # An imported event, or one in a graph from before there were steps, has its pairs alone.
        if given or (not phrases and graph_steps.main_events(graph)):
            raise
        phrases = require_events(graph, text)
    briefing = briefer.briefing(phrases[0] if phrases else text, 0, [], phrases)
    if not briefing.drawn.edges:
        where = " in the chosen documents" if given else ""
        raise InputError(f"{text!r} has no step, and no accepted parent or subevent{where}; try another event.")
    return briefing, given


def _on_main_events(briefer: _Briefer, limit: int) -> list[Briefing]:
    """Return a briefing on each main event. In a graph with no steps, those are the events with most subevents."""
    graph = briefer.graph
    events = {
        row["event"]: row["documents"]
        for row in summarising.main_events(briefer.workspace, graph, briefer.selection, limit)
    }
    if events:
        steps = briefer.steps(list(events))
        subjects = (find_subject(event, partial(graph_steps.concepts_with, graph)) for event in events)
        synonyms = {each.concept: each.synonyms for each in subjects if each}
        return [
            briefer.briefing(
                event, events[event], steps[event], graph_steps.wordings(graph, event), synonyms.get(event, ())
            )
            for event in progress.track(list(events), "Reading the main events")
        ]
    parents = [row["phrase"] for row in graph.read(statement("read/main_parents"), limit=limit)]
    briefings = [each for parent in parents if (each := briefer.briefing(parent, 0, [], [parent])).drawn.edges]
    if not briefings:
        raise InputError("No event has a step or a subevent to show; add text, or choose more documents.")
    return briefings


def _scope(selection: Selection) -> str:
    """Say which documents a page is from, if not from all."""
    conditions = [f"about “{selection.about}”"] if selection.about else []
    for name, wanted in (selection.where or {}).items():
        values = wanted if isinstance(wanted, list | tuple | set) else [wanted]
        conditions.append(
            f"where {name} is {' or '.join(str(each) if each not in (None, '') else 'empty' for each in values)}"
        )
    conditions += [f"{word} {date}" for word, date in (("from", selection.since), ("up to", selection.until)) if date]
    return f"Only documents {', '.join(conditions)}." if conditions else ""
