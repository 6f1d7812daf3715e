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
    "E": "one of the phrases is probably no event here",
    "S": "probably the same event twice, or the child is the larger one",
    "T": "the events probably only coincide in time, or follow one another",
}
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
        parts = [torch.empty(0, len(CLASSES))]
        for part in candidates.iter_slices(_PAIR_BATCH_SIZE):
            pairs = Pairs.of(part["source"].to_list(), part["target"].to_list(), vectors)
            parts.append(torch.stack([network(pairs, slice(None)).softmax(1) for network in self.networks]).mean(0))
        classes = torch.cat(parts)
        confidence = self.calibration(self.inputs(classes, signals(candidates))).sigmoid()[:, 0]
        doubts = pl.Series([_DOUBTS[name] for name in CLASSES]).gather(classes.argmax(1).numpy())
        return candidates.with_columns(confidence=confidence.numpy().astype(np.float64).round(3), doubt=doubts)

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
