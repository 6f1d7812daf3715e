"""Parents grouped by the subevents that they share, at several granularities (subevent paper, section 6.3).

The paper draws these groups and names no method. Here parents are linked by the cosine of their subevent vectors,
Louvain's method divides that graph, and each group is divided again for the next level, so that levels nest.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import networkx as nx
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer

Subevents = Mapping[str, Mapping[str, float]]
"""Each parent's children, with their confidence."""

_NEIGHBOURS = 10
_PARENT_BLOCK_SIZE = 500
_EXAMPLES = 5


class Group(NamedTuple):
    group: str
    """`2.1` is the largest group within `2`, the second largest of all."""
    level: int
    size: int
    parents: list[str]
    """Its members, those with the most subevents first."""
    shared: list[str]
    """The subevents that most of the parents have."""


def group_parents(subevents: Subevents, levels: int, seed: int) -> list[Group]:
    """Return the groups, each followed by those within it. A parent that shares no subevent is in none."""
    parents = sorted(subevents)
    if not parents:
        return []
    graph = _sharing_graph([subevents[parent] for parent in parents])

    def divide(members: list[int], prefix: str, level: int) -> Iterator[Group]:
        parts = _communities(graph, members, seed)
        if level > 1 and len(parts) == 1:
            return
        for number, part in enumerate((part for part in parts if len(part) > 1), 1):
            names = sorted((parents[i] for i in part), key=lambda name: -len(subevents[name]))
            yield Group(f"{prefix}{number}", level, len(names), names, _shared(subevents, names))
            if level < levels:
                yield from divide(part, f"{prefix}{number}.", level + 1)

    return list(divide(sorted(graph), "", 1))


def _sharing_graph(children: list[Mapping[str, float]]) -> nx.Graph:
    """Link each parent to those most like it. A subevent that many parents have counts for little."""
    vectors = TfidfTransformer().fit_transform(DictVectorizer().fit_transform(children)).tocsr()
    transposed = vectors.T.tocsr()
    graph = nx.Graph()
    for start in range(0, len(children), _PARENT_BLOCK_SIZE):
        block = vectors[start : start + _PARENT_BLOCK_SIZE] @ transposed
        for row in range(block.shape[0]):
            cells = slice(block.indptr[row], block.indptr[row + 1])
            others, cosines = block.indices[cells], block.data[cells].round(9)
            best = [
                i for i in np.lexsort((others, -cosines))[: _NEIGHBOURS + 1] if others[i] != start + row and cosines[i]
            ]
            graph.add_weighted_edges_from((start + row, int(others[i]), float(cosines[i])) for i in best)
    return graph


def _communities(graph: nx.Graph, members: list[int], seed: int) -> list[list[int]]:
    """Return Louvain's communities among some nodes, largest first."""
    inside, part = set(members), nx.Graph()
    part.add_nodes_from(members)
    part.add_edges_from(edge for edge in graph.edges(members, data=True) if edge[1] in inside)
    found = nx.community.louvain_communities(part, seed=seed)
    return sorted(map(sorted, found), key=lambda community: (-len(community), community))


def _shared(subevents: Subevents, parents: list[str]) -> list[str]:
    counts = Counter(child for parent in parents for child in subevents[parent])
    return sorted((child for child in counts if counts[child] > 1), key=lambda child: (-counts[child], child))[
        :_EXAMPLES
    ]
