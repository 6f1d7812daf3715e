"""Scoring detectors as the pattern paper does: a trigger is right if its span and subtype are."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from subevent.experiments import metrics
from subevent.experiments.detection import baselines
from subevent.models.detector.context import TrainingSentence
from subevent.models.detector.detector import Detector
from subevent.models.detector.records import Detection, GoldEvent

Predictions = Sequence[Sequence[Detection]]

_COMPARED_WITH = {"maxent": "lexicon", "patterns": "lexicon", "expanded": "patterns", "best": "patterns"}


def evaluate(
    detector: Detector, training: Sequence[TrainingSentence], test: Sequence[TrainingSentence], seed: int
) -> list[dict[str, Any]]:
    contexts = [example.context for example in test]
    systems = {
        "lexicon": baselines.lexicon(training, contexts),
        "maxent": baselines.local_maxent(training, contexts),
        "patterns": detector.without_expansion().detect(contexts),
        "expanded": detector.without_encoder().detect(contexts),
        "best": detector.detect(contexts),
    }
    return report(systems, training, test, seed)


def report(
    systems: Mapping[str, Predictions],
    training: Sequence[TrainingSentence],
    test: Sequence[TrainingSentence],
    seed: int,
) -> list[dict[str, Any]]:
    """A row for each system, with 95% intervals from resampling the test documents.

    A trigger is unseen if its lower-cased text is never that of a training trigger.
    """
    seen = {_text(example, event) for example in training for event in example.events}
    unseen = [{event[:3] for event in example.events if _text(example, event) not in seen} for example in test]
    counts = {name: _counts(test, found) for name, found in systems.items()}
    rows = []
    for name, found in systems.items():
        interval = metrics.paired_bootstrap(0 * counts[name], counts[name], seed)  # its gain over finding nothing
        recalled = sum(len(gold & {each[:3] for each in guess}) for gold, guess in zip(unseen, found, strict=True))
        row = {
            "system": name,
            "scope": "all",
            **metrics.scores(*counts[name].sum(axis=0)).columns(),
            "f1_low": round(interval.low, 1),
            "f1_high": round(interval.high, 1),
            "unseen_recall": round(100 * recalled / total, 1) if (total := sum(map(len, unseen))) else None,
        }
        if (other := _COMPARED_WITH.get(name)) in counts:
            gain = metrics.paired_bootstrap(counts[other], counts[name], seed)
            row |= {
                "versus": other,
                **dict(zip(("gain", "gain_low", "gain_high"), (round(x, 1) for x in gain), strict=True)),
            }
        rows.append(row)
    return rows


def _text(example: TrainingSentence, event: GoldEvent) -> str:
    return " ".join(example.context.parse.words[event.first : event.last + 1]).lower()


def _counts(test: Sequence[TrainingSentence], found: Predictions) -> Any:
    """Correct, predicted and gold triggers for each document."""
    documents = {name: i for i, name in enumerate(sorted({example.document for example in test}))}
    counts = np.zeros((len(documents), 3), dtype=np.int64)
    for example, detections in zip(test, found, strict=True):
        gold = {(event.first, event.last, event.type) for event in example.events}
        guessed = {(each.first, each.last, each.type) for each in detections}
        counts[documents[example.document]] += len(gold & guessed), len(guessed), len(gold)
    return counts
