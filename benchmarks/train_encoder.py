"""Train the shipped event encoder on the graph of a project that has been ingested and checked.

python benchmarks/train_encoder.py PROJECT
"""

import sys
import tempfile
from pathlib import Path

from subevent import vectors
from subevent.models.embeddings import shipped
from subevent.models.embeddings.edges import Edges
from subevent.models.embeddings.encoder import numbered_edges
from subevent.models.embeddings.pipeline import train
from subevent.models.embeddings.words import word_centre
from subevent.phrase import Phrase
from subevent.settings import Settings
from subevent.settings.embeddings import EmbeddingSettings
from subevent.stages.encoder import graph_events, graph_steps
from subevent.stages.publish import accepted_edges
from subevent.workspace import Workspace

SETTINGS = EmbeddingSettings(start="random", epochs=6, test_edges=0)
SEED = 13


def main(workspace: Workspace) -> None:
    edges, words = Edges.of(accepted_edges(workspace, "subevent").rows()), vectors.load()
    details = {"parser": Settings().ingest.parser, "fingerprint": "shipped"}
    with tempfile.TemporaryDirectory() as scratch:
        trained = train(Path(scratch) / "encoder", edges, words, SETTINGS, SEED, workspace.settings.workers, **details)
    phrases, *named = graph_events(workspace)
    pairs, further = numbered_edges(phrases, *named)
    graph = {"details": trained.details, "phrases": phrases, "pairs": pairs, "further": further}
    graph["steps"] = graph_steps(workspace)
    centre = word_centre(words, map(Phrase.split, edges.phrases))
    shipped.write(shipped.WEIGHTS, shipped.Start(trained.network, trained.scorer, centre), graph)
    counts = ", ".join(f"{len(each):,} {name}" for name, each in ({"subevent": pairs} | further).items())
    print(f"{len(phrases):,} events; {counts} edges; {shipped.WEIGHTS.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(Workspace(sys.argv[1]))
