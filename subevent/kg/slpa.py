"""Weighted Speaker-Listener Label Propagation (Xie et al., 2011; section 4.2.2), and the consensus of many runs.

A node's place in the order of listeners and all its draws follow from its own key. So a graph that gains a few nodes
keeps nearly all its communities, where one stream of random numbers would deal them anew.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, Self

import numba
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from subevent import progress

Nodes = NDArray[np.int32]
Keys = NDArray[np.uint64]
Labels = NDArray[np.int32]
"""A row for each node: its communities, strongest first, padded with -1."""

_MOST_LABELS = 8
_SPOKEN = 4
"""A node draws so many labels from its memory each round, and a listener hears one. They fit the CPU's cache."""


@dataclass(frozen=True)
class Graph:
    """Undirected. The weights of edges that join the same nodes add up."""

    keys: Keys
    """A number for each node, which it would have in any other graph too."""
    first: Nodes
    second: Nodes
    weights: NDArray[np.float32]

    def shuffled(self, seed: int, run: int) -> tuple[Self, Nodes]:
        """Return the graph with its nodes in random order, and each node's place in it.

        Listeners take their turns in that order, and so read the edges as they lie in memory.
        """
        keys = _seeded(self.keys, seed, run)
        places = np.argsort(np.argsort(keys)).astype(np.int32)
        return replace(self, keys=np.sort(keys), first=places[self.first], second=places[self.second]), places

    def adjacency(self) -> tuple[NDArray[np.int64], Nodes, NDArray[np.float32]]:
        one_way = coo_array((self.weights, (self.first, self.second)), shape=(len(self.keys),) * 2).tocsr()
        both = (one_way + one_way.T).tocsr()
        return both.indptr.astype(np.int64), both.indices.astype(np.int32), both.data.astype(np.float32)


def consensus(
    graph: Graph, runs: int, rounds: int, share: float, seed: int, workers: int
) -> tuple[Labels, NDArray[np.float64]]:
    """Communities, numbered from the largest, and for each edge the share of runs that put its ends together.

    With several runs, the communities come from one more, over the edges that most runs kept within a community.
    """
    together = np.zeros(len(graph.first))
    with ThreadPoolExecutor(workers) as threads:
        results = threads.map(lambda run: _run(graph, rounds, share, seed, run), range(runs))
        for labels in progress.track(results, "Finding communities", runs):
            together += _share_a_label(labels, graph.first, graph.second)
    agreement = together / runs
    if runs > 1:
        kept = agreement >= 0.5
        weights = (graph.weights * agreement)[kept].astype(np.float32)
        agreed = replace(graph, first=graph.first[kept], second=graph.second[kept], weights=weights)
        labels = _run(agreed, rounds, share, seed, runs)
    return _numbered_by_size(labels), agreement


def _run(graph: Graph, rounds: int, share: float, seed: int, run: int) -> Labels:
    """Each run has its own order of listeners, since an order favours some communities."""
    graph, places = graph.shuffled(seed, run)
    memory = _propagate(*graph.adjacency(), rounds, _seeded(graph.keys, run))
    return _frequent_labels(memory, share, min(_MOST_LABELS, int(1 / max(share, 1e-3))))[places]


def _seeded(keys: Keys, *seeds: int) -> Keys:
    return np.asarray(_mixed(keys ^ np.random.SeedSequence(seeds).generate_state(1, np.uint64)))


def _numbered_by_size(labels: Labels) -> Labels:
    sizes = np.bincount(labels[labels >= 0], minlength=len(labels))
    numbers = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.where(labels >= 0, numbers[labels], -1).astype(np.int32)


@numba.njit(cache=True, inline="always")
def _mixed(value: Any) -> Any:
    """Scramble 64 bits, or an array of such, with the last step of SplitMix64 (Steele et al., 2014)."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@numba.njit(cache=True, nogil=True)
def _propagate(offsets: NDArray, neighbours: Nodes, weights: NDArray, rounds: int, keys: Keys) -> Labels:
    """Each round, every node hears a label from each neighbour's memory, and remembers the weightiest."""
    size = len(keys)
    memory, spoken = np.empty((size, rounds + 1), np.int32), np.empty((size, _SPOKEN), np.int32)
    for node in range(size):
        memory[node, 0] = spoken[node] = node
    votes, heard = np.zeros(size, np.float32), np.empty(size + 1, np.int32)
    for turn in range(1, rounds + 1):
        for listener in range(size):
            start, count = offsets[listener], offsets[listener + 1] - offsets[listener]
            draw = _mixed(keys[listener] + np.uint64(turn))
            # Apart from the tally, so that the processor can overlap these scattered reads.
            for k in range(count):
                heard[k] = spoken[neighbours[start + k], draw % np.uint64(_SPOKEN)]
            for k in range(count):
                votes[heard[k]] += weights[start + k]
            best, most = listener, np.float32(0)
            for label in heard[:count]:
                total, votes[label] = votes[label], 0
                if total > most or (total == most > 0 and _mixed(keys[label] ^ draw) > _mixed(keys[best] ^ draw)):
                    best, most = label, total
            memory[listener, turn] = best
            for slot in range(_SPOKEN):
                draw = _mixed(draw + np.uint64(1))
                spoken[listener, slot] = memory[listener, draw % np.uint64(turn + 1)]
    return memory


@numba.njit(cache=True, nogil=True)
def _frequent_labels(memory: Labels, share: float, most: int) -> Labels:
    labels = np.full((len(memory), most), -1, np.int32)
    counts = np.zeros(len(memory), np.int32)
    for node in range(len(memory)):
        for label in memory[node]:
            counts[label] += 1
        for slot in range(most):
            best = memory[node, 0]
            for label in memory[node]:
                if counts[label] > counts[best]:
                    best = label
            if counts[best] == 0 or (slot and counts[best] < share * memory.shape[1]):
                break
            labels[node, slot], counts[best] = best, 0
        for label in memory[node]:
            counts[label] = 0
    return labels


@numba.njit(cache=True, nogil=True)
def _share_a_label(labels: Labels, first: Nodes, second: Nodes) -> NDArray[np.bool_]:
    shared = np.zeros(len(first), np.bool_)
    for edge in range(len(first)):
        for one in labels[first[edge]]:
            for other in labels[second[edge]]:
                shared[edge] |= one >= 0 and one == other
    return shared
