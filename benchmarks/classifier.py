"""Training and acquisition beside a plain Transformers loop, and the time that spaCy needs for the corpus.

python benchmarks/classifier.py PROJECT

The project must have been through `subevent acquire`. The plain loop has the same encoder, head and cropped
sentences, in float32, in batches of 16 in corpus order, on all cores. Loading the weights is timed on neither side.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import spacy
import torch

from subevent import assets
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.models.classifier import selection, training
from subevent.models.classifier.masking import Masked
from subevent.models.classifier.network import Classifier, load_classifier
from subevent.models.classifier.scoring import StoredClassifier
from subevent.models.common.labels import labelled
from subevent.stages.acquire import candidates_with_contexts
from subevent.workspace import Workspace
from subevent.workspace.contents import open_corpus, open_shards

BATCH = 16
TRAINED, VOTED, PARSED = 960, 5000, 1500


def timed(function: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return function(), time.perf_counter() - start


def batches(classifier: Classifier, sentences: pl.DataFrame) -> list[list[Masked]]:
    masked = classifier.masker(sentences["text"].to_list(), sentences["spans"].to_list())
    return [masked[start : start + BATCH] for start in range(0, len(masked), BATCH)]


def plain_training(classifier: Classifier, sentences: pl.DataFrame) -> None:
    optimiser = torch.optim.AdamW(classifier.requires_grad_().train().parameters(), 1e-5)
    labels = torch.tensor(sentences["label"].to_list(), device=classifier.device).split(BATCH)
    for batch, wanted in zip(batches(classifier, sentences), labels, strict=True):
        torch.nn.functional.cross_entropy(classifier(batch), wanted).backward()
        optimiser.step()
        optimiser.zero_grad()


@torch.inference_mode()
def plain_scores(classifier: Classifier, contexts: pl.DataFrame) -> np.ndarray:
    return torch.cat([classifier(batch).softmax(1) for batch in batches(classifier, contexts)]).cpu().numpy()


def compare_training(workspace: Workspace, contexts: pl.DataFrame) -> None:
    settings = workspace.settings.classifier.changed(epochs=1)
    sentences = contexts.sample(min(TRAINED, len(contexts)), seed=0).with_columns(label=pl.int_range(pl.len()) % 3)
    fresh = partial(training.untrained, workspace.resolve(settings.encoder), settings, 0)
    training.train(fresh(), sentences.head(2 * BATCH), settings, 0)
    _, plain = timed(partial(plain_training, fresh(), sentences))
    _, ours = timed(partial(training.train, fresh(), sentences, settings, 0))
    print(f"training on {len(sentences):,} sentences: plain {plain:.1f} s, ours {ours:.1f} s; {plain / ours:.1f} times")


def compare_acquisition(workspace: Workspace, candidates: pl.DataFrame, contexts: pl.DataFrame, shards: Any) -> None:
    settings, folder = workspace.settings.classifier, workspace.folder / "models" / "classifier"
    rule, scorer = selection.chosen_rule(settings), StoredClassifier.of(folder, settings.scoring_precision)
    sizes = contexts.group_by(PAIR_COLUMNS).len().sort(PAIR_COLUMNS).sample(fraction=1, shuffle=True, seed=0)
    contexts = contexts.join(
        sizes.filter(pl.col("len").cum_sum() <= VOTED), on=PAIR_COLUMNS, how="semi", maintain_order="left"
    )
    in_order = open_corpus(workspace).sentences().select(sentence="id").collect()
    in_order = in_order.join(contexts.with_row_index(), on="sentence", maintain_order="left_right")

    scorer.score(contexts.head(2000), shards)  # starts the workers
    scorer.score(contexts.head(1), shards)
    found, plain = timed(partial(plain_scores, load_classifier(folder).for_scoring("float32"), in_order))
    accepted, ours = timed(lambda: selection.vote(candidates, contexts, partial(scorer.score, shards=shards), rule))

    found = found[np.argsort(in_order["index"].to_numpy())]

    def looked_up(rows: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        return found[rows["index"].to_numpy()], labelled(found[rows["index"].to_numpy()], scorer.cut)

    expected = selection.vote(candidates, contexts.with_row_index(), looked_up, rule)
    pairs, differing = (
        contexts.n_unique(PAIR_COLUMNS),
        set(expected.select(PAIR_COLUMNS).rows()) ^ set(accepted.select(PAIR_COLUMNS).rows()),
    )
    print(
        f"voting on {pairs:,} pairs with {len(contexts):,} sentences: plain {plain:.1f} s, ours {ours:.1f} s; "
        f"{plain / ours:.1f} times; {len(expected):,} accepted; {1 - len(differing) / pairs:.2%} of verdicts the same"
    )


def estimate_parsing(workspace: Workspace) -> None:
    texts = open_corpus(workspace).sentences().collect()["text"]
    sample, pipeline = texts.sample(min(PARSED, len(texts)), seed=0), spacy.load(assets.spacy_model("en_core_web_sm"))
    _, seconds = timed(lambda: list(pipeline.pipe(sample)))
    whole = seconds * texts.str.len_chars().sum() / sample.str.len_chars().sum() / workspace.settings.workers
    print(f"spaCy's small pipeline, from {len(sample):,} sentences: {whole:.0f} s for the corpus on all cores")


def main(folder: str) -> None:
    workspace = Workspace(folder)
    with workspace.writing(), open_shards(workspace) as shards:
        rule = selection.chosen_rule(workspace.settings.classifier)
        candidates, contexts = candidates_with_contexts(workspace, rule, shards)
        compare_training(workspace, contexts)
        compare_acquisition(workspace, candidates, contexts, shards)
        estimate_parsing(workspace)


if __name__ == "__main__":
    main(sys.argv[1])
