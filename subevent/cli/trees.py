"""Hierarchies, explanations and groups as trees."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.text import Text
from rich.tree import Tree

from subevent.cli.output import console
from subevent.kg.explanations import cited, grounds, marked_pieces
from subevent.progress import printable

Row = Mapping[str, Any]

_TRIGGER_STYLES = {"parent": "bold cyan", "child": "bold yellow"}
_PARENTS_NAMED = 5


def _line(*pieces: str | tuple[str, str]) -> Text:
    """Pieces of text, each alone or with a style."""
    styled = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
    return Text.assemble(*((printable(text).replace("\n", " "), style) for text, style in styled))


def print_hierarchy(edges: Sequence[Row], near: str, far: str) -> None:
    """A tree from each starting phrase. An event's branches are drawn once, where it is nearest to the start."""
    roots = {edge[near]: Tree(_line((edge[near], "bold"))) for edge in edges if edge["level"] == 1}
    branches, expanded = dict(roots), {edge[near] for edge in edges}
    for edge in edges:
        repeat = ", expanded elsewhere" if edge[far] in branches and edge[far] in expanded else ""
        weight = (
            f"score {edge['score']:.2f}" if "score" in edge else f"{edge['confidence']:.2f}, support {edge['support']}"
        )
        facts = f"  {weight}, {edge['source']}{repeat}"
        branches.setdefault(edge[far], branches[edge[near]].add(_line(edge[far], (facts, "dim"))))
    console().print(*roots.values())


def print_explanation(pair: Row) -> None:
    link = " → " if pair["relation"] == "subevent" else f" {pair['relation'].upper()} "
    tree = Tree(_line((pair["parent"], _TRIGGER_STYLES["parent"]), link, (pair["child"], _TRIGGER_STYLES["child"])))
    for heading, text in grounds(pair):
        tree.add(_line((f"{heading}: ", "bold"), text))
    sentences = tree.add(_line(("evidence:", "bold"), "" if pair["evidence"] else " the graph has no sentence for it"))
    for evidence in pair["evidence"]:
        pieces = [(f"[{text}]", _TRIGGER_STYLES[role]) if role else text for text, role in marked_pieces(evidence)]
        sentences.add(_line(*pieces)).add(_line((cited(evidence["documents"]), "dim")))
    console().print(tree)


def print_groups(groups: Sequence[Row]) -> None:
    branches: dict[str, Tree] = {}
    roots: list[Tree] = []
    for group in groups:
        more = f" and {group['size'] - _PARENTS_NAMED:,} more" if group["size"] > _PARENTS_NAMED else ""
        label = _line((f"{group['group']}  ", "bold"), ", ".join(group["parents"][:_PARENTS_NAMED]) + more)
        branch = branches[group["group"]] = Tree(label + "\n" + _line((f"share {', '.join(group['shared'])}", "dim")))
        outer = branches.get(group["group"].rpartition(".")[0])
        (outer.children if outer else roots).append(branch)
    console().print(*roots)
