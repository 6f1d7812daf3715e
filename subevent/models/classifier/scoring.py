"""Scoring sentences with a stored classifier, as shard work."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from subevent.device import current_device
from subevent.ingest.shards import Shards
from subevent.models.classifier.folder import read_details
from subevent.models.classifier.network import Classifier, load_classifier
from subevent.models.common.labels import CLASSES, labelled
from subevent.models.common.training import one_thread
from subevent.tables import write_table

_SENTENCES_PER_TASK = 500


@dataclass(frozen=True)
class StoredClassifier:
    """A reference to a stored classifier, small enough to travel with each task. A worker loads the weights once."""

    folder: Path
    precision: str
    fingerprint: str
    cut: float | None

    @classmethod
    def of(cls, folder: Path, precision: str) -> "StoredClassifier":
        details = read_details(folder)
        return cls(folder, precision, details["fingerprint"], details["cut"])

    def score(self, sentences: pl.DataFrame, shards: Shards) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """The probabilities and the label of each row's `text` and `spans`.

        The tasks depend on the rows alone and each runs on one thread, so the workers cannot change a score.
        """
        tasks = list(sentences.select("text", "spans").iter_slices(_SENTENCES_PER_TASK))
        runner = shards if shards.ray or current_device() == "cpu" else Shards()  # workers have no GPU
        with one_thread():  # here as well as in each task, since only here can the caller's threads be restored
            parts = runner.map(self._task, tasks, "Classifying")
        found = np.concatenate([np.zeros((0, len(CLASSES)), np.float32), *parts])
        return found, labelled(found, self.cut)

    def _task(self, sentences: pl.DataFrame) -> NDArray[np.float32]:
        with one_thread():
            classifier = _loaded(self, current_device())
            return classifier.probabilities(sentences["text"].to_list(), sentences["spans"].to_list())


@lru_cache(maxsize=1)
def _loaded(scorer: StoredClassifier, device: str) -> Classifier:
    return load_classifier(scorer.folder).for_scoring(scorer.precision)


class ScoreCache:
    """Keeps the scores of one run, so that the next with the same classifier need only score what is new.

    A score's last digits depend on its batch, so they are recalled only on request.
    """

    def __init__(self, scorer: StoredClassifier, shards: Shards, file: Path, recall: bool) -> None:
        self._scorer, self._shards, self._file = scorer, shards, file
        self._used = [pl.DataFrame(schema={"key": pl.UInt64, "found": pl.Array(pl.Float32, len(CLASSES))})]
        self._known = pl.read_parquet(file, glob=False) if recall and file.exists() else self._used[0]

    def score(self, sentences: pl.DataFrame) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """Return what `StoredClassifier.score` does, from the cache where it can."""
        model = pl.lit(f"{self._scorer.fingerprint} {self._scorer.precision}")
        keyed = sentences.select("text", "spans", key=pl.struct("text", "spans", model=model).hash())
        keyed = keyed.join(self._known, on="key", how="left", maintain_order="left")
        new, found = keyed["found"].is_null(), np.empty((len(keyed), len(CLASSES)), np.float32)
        found[~new.to_numpy()] = keyed["found"].drop_nulls().to_numpy()
        found[new.to_numpy()] = self._scorer.score(keyed.filter(new), self._shards)[0]
        self._used.append(keyed.select("key", found=pl.Series(found, dtype=pl.Array(pl.Float32, len(CLASSES)))))
        return found, labelled(found, self._scorer.cut)

    def save(self) -> None:
        write_table(pl.concat(self._used).unique("key", keep="first"), self._file)
