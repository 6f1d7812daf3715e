"""One event's surroundings as a self-contained, interactive page, after Figure 2 of the subevent paper."""

import base64
import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from subevent.kg.connection import Connection, Rows
from subevent.kg.explanations import cited, grounds, judged_pairs, marked_pieces, with_sentences
from subevent.kg.hierarchy import NEAR_AND_FAR, subevent_edges
from subevent.kg.lookup import Relatives

_PAGES = Path(__file__).parent / "pages"


def surroundings(connection: Connection, phrases: Sequence[str], limit: int) -> Rows:
    """The explained edges to draw: to at most `limit` children, and from the phrases' parents and their children's."""
    down = _best_supported(connection, phrases, "children")[:limit]
    up = _best_supported(connection, phrases, "parents")[: max(limit - len(down), limit // 3, 1)]
    children = {edge["child"] for edge in down}
    beside = [edge for edge in subevent_edges(connection, sorted(children), "parents") if edge["parent"] not in phrases]
    sharing = Counter(edge["parent"] for edge in beside)
    siblings = {parent for parent, _ in sharing.most_common(limit // 2)}
    # A child keeps its two best other parents, as drawing them all would hide the groups.
    drawn: Counter[str] = Counter()
    edges = down + up
    for edge in beside:
        if edge["parent"] in siblings and drawn[edge["child"]] < 2:
            drawn[edge["child"]] += 1
            edges.append(edge)
    wanted = {(edge["parent"], edge["child"]) for edge in edges}
    pairs = judged_pairs(connection, sorted({p for p, _ in wanted}), sorted({c for _, c in wanted}), rejected=False)
    return with_sentences(connection, [pair for pair in pairs if (pair["parent"], pair["child"]) in wanted])


def _best_supported(connection: Connection, phrases: Sequence[str], relatives: Relatives) -> Rows:
    """One phrase's edges before the next one's, or a bare trigger would give many scattered pairs."""
    rank = {phrase: place for place, phrase in enumerate(phrases)}
    edges = subevent_edges(connection, phrases, relatives)
    return sorted(edges, key=lambda edge: (rank[edge[NEAR_AND_FAR[relatives][0]]], -edge["support"]))


def page(title: str, phrases: Sequence[str], pairs: Rows, groups: Rows) -> str:
    """The HTML. Users' text reaches it only as JSON that the script shows as text, and it may load nothing."""
    shown = list(dict.fromkeys(pair[end] for pair in pairs for end in ("parent", "child")))
    memberships = {phrase: [group for group in groups if phrase in group["parents"]] for phrase in shown}
    data: dict[str, Any] = {
        "nodes": [
            {"phrase": phrase, "focus": phrase in phrases, "groups": [group["group"] for group in memberships[phrase]]}
            for phrase in shown
        ],
        "groups": {group["group"]: group["parents"][:3] for found in memberships.values() for group in found},
        "edges": [
            {
                "parent": shown.index(pair["parent"]),
                "child": shown.index(pair["child"]),
                "confidence": pair["confidence"],
                "grounds": grounds(pair),
                "evidence": [{"pieces": marked_pieces(e), "cited": cited(e["documents"])} for e in pair["evidence"]],
            }
            for pair in pairs
        ],
    }
    template, style, script = ((_PAGES / f"view.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js"))
    return Template(template).substitute(
        title=escape(title),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(data).replace("<", "\\u003c"),
    )
