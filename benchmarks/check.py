"""The semantic check on the published candidates, beside plain ways of doing the same work.

    python benchmarks/check.py PUBLISHED_KB_FOLDER [default|paper]

Needs the `benchmarks` extra. The slow peers are timed on a part of their work, and scaled.
"""

import random
import sys
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
import polars as pl
from cdlib.algorithms.internal.SLPA_nx import slpa_nx
from measuring import Memory, compare, timed

from subevent import Phrase, Project
from subevent.kg import semantic_check, similarity
from subevent.kg.semantic_check import Checked
from subevent.kg.slpa import Graph, consensus
from subevent.stages.base import Job
from subevent.stages.check import CHECK
from subevent.vectors import WordVectors
from subevent.workspace import Workspace
from subevent.workspace.contents import word_vectors

LOOP_PHRASES = 1_200
PEER_ROUNDS = 3
ROUNDS = 60
MERGE_EDGES = 200_000
MERGE = """
UNWIND $rows AS row
MATCH (a:Event {phrase: row.source}), (b:Event {phrase: row.target})
MERGE (a)-[r:SIMILAR_TO]->(b) SET r.weight = row.weight, r.managed = true
"""


def plain_similarity(phrases: list[str], vectors: WordVectors, threshold: float) -> list[tuple[int, int]]:
    """Pair by pair, with every phrase's mean vector computed beforehand."""
    means = list(similarity.PhraseWords.of(phrases, vectors).means().astype(np.float64))
    return [(i, j) for i, a in enumerate(means) for j in range(i + 1, len(means)) if a.dot(means[j]) > threshold]


def as_published(phrases: list[str], vectors: WordVectors, threshold: float) -> list[tuple[int, int]]:
    """Pair by pair and word by word, as section 4.2.1 describes it."""
    split = [[w for w in (p.trigger, p.argument) if w in vectors.index] for p in map(Phrase.split, phrases)]
    units = [list(vectors.mean_units([[word] for word in words]).astype(np.float64)) for words in split]
    return [
        (i, j)
        for i, first in enumerate(units)
        for j in range(i + 1, len(units))
        if (cosines := [a.dot(b) for a in first for b in units[j]]) and sum(cosines) / len(cosines) > threshold
    ]


def time_similarity(phrases: list[str], vectors: WordVectors, threshold: float) -> None:
    def ours(some: list[str]) -> pl.DataFrame:
        return similarity.similar_pairs(similarity.PhraseWords.of(some, vectors), threshold)

    part = sorted(random.Random(0).sample(phrases, LOOP_PHRASES))
    expected = ours(part).select("first", "second").rows()
    edges, seconds = timed(lambda: ours(phrases))
    scale = len(phrases) * (len(phrases) - 1) / (len(part) * (len(part) - 1))
    for name, loop in (("word by word", as_published), ("over mean vectors", plain_similarity)):
        found, peer = timed(lambda loop=loop: loop(part, vectors, threshold))
        note = f"{len(phrases):,} phrases, {len(edges):,} edges; identical on the part: {found == expected}"
        compare(f"Similarity, against a loop {name}", peer * scale, seconds, note)


def time_slpa(graph: Graph) -> float:
    """Returns the time of cdlib's one run. No label reaches a share of 2, which spares it its last step."""
    network = nx.Graph()
    network.add_edges_from(zip(graph.first.tolist(), graph.second.tolist(), strict=True))
    peer = timed(lambda: slpa_nx(network, PEER_ROUNDS, 2))[1] * ROUNDS / PEER_ROUNDS
    compare(
        "One SLPA run", peer, timed(lambda: consensus(graph, 1, ROUNDS, 0.3, 0, 1))[1], f"{len(graph.first):,} edges"
    )
    return peer


def time_load(job: Job, checked: Checked) -> None:
    """The same edges into the same warm server, which has the nodes and the other edges."""
    edges = checked.similar_to.head(MERGE_EDGES)
    with job.writing_graph() as store:
        store.sync_edges("SIMILAR_TO", edges.clear())
        ours = timed(lambda: store.sync_edges("SIMILAR_TO", edges))[1]
        store.sync_edges("SIMILAR_TO", edges.clear())
        write = store.connection.write
        peer = timed(lambda: [write(MERGE, rows=batch.to_dicts()) for batch in edges.iter_slices(10_000)])[1]
    compare("Graph load", peer, ours, f"{len(edges):,} edges")


def main(folder: Path, preset: str = "default") -> None:
    with tempfile.TemporaryDirectory() as scratch, Project(Path(scratch) / "project", preset=preset) as project:
        project.import_pairs([folder / "valid_pairs.txt", folder / "invalid_pairs.txt"])
        try:
            project.db_start()
            with Memory() as memory:
                counts, whole = timed(project.check)
            job = Job(Workspace(project.folder), "benchmark", "done")
            checked = Checked.load(project.folder / "derived" / "check")
            threshold = CHECK.result(job.workspace).similarity
            time_similarity(checked.events["phrase"].to_list(), word_vectors(job.workspace), threshold)
            peer = time_slpa(semantic_check.as_graph(checked))
            compare("All of check, against cdlib's one run", peer, whole, f"{memory.python:.1f} GB; {counts}")
            time_load(job, checked)
        finally:
            project.db_stop()


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
