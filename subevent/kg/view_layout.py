"""Where the boxes of a page's graph stand, by Graphviz's layered layout. Lengths are pixels, and points to Graphviz."""

from itertools import pairwise
from typing import NamedTuple

import pygraphviz

from subevent.kg.surroundings import Surroundings
from subevent.phrase import Phrase

_BOX_HEIGHT, _ROW_GAP, _COLUMN_GAP = 25, 5, 70
_CHARACTER_WIDTH, _PADDING, _WIDEST = 8, 20, 260
_INCH = 72


class Box(NamedTuple):
    """A box's middle, measured from the graph's lower left corner, and its width."""

    x: float
    y: float
    width: int


def boxes(drawn: Surroundings) -> dict[str, Box]:
    """Return each phrase's box: a column for each role, in an order that keeps arrows short and seldom crossing."""
    columns = list(drawn.columns.values())
    places = {phrase: place for place, column in enumerate(columns) for phrase in column}
    numbers = {phrase: number for number, phrase in enumerate(places)}
    lengths = [max(len(Phrase.split(phrase).name) for phrase in column) for column in columns]
    widths = [min(_WIDEST, _PADDING + _CHARACTER_WIDTH * length) for length in lengths]
    # Graphviz is given no text, so it needs no fonts and cannot misread a name.
    graph = pygraphviz.AGraph(
        directed=True, rankdir="LR", splines="none", nodesep=_ROW_GAP / _INCH, ranksep=_COLUMN_GAP / _INCH
    )
    graph.node_attr.update(label="", shape="box", fixedsize=True, height=_BOX_HEIGHT / _INCH)
    for column, width in zip(columns, widths, strict=True):
        graph.add_nodes_from(map(numbers.get, column), width=width / _INCH)
        graph.add_subgraph(list(map(numbers.get, column)), rank="same")
    for left, right in pairwise(columns):
        graph.add_edge(numbers[left[0]], numbers[right[0]], weight=0)
    for edge in drawn.edges:
        left_end, right_end = sorted((edge["parent"], edge["child"]), key=places.__getitem__)
        if places[right_end] - places[left_end] == 1:
            graph.add_edge(numbers[left_end], numbers[right_end], weight=1)
    graph.layout("dot")
    middles = {phrase: graph.get_node(number).attr["pos"].split(",") for phrase, number in numbers.items()}
    return {phrase: Box(float(x), float(y), widths[places[phrase]]) for phrase, (x, y) in middles.items()}
