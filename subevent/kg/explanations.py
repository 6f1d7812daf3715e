"""Why a pair is believed or was turned down: its counts, communities, definitions and sentences."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from subevent.cypher import statement
from subevent.kg.connection import Connection, Rows


def judged_pairs(connection: Connection, parents: Sequence[str], children: Sequence[str], rejected: bool) -> Rows:
    """Return the subevent edges, and on request rejected candidates, from any of `parents` to any of `children`."""
    query = statement("read/explanations", types="HAS_SUBEVENT|CANDIDATE" if rejected else "HAS_SUBEVENT")
    return connection.read(query, parents=list(parents), children=list(children))


def related_pairs(connection: Connection, sources: Sequence[str], targets: Sequence[str]) -> Rows:
    """Return the `BEFORE` and `CAUSES` edges from any of `sources` to any of `targets`, each with its `relation`."""
    return connection.read(statement("read/relation_explanations"), parents=list(sources), children=list(targets))


def with_sentences(connection: Connection, pairs: Rows) -> Rows:
    """Replace each `evidence` id of the pairs by a `sentence`, `parent_span`, `child_span` and `documents`."""
    ids = sorted({id for pair in pairs for id in pair["evidence"]})
    sentences = {row["id"]: row for row in connection.read(statement("read/sentences"), ids=ids)}

    def evidence(pair: dict[str, Any]) -> Rows:
        return [
            {
                "sentence": sentences[id]["text"],
                "parent_span": pair["spans"][4 * i : 4 * i + 2],
                "child_span": pair["spans"][4 * i + 2 : 4 * i + 4],
                "documents": sentences[id]["documents"],
            }
            for i, id in enumerate(pair["evidence"])
            if id in sentences
        ]

    return [
        {name: value for name, value in pair.items() if name != "spans"} | {"evidence": evidence(pair)}
        for pair in pairs
    ]


def marked_pieces(evidence: Mapping[str, Any]) -> list[tuple[str, str | None]]:
    """Cut an evidence sentence at its triggers. Each piece has the role `parent`, `child` or None."""
    text = evidence["sentence"]
    spans = {role: span for role in ("parent", "child") if (span := evidence[f"{role}_span"])}
    cuts = sorted({0, len(text), *(cut for span in spans.values() for cut in span)})
    return [
        (text[start:end], next((role for role, (first, last) in spans.items() if first <= start < last), None))
        for start, end in pairwise(cuts)
    ]


def grounds(pair: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Return a pair's verdict and what it rests on, as headings with a line of text each."""
    if pair.get("relation", "subevent") != "subevent":
        return [("confidence", f"{pair['confidence']:.2f}"), ("support", str(pair["support"] or 0))]
    verdict = f"accepted (source: {pair['source']})" if pair["accepted"] else f"rejected: {pair['reason']}"
    patterns = f" ({', '.join(pair['patterns'])})" if pair["patterns"] else ""
    lines = [
        ("verdict", verdict),
        ("confidence", f"{pair['confidence']:.2f}"),
        ("support", f"{pair['support']}{patterns}"),
    ]
    if pair["agreement"] is not None:
        parents, children = pair["parent_communities"], pair["child_communities"]
        shared = sorted(set(parents) & set(children))
        membership = f"parent {_listed(parents)}; child {_listed(children)}; shared {_listed(shared)}"
        lines.append(("communities", f"{membership}; together in {pair['agreement']:.0%} of SLPA runs"))
    definitions = [f"{each['synset']}, “{each['gloss']}” (weight {each['weight']:.2f})" for each in pair["definitions"]]
    return lines + [("definition", text) for text in definitions or ["no definition of the parent suggests the child"]]


def cited(documents: Sequence[Mapping[str, Any]], most: int = 3) -> str:
    """Name the documents that have a sentence."""
    names = [", ".join(filter(None, (each["id"], each["title"], each["date"]))) for each in documents[:most]]
    return "; ".join(names) + (f"; and {len(documents) - most:,} more" if len(documents) > most else "")


def _listed(communities: Sequence[int]) -> str:
    return ", ".join(map(str, communities)) or "none"
