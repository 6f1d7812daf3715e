"""From instances to a stored classifier with its held-out report."""

from pathlib import Path

import polars as pl

from subevent.models.classifier import training, validation
from subevent.models.classifier.checkpoint import Checkpoint
from subevent.models.classifier.folder import FORMAT
from subevent.models.common.labels import labelled
from subevent.settings.classifier import ClassifierSettings


def fit(
    folder: Path, encoder: str, instances: pl.DataFrame, settings: ClassifierSettings, seed: int, checkpoint: Checkpoint
) -> None:
    """Write the classifier to `folder`. The checkpoint's key becomes its fingerprint."""
    taught, held_out = instances.filter(~pl.col("held_out")), instances.filter("held_out")
    classifier = training.untrained(encoder, settings, seed)
    training.train(classifier, taught, settings, seed, checkpoint)
    classifier.text.save(folder)
    classifier.for_scoring(settings.training_precision)
    found = classifier.probabilities(held_out["text"].to_list(), held_out["spans"].to_list())
    cut = validation.best_cut(held_out, found) if settings.fit_cut else None
    details = {
        "fingerprint": checkpoint.key,
        "max_tokens": settings.max_tokens,
        "margin": settings.margin,
        "cut": cut,
        "report": validation.report(held_out, labelled(found, cut)),
        "counts": {f"{kind}_sentences": count for kind, count in taught["kind"].value_counts().rows()},
    }
    FORMAT.save(folder, details, classifier.head)
