"""The pair scorer: networks that judge the phrases, and a logistic model that adds the corpus's signals."""

from pathlib import Path

import numpy as np
import polars as pl
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from subevent.models.scorer.network import CLASSES, PairNetwork, Pairs
from subevent.models.scorer.signals import SIGNALS, signals
from subevent.models.scorer.weights import WEIGHTS
from subevent.vectors import WordVectors

_DOUBTS = {
    "Y": "plausible, but not certain enough",
    "E": "the {} is probably no event here",
    "S": "probably the same event twice, or the child is the larger one",
    "T": "the events probably only coincide in time, or follow one another",
}
_SURE_PARENT, _SURE_CHILD = "[attack]", "[kill] people"
_PAIR_BATCH_SIZE = 16_384


class Scorer(nn.Module):
    signal_means: Tensor

    def __init__(self, features: int, networks: int) -> None:
        super().__init__()
        self.networks = nn.ModuleList(PairNetwork(features) for _ in range(networks))
        self.calibration = nn.Linear(1 + len(SIGNALS), 1)
        self.register_buffer("signal_means", torch.zeros(len(SIGNALS)))

    def inputs(self, classes: Tensor, table: pl.DataFrame) -> Tensor:
        """The networks' log-odds beside the centred signals. A missing signal counts as an average one."""
        values = torch.tensor(table.select(SIGNALS).cast(pl.Float32).to_numpy())
        return torch.cat([classes[:, :1].logit(1e-5), (values - self.signal_means).nan_to_num(0)], dim=1)

    @torch.inference_mode()
    def judge(self, candidates: pl.DataFrame, vectors: WordVectors) -> pl.DataFrame:
        """Add `confidence` and `doubt` to a table that has `source` and `target`, and whatever else is known."""
        classes = self._classes(candidates["source"].to_list(), candidates["target"].to_list(), vectors)
        confidence = self.calibration(self.inputs(classes, signals(candidates))).sigmoid()[:, 0]
        doubts = np.array([_DOUBTS[name] for name in CLASSES], object)[classes.argmax(1).numpy()]
        no_event = doubts == _DOUBTS["E"]
        doubts[no_event] = self._doubted_phrases(candidates.filter(no_event), vectors)
        rounded = confidence.numpy().astype(np.float64).round(3)
        return candidates.with_columns(confidence=rounded, doubt=pl.Series(doubts.tolist(), dtype=pl.String))

    def _classes(self, parents: list[str], children: list[str], vectors: WordVectors) -> Tensor:
        parts = [torch.empty(0, len(CLASSES))]
        for start in range(0, len(parents), _PAIR_BATCH_SIZE):
            pairs = Pairs.of(
                parents[start : start + _PAIR_BATCH_SIZE], children[start : start + _PAIR_BATCH_SIZE], vectors
            )
            parts.append(torch.stack([network(pairs, slice(None)).softmax(1) for network in self.networks]).mean(0))
        return torch.cat(parts)

    def _doubted_phrases(self, pairs: pl.DataFrame, vectors: WordVectors) -> list[str]:
        """Say which phrase of each pair seems less like an event, once it is paired with a sure one."""
        parents, children, column = pairs["source"].to_list(), pairs["target"].to_list(), CLASSES.index("E")
        as_parents = self._classes(parents, [_SURE_CHILD] * len(pairs), vectors)[:, column]
        as_children = self._classes([_SURE_PARENT] * len(pairs), children, vectors)[:, column]
        return [_DOUBTS["E"].format("parent" if worse else "child") for worse in (as_parents > as_children).tolist()]

    def save(self, path: Path) -> None:
        save_file({name: weights.half() for name, weights in self.state_dict().items()}, path)

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> "Scorer":
        state = load_file(path)
        networks = {name.split(".")[1] for name in state if name.startswith("networks.")}
        with torch.random.fork_rng([]):
            scorer = cls(state["networks.0.parent.1.weight"].shape[1], len(networks))
        scorer.load_state_dict(state)
        return scorer.eval()
