"""A briefing on one event or on several, as one HTML page that loads nothing."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from subevent import wordnet
from subevent.kg.connection import Rows
from subevent.kg.explanations import cited, marked_pieces
from subevent.kg.surroundings import Surroundings
from subevent.kg.view_layout import boxes
from subevent.phrase import Phrase

SENTENCES_SHOWN = 3

_PAGES = Path(__file__).parent / "pages"
_BOKEH = ("bokeh.min.js", "bokeh-api.min.js")
_RELATIVES_NAMED = 30
_NOT_FROM_TEXT = {"import": "Imported from a list of pairs", "review": "Added in a review"}


class Briefing(NamedTuple):
    """All that the page shows of one event."""

    event: str
    """Its concept's name, or its commonest phrase."""
    documents: int
    steps: Rows
    """As `summary` gives them, with a `concept`, and as `evidence` some of their `sentence` and `documents`."""
    drawn: Surroundings
    """Its edges have `evidence` as `explanations.with_sentences` gives it."""
    synonyms: Sequence[str] = ()


def page(briefings: Sequence[Briefing], scope: str, overview: bool) -> str:
    """Return the HTML. `scope` says which documents were read, and with `overview` it opens on a list of the events.

    The template escapes users' text, and the scripts add it only as text nodes or draw it on a canvas.
    """
    # Importing Bokeh would change how the whole process shows warnings, and only its JavaScript is needed.
    library = [Path(str(distribution("bokeh").locate_file(f"bokeh/server/static/js/{name}"))) for name in _BOKEH]
    scripts = [path.read_text(encoding="utf-8") for path in (*library, _PAGES / "view-graph.js", _PAGES / "view.js")]
    numbers = {briefing.event: number for number, briefing in enumerate(briefings, 1)}
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"name": _name, "counted": _counted, "percent": _percent}
    return environment.get_template("view.html").render(
        events=[_summary(briefing, briefings) for briefing in briefings],
        graphs=[_graph(briefing.drawn) for briefing in briefings],
        numbers=numbers,
        scope=scope,
        overview=overview,
        scripts=scripts,
        hashes=[base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts],
    )


def _summary(briefing: Briefing, everything: Sequence[Briefing]) -> dict[str, Any]:
    """Return an event's steps. Where it has none, the pairs that are drawn stand in for them."""
    drawn = briefing.drawn
    own = drawn.columns.get("event", [])
    children = [_pair(edge, "child", briefing.event) for edge in drawn.edges if edge["parent"] in own]
    commonest = sorted(briefing.steps, key=lambda step: -step["documents"])
    return {
        "event": briefing.event,
        "parts": {step["concept"]: step["step"] for step in commonest}
        or {pair["phrase"]: pair["phrase"] for pair in children},
        "documents": briefing.documents,
        "synonyms": briefing.synonyms,
        "steps": [_step(briefing.event, step) for step in briefing.steps],
        "part_of": [each.event for each in everything if any(step["concept"] == briefing.event for step in each.steps)],
        "children": children,
        "parents": [_pair(edge, "parent", briefing.event) for edge in drawn.edges if edge["child"] in own],
    }


def _step(event: str, step: Mapping[str, Any]) -> dict[str, Any]:
    phrases = [step["step"], *step["wordings"]]
    marked = [
        each | {"parent_span": _span_of([event], each["sentence"]), "child_span": _span_of(phrases, each["sentence"])}
        for each in step["evidence"]
    ]
    return {**step, "wordings": list(dict.fromkeys(map(_name, phrases)))[1:], "quotations": _quotations(marked)}


def _pair(edge: Mapping[str, Any], end: str, event: str) -> dict[str, Any]:
    near = edge["parent" if end == "child" else "child"]
    return {
        "phrase": edge[end],
        "near": None if near == event else near,
        "support": 0 if edge["source"] in _NOT_FROM_TEXT and not edge["evidence"] else edge["support"],
        "grounds": _grounds(edge),
        "quotations": _quotations(edge["evidence"]),
    }


def _graph(drawn: Surroundings) -> dict[str, Any]:
    roles = {phrase: role for role, column in drawn.columns.items() for phrase in column}
    numbers = {phrase: number for number, phrase in enumerate(roles)}
    placed = boxes(drawn)

    def not_drawn(relatives: list[str]) -> dict[str, Any]:
        others = [phrase for phrase in relatives if phrase not in roles]
        return {"count": len(others), "names": list(map(_name, others[:_RELATIVES_NAMED]))}

    return {
        "nodes": [
            {
                "name": _name(phrase),
                "role": role,
                **placed[phrase]._asdict(),
                "parents": not_drawn(drawn.parents.get(phrase, [])),
                "children": not_drawn(drawn.children.get(phrase, [])) if role == "event" else None,
            }
            for phrase, role in roles.items()
        ],
        "edges": [
            {
                "parent": numbers[edge["parent"]],
                "child": numbers[edge["child"]],
                "support": edge["support"],
                "grounds": _grounds(edge),
                "quotations": _quotations(
                    edge["evidence"][: None if "event" in (roles[edge["parent"]], roles[edge["child"]]) else 1]
                ),
            }
            for edge in drawn.edges
        ],
    }


def _grounds(edge: Mapping[str, Any]) -> str:
    """Say in plain words why an edge is believed."""
    is_from_text = edge["evidence"] or edge["source"] not in _NOT_FROM_TEXT
    found = f"Found in {_counted(edge['support'], 'sentence')}" if is_from_text else _NOT_FROM_TEXT[edge["source"]]
    return f"{found}. Confidence {_percent(edge['confidence'])}."


def _quotations(evidence: Rows) -> Rows:
    return [{"pieces": marked_pieces(each), "cited": cited(each["documents"])} for each in evidence[:SENTENCES_SHOWN]]


def _span_of(phrases: Sequence[str], sentence: str) -> tuple[int, int] | None:
    """Return where a sentence first has a form of a trigger, trying the phrases in turn."""
    words = [(match[0].lower(), match.span()) for match in re.finditer(r"\w+(?:-\w+)*", sentence)]
    for trigger in dict.fromkeys(Phrase.split(phrase).trigger for phrase in phrases):
        for word, span in words:
            if word[0] == trigger[:1] and trigger in (word, *wordnet.bases(word, "v"), *wordnet.bases(word, "n")):
                return span
    return None


def _name(phrase: str) -> str:
    return Phrase.split(phrase).name


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _percent(share: float) -> str:
    """Round a share, but never to none or all."""
    return "<1%" if 0 < share <= 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
