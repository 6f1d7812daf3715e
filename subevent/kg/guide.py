"""The guide in Neo4j Browser's sidebar: a slide for each library query, filled in with an event of the user's graph."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from subevent.cypher import library, statement
from subevent.kg.connection import Connection, Rows
from subevent.kg.namespace import in_namespace

_FIRST_QUERIES = ("neighbourhood", "overview", "top_parents", "subevents", "parents", "evidence", "search_events")


def guide(graph: Connection, url: str) -> str:
    """Return the HTML of the guide that is served at `url`. A query that finds nothing in the graph has no slide."""
    examples = graph.read(statement("read/examples"))
    queries = [library.load(name) for name in dict.fromkeys([*_FIRST_QUERIES, *library.names()])]
    filled = [(query, text) for query in queries if (text := _with_example(graph, query, examples))]
    shown = [query for query, _ in filled]
    contents = "".join(
        f"<li>{_link(url, number, query.name)}: {_prose(query.summary)}</li>" for number, query in enumerate(shown, 1)
    )
    empty = ", ".join(query.name for query in queries if query not in shown)
    slides = [
        f"<h3>Contents</h3><ol>{contents}</ol>"
        + (f"<p>These find nothing in your graph: {empty}.</p>" if empty else ""),
        *(_slide(url, query, in_namespace(text, graph.address.namespace)) for query, text in filled),
    ]
    return "<title>Your events</title>" + "".join(
        f'<slide><div class="subevent-slide">{each}</div></slide>' for each in slides
    )


def _slide(url: str, query: library.LibraryQuery, text: str) -> str:
    code = "\n".join(line for line in text.splitlines() if not line.startswith("//"))
    code = escape(code).replace("=", "&#61;")  # Browser would delete `one = two`, which looks like `onclick = …`
    advice = "Click the query to put it in the editor, and press ▶ there."
    if query.defaults:
        advice += " Its first <code>WITH</code> has the values that you can change."
    if any(map(query.takes_phrase, query.defaults)):
        advice += (
            " Write an event as it is drawn. A name that the graph lacks gives no records, and <em>search_events</em> "
        )
        advice += "shows those that it has."
    reason = f"<p>It is empty if {_prose(query.empty_if)}</p>" if query.empty_if and query.defaults else ""
    return (
        f"<h3>{query.name}</h3><p>{_prose(query.summary)}</p><p>{advice}</p>"
        f'<pre class="code runnable">{code}</pre>{reason}<p>{_link(url, 0, "Contents")}</p>'
    )


def _prose(comment: str) -> str:
    return re.sub(r"`(.*?)`", r"<code>\1</code>", escape(comment))


def _link(url: str, slide: int, text: str) -> str:
    return f'<a class="remove-play-icon" data-exec="guide {url}#slide-{slide}">{text}</a>'


def _with_example(graph: Connection, query: library.LibraryQuery, examples: Rows) -> str | None:
    """Return the query's text with the first values that give rows."""
    tried = []
    for values in _values_to_try(query, examples):
        if values not in tried and graph.read(query.statement, **values):
            return query.with_values(values)
        tried.append(values)
    return None


def _values_to_try(query: library.LibraryQuery, examples: Rows) -> Iterator[dict[str, Any]]:
    for event in examples:
        first, second = [*event["children"], "", ""][:2]
        known = {"child": first, "first": first, "second": second, "type": next(iter(event["types"]), "")}
        known |= {"words": event["trigger"], "trigger": event["trigger"]}
        yield {
            name: known.get(name, event["name"] if query.takes_phrase(name) else default)
            for name, default in query.defaults.items()
        }
