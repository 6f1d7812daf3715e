"""Prints the `weak` rows of labels/statements.tsv: the paper's training instances from a checked project, as offsets.

python benchmarks/weak_labels.py PROJECT CORPUS...
"""

import hashlib
import sys
from pathlib import Path

import polars as pl

from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.ingest.sentences import document_spans, normalise, written_offset
from subevent.models.common.labels import BACKWARD, OTHER
from subevent.models.statements.labels import read_documents
from subevent.stages.check import decided
from subevent.stages.classifier import context_index, training_instances
from subevent.workspace import Workspace
from subevent.workspace.contents import open_corpus, open_shards

SEEDS = 1_200
SETTINGS = {"contexts": 2, "negatives": 0.7, "doubted": 0.0, "budget": 5_400}
"""Far fewer negatives than the paper's five for each positive, since the labelled passages abound in them."""


def is_for_training(document: str) -> bool:
    """Whether a document serves neither evaluation nor development."""
    digest = hashlib.sha256(document.encode()).digest()
    return bool(digest[0] % 5 and digest[1] % 3)


def weak_instances(workspace: Workspace) -> pl.DataFrame:
    """Return the instances in training documents, each with its `document` and `text`."""
    documents = (
        open_corpus(workspace).documents().select(document=pl.col("id").str.extract("#(.*)"), sentence="sentences")
    )
    places = documents.collect().filter(pl.col("document").map_elements(is_for_training, pl.Boolean))
    places = places.explode("sentence").sort("document").unique("sentence", keep="first")
    candidates, _ = decided(workspace)
    checked = candidates.filter(
        pl.min_horizontal("prior", "confidence") >= workspace.settings.check.threshold,
        pl.col("evidence").list.first().is_in(places["sentence"].implode()),
    )
    seeds = checked.select(PAIR_COLUMNS).sort(PAIR_COLUMNS).sample(SEEDS, seed=0)
    with open_shards(workspace) as shards:
        index = context_index(workspace, shards)
        table = training_instances(workspace, index, seeds, candidates.filter(pl.col("prior") < 0.1))
        return index.with_texts(table.join(places, on="sentence")).sort("document", "sentence", "wording")


def main(project: Path, *corpora: Path) -> None:
    instances = weak_instances(Workspace(project, classifier=SETTINGS, workers=1))
    texts = read_documents(corpora, set(instances["document"]))
    for document, sentence, spans, label in instances.select("document", "text", "spans", "label").rows():
        text = texts[document]
        start, end = next((a, b) for a, b in document_spans(text) if normalise(text[a:b]) == sentence)
        events = " ".join(str(start + written_offset(text[start:end], at)) for at in sorted(spans[::2]))
        claims = {OTHER: "1:2N 2:1N", BACKWARD: "1:2N 2:1Y"}.get(label, "1:2Y 2:1N")
        print(document.partition("/")[0], document, "training", "weak", f"{start}-{end}", events, claims, sep="\t")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
