"""The shipped model of steps: a few small networks over a candidate's counts and its word vectors.

They give the probability that the candidate is a step of the event, and the phase in which such a step usually falls,
from 1 (the lead-up) to 5 (the aftermath).
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from subevent.phrase import NAME_PATTERN, PARTICLES, Phrase
from subevent.vectors import WordVectors, unit

WEIGHTS = Path(__file__).with_name("weights.safetensors")

_WEIGHT_OF_STATEMENTS, _FEW_STATEMENTS = 0.35, 5
"""A step that many documents state gains log-odds, so that the text can overrule networks that lack its domain."""

Floats = NDArray[np.float32]
PairPrior = Callable[[pl.DataFrame], pl.DataFrame]
"""It adds the `confidence` that `target` is part of `source`, from the two phrases alone."""


def _log_ratio(part: str, whole: str) -> pl.Expr:
    return ((pl.col(part) + 0.5) / (pl.col(whole) + 2)).log()


SIGNS = {
    "documents": pl.col("documents").clip(upper_bound=50).log(),
    "share": pl.col("share").log(),
    "lift": pl.col("lift").log(),
    "spread": pl.col("spread").log(),
    **{name: _log_ratio(name, "documents") for name in ("beside", "stated", "containing", "following", "preceding")},
    "ever stated": pl.col("stated").clip(upper_bound=20).log1p(),
    "stated share": _log_ratio("stated", "event_documents"),
    "stated here": _log_ratio("stated", "child"),
    "mentioned here": _log_ratio("documents", "mentioned"),
    "reach": pl.col("reach").sqrt(),
    "child": _log_ratio("child", "mentioned"),
    "parent": _log_ratio("parent", "mentioned"),
    "depth": pl.col("depth"),
    "verb": pl.col("verb"),
    "negated": pl.col("term").str.starts_with("not "),
    "named": pl.col("term").str.contains(NAME_PATTERN),
    "with object": ~pl.col("term").str.ends_with("]"),
    "prior": (pl.col("prior").clip(0.01, 0.99) / (1 - pl.col("prior").clip(0.01, 0.99))).log(),
    "cosine": pl.col("cosine"),
    "near synonym": (pl.col("cosine") - 0.5).clip(0),
    "event documents": pl.col("event_documents").clip(upper_bound=200).log(),
    "typical": pl.col("typical"),
    "event is focused": pl.col("focus"),
    "shares a word": pl.col("shares_a_word"),
}


@dataclass(frozen=True)
class StepModel:
    """The first axis of each array is the network's. Their outputs are averaged."""

    hidden_weights: Floats  # (networks, features, hidden)
    hidden_bias: Floats  # (networks, 1, hidden)
    output_weights: Floats  # (networks, hidden, 2)
    output_bias: Floats  # (networks, 1, 2)

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> Self:
        return cls(**{name: array.astype(np.float32) for name, array in load_file(path).items()})

    def save(self, path: Path) -> None:
        save_file({name: np.ascontiguousarray(array, np.float16) for name, array in vars(self).items()}, path)

    def predict(self, matrix: Floats) -> tuple[Floats, Floats]:
        """Return the log-odds of being a step, and the phase, for each row of `features`."""
        hidden = np.maximum(matrix @ self.hidden_weights + self.hidden_bias, 0)
        odds, phase = (hidden @ self.output_weights + self.output_bias).mean(axis=0).T
        return odds, phase

    def judge(self, candidates: pl.DataFrame, prior: PairPrior, vectors: WordVectors) -> pl.DataFrame:
        """Add each candidate's `confidence`, and its usual `phase`, which is null for a word that has no vector."""
        matrix = features(candidates, prior, vectors)
        odds, phase = self.predict(matrix)
        odds = odds + _WEIGHT_OF_STATEMENTS * np.log1p(candidates["stated"].to_numpy() / _FEW_STATEMENTS)
        is_known = pl.Series(np.abs(matrix[:, len(SIGNS) : len(SIGNS) + vectors.size]).sum(axis=1) > 0)
        return candidates.with_columns(
            confidence=pl.Series(1 / (1 + np.exp(-odds)), dtype=pl.Float64).round(3),
            phase=pl.when(is_known).then(pl.Series(phase, dtype=pl.Float64).round(3)),
        )


def features(candidates: pl.DataFrame, prior: PairPrior, vectors: WordVectors) -> Floats:
    """Return a row for each candidate: its `SIGNS`, its vector, its event's vector, and their product."""
    steps, events = ([Phrase.split(term) for term in candidates[name]] for name in ("term", "event_term"))
    step_vectors, event_vectors = (unit(vectors.mean_units(list(map(_words, each)))) for each in (steps, events))
    priors = prior(candidates.select(source="event_term", target="name"))["confidence"].to_list() if steps else []
    shared = [not set(_words(step)).isdisjoint(_words(event)) for step, event in zip(steps, events, strict=True)]
    # A step is typical if it is like the other concepts that mark out its event.
    _, groups = np.unique(candidates["event"].to_numpy(), return_inverse=True)
    weights = candidates.select(pl.col("share") * pl.col("lift").log().clip(0) + 1e-6).to_numpy().astype(np.float32)
    weighted, centres = weights * step_vectors, np.zeros((len(set(groups)), vectors.size), np.float32)
    np.add.at(centres, groups, weighted)
    table = candidates.with_columns(
        prior=pl.Series(priors, dtype=pl.Float64),
        cosine=pl.Series((step_vectors * event_vectors).sum(axis=1)),
        typical=pl.Series((unit(centres[groups] - weighted) * step_vectors).sum(axis=1)),
        focus=pl.Series((unit(centres)[groups] * event_vectors).sum(axis=1)),
        shares_a_word=pl.Series(shared, dtype=pl.Boolean),
    )
    signs = table.select(**SIGNS).cast(pl.Float32).to_numpy()
    return np.hstack([signs, step_vectors, event_vectors, step_vectors * event_vectors], dtype=np.float32)


def _words(term: Phrase) -> list[str]:
    return [word for word in term.words if word not in PARTICLES | {"of", "not"}]
