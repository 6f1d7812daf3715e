"""The pair scorer: networks that judge the phrases, and a logistic model that adds the corpus's signals.

It works in double precision, so that the pairs beside which one is judged cannot change its rounded confidence.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from scipy.special import expit, logit, ndtr, softmax

from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.models.scorer.phrase_features import Pairs
from subevent.models.scorer.signals import SIGNALS, signals
from subevent.vectors import WordVectors

Doubles = NDArray[np.float64]

WEIGHTS = Path(__file__).with_name("weights.safetensors")
CLASSES = "YEST"
"""A subevent; no event; the same or a larger event; only near in time."""

_DOUBTS = {
    "Y": "plausible, but not certain enough",
    "E": "the {} is probably no event here",
    "S": "probably the same event twice, or the child is the larger one",
    "T": "the events probably only coincide in time, or follow one another",
}
_SURE_PARENT, _SURE_CHILD = "[attack]", "[kill] people"
_PAIR_BATCH_SIZE = 16_384
_LEAST_CHANCE = 1e-5


@dataclass(frozen=True)
class Scorer:
    weights: dict[str, Doubles]
    """`signal_means`, the `calibration`, and each `network.PairNetwork` under `networks.0` and so on."""

    @staticmethod
    def load(path: Path = WEIGHTS) -> "Scorer":
        return Scorer({name: values.astype(np.float64) for name, values in load_file(path).items()})

    def save(self, path: Path) -> None:
        save_file({name: values.astype(np.float16) for name, values in self.weights.items()}, path)

    def judge(self, candidates: pl.DataFrame, vectors: WordVectors) -> pl.DataFrame:
        """Add `confidence` and `doubt` to a table that has `source` and `target`, and whatever else is known."""
        return self.with_signals(candidates, self.judge_phrases(candidates, vectors))

    def with_signals(self, candidates: pl.DataFrame, judged: pl.DataFrame) -> pl.DataFrame:
        """Finish `judge`, given `judge_phrases` for the same rows."""
        confidence = self._calibrated(judged["chance"].to_numpy(), signals(candidates))
        return candidates.with_columns(confidence=confidence, doubt=judged["doubt"])

    def prior(self, parents: list[str], children: list[str], vectors: WordVectors) -> Doubles:
        """Return the confidence of pairs of which only the phrases are known."""
        unknown = pl.DataFrame(schema=SIGNALS).clear(len(parents))
        return self._calibrated(self.classes(parents, children, vectors)[:, 0], unknown)

    def _calibrated(self, chances: Doubles, known: pl.DataFrame) -> Doubles:
        inputs = calibration_inputs(chances, known, self.weights["signal_means"])
        return expit(self._linear("calibration", inputs))[:, 0].round(3)

    def judge_phrases(self, pairs: pl.DataFrame, vectors: WordVectors) -> pl.DataFrame:
        """Return each pair with the `chance` that it is a subevent and the `doubt` about it, from its phrases alone."""
        classes = self.classes(pairs["source"].to_list(), pairs["target"].to_list(), vectors)
        doubts = np.array([_DOUBTS[name] for name in CLASSES], object)[classes.argmax(1)]
        no_event = doubts == _DOUBTS["E"]
        doubts[no_event] = self._doubted_phrases(pairs.filter(no_event), vectors)
        doubt = pl.Series(doubts.tolist(), dtype=pl.String)
        return pairs.select(PAIR_COLUMNS).with_columns(chance=classes[:, 0], doubt=doubt)

    def classes(self, parents: list[str], children: list[str], vectors: WordVectors) -> Doubles:
        """Return the networks' mean probability of each of `CLASSES`."""
        networks = sorted({name.removesuffix(".pair.1.bias") for name in self.weights if name.endswith(".pair.1.bias")})
        parts = [np.empty((0, len(CLASSES)))]
        for start in range(0, len(parents), _PAIR_BATCH_SIZE):
            batch = slice(start, start + _PAIR_BATCH_SIZE)
            pairs = Pairs.of(parents[batch], children[batch], vectors)
            parts.append(np.mean([self._network(name, pairs) for name in networks], axis=0))
        return np.concatenate(parts)

    def _network(self, name: str, pairs: Pairs) -> Doubles:
        def side(layer: str, rows: NDArray[np.int64]) -> Doubles:
            distinct, back = np.unique(rows, return_inverse=True)
            return _gelu(self._linear(f"{name}.{layer}.1", pairs.phrases[distinct]))[back]

        parent, child = side("parent", pairs.parents), side("child", pairs.children)
        hidden = _gelu(self._linear(f"{name}.pair.1", np.hstack([parent, child, parent * child, pairs.cosines])))
        return softmax(self._linear(f"{name}.pair.3", hidden), axis=1)

    def _linear(self, name: str, values: NDArray[np.floating]) -> Doubles:
        return values @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _doubted_phrases(self, pairs: pl.DataFrame, vectors: WordVectors) -> list[str]:
        """Say which phrase of each pair seems less like an event, once it is paired with a sure one."""
        parents, children = (pairs[end].unique().to_list() for end in PAIR_COLUMNS)
        trials = parents + [_SURE_PARENT] * len(children), [_SURE_CHILD] * len(parents) + children
        no_event = dict(
            zip(zip(*trials, strict=True), self.classes(*trials, vectors)[:, CLASSES.index("E")], strict=True)
        )
        return [
            _DOUBTS["E"].format("parent" if no_event[parent, _SURE_CHILD] > no_event[_SURE_PARENT, child] else "child")
            for parent, child in pairs.select(PAIR_COLUMNS).iter_rows()
        ]


@cache
def shipped_scorer() -> Scorer:
    return Scorer.load()


def calibration_inputs(chances: NDArray[np.floating], table: pl.DataFrame, means: Doubles) -> Doubles:
    """Return the networks' log-odds beside the centred signals. A missing signal counts as an average one."""
    values = table.select(SIGNALS).cast(pl.Float64).to_numpy()
    return np.column_stack([logit(chances.clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)), np.nan_to_num(values - means)])


def _gelu(values: Doubles) -> Doubles:
    return values * ndtr(values)
