"""An epoch of the default recipe against an epoch of pair-by-pair fine-tuning of the same encoder.

python benchmarks/relations.py HIEVE_FOLDER [--documents 20] [--batches 4]

Fine-tuning is timed on a few random batches of each scope and scaled to all the pairs of the same documents.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from subevent.cli.output import Format, print_rows
from subevent.device import current_device
from subevent.experiments.relations.task import read_tasks
from subevent.ingest.parser import load_parser
from subevent.models.common.training import shuffled
from subevent.models.relations.document import SCOPES
from subevent.models.relations.document_scorer import DocumentScorer, Sizes
from subevent.models.relations.example import Example
from subevent.models.relations.pair_classifier import PairClassifier
from subevent.models.relations.preparing import Preparer
from subevent.models.relations.training import new_trainer
from subevent.settings import Settings


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def fine_tuning_epoch(examples: list[Example], encoder: str, sampled: int) -> float:
    total = 0.0
    for scope in SCOPES:
        classifier = PairClassifier(encoder, scope, 0).to(current_device())
        trainer, batches = new_trainer(classifier, 2e-5), shuffled(classifier.batches(examples, training=True))
        trainer.epoch(batches[-1:])  # warms up
        total += seconds(partial(trainer.epoch, batches[:sampled])) * len(batches) / len(batches[:sampled])
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--dataset", default="hieve")
    parser.add_argument("--documents", type=int, default=20)
    parser.add_argument("--batches", type=int, default=4)
    options, settings = parser.parse_args(), Settings.load()
    task = read_tasks(options.path, options.dataset, limit=options.documents)[0]
    preparer = Preparer(settings.relations.encoder, settings.ingest.parser)
    _ = preparer.reader, load_parser(settings.ingest.parser)  # neither side is charged for loading

    examples: list[Example] = []
    encoding = seconds(lambda: examples.extend(task.examples(preparer, "document")))
    scorer = DocumentScorer(Sizes.of(examples[0]), task.exhaustive).to(current_device())
    scorer.calibrate(examples)
    trainer = new_trainer(scorer, settings.relations.learning_rate)
    epoch = seconds(lambda: trainer.epoch(scorer.batches(examples, training=True)))
    peer = fine_tuning_epoch(examples, settings.relations.encoder, options.batches)

    times = {
        "pair by pair": peer,
        "default, with parsing and encoding": encoding + epoch,
        "default, later epochs": epoch,
    }
    pairs = sum(map(len, task.instances))
    rows = [
        {"epoch": name, "pairs": pairs, "seconds": t, "times_as_fast": round(peer / t)} for name, t in times.items()
    ]
    print_rows(rows, Format.TABLE)


if __name__ == "__main__":
    main()
