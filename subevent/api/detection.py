"""Training and scoring the typed event detector."""

from pathlib import Path
from typing import Any

from subevent.errors import InputError
from subevent.experiments.detection import protocol
from subevent.experiments.detection.datasets import read_dataset
from subevent.models.detector.training import train
from subevent.stages import detector as training
from subevent.stages.event_types import TYPES
from subevent.stages.publish import PUBLISH
from subevent.stages.runner import running
from subevent.workspace import PathLike, Rows, Workspace


def train_detector(
    workspace: Workspace,
    path: PathLike | None,
    dataset: str | None,
    dictionary: PathLike | None,
    split: PathLike | None,
) -> dict[str, Any]:
    if (path is None) != (dataset is None) or (split is not None and path is None):
        raise InputError("A corpus needs both its path and --dataset NAME, such as minion or ace.")
    files = {"path": path, "dictionary": dictionary, "split": split}
    inputs = {name: str(Path(file).expanduser().resolve()) for name, file in files.items() if file is not None}
    inputs |= {"dataset": dataset} if dataset else {}
    with running(workspace) as runner:
        sizes = runner.update(training.DetectorTraining(workspace, inputs)).sizes
        return sizes | (runner.update(TYPES).counts() if PUBLISH.last_run(workspace) else {})


def evaluate_detection(
    workspace: Workspace,
    path: PathLike,
    dataset: str,
    dictionary: PathLike | None,
    split: PathLike | None,
    review: PathLike | None,
    train_share: float,
) -> Rows:
    corpus = read_dataset(path, dataset, split).with_test_part()
    drawn = corpus.drawn_training(train_share, workspace.settings.seed)
    edits = training.optional_review(Path(review).expanduser() if review else None, corpus.training).edits
    knowledge = training.knowledge(workspace, training.optional_dictionary(dictionary), edits)
    taught, test = training.examples(workspace, drawn), training.examples(workspace, corpus.test)
    detector, _ = train(taught, knowledge, training.detector_settings(workspace))
    return protocol.evaluate(detector, taught, test, workspace.settings.seed)
