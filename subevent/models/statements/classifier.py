"""Applying the classifier to sentences."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from subevent.models.common.types import Floats, Indices
from subevent.models.statements import weights
from subevent.models.statements.adaptation import Correction
from subevent.models.statements.inputs import InputMaker, Inputs, Sentence


class Scores(NamedTuple):
    """A row for each ordered pair of events."""

    pairs: Indices
    """Source and target. Events are numbered from 0 through all the sentences."""
    log_odds: Floats
    """A column for each of `inputs.RELATIONS`, calibrated on hits and likely pairs within a sentence."""
    link_log_odds: Floats
    """The same without that correction, which does not suit all the pairs of a document."""
    hidden: Floats
    """The layer under `log_odds`, on which a project adapts the classifier."""


class StatementClassifier:
    def __init__(self, file: Path, correction: Correction = ()) -> None:
        from subevent.models.statements.runtime import Encoder  # onnx takes a third of a second to import

        folder = weights.encoder_folder()
        trained, features = weights.read_weights(file)
        ids = {name: number for number, name in enumerate(features)}
        self._inputs = InputMaker(folder, lambda name: ids.get(name, 0))
        self._encoder = Encoder(weights.read_encoder(folder, weights.FROZEN_LAYERS) | trained)
        self._head = {name: values for name, values in trained.items() if not name.startswith("layers.")}
        self._threads = ThreadpoolController().select(user_api="blas")
        if correction:
            self._head["claims.weight"][0] += correction[:-1]
            self._head["claims.bias"][0] += correction[-1]

    def score(self, sentences: Sequence[Sentence]) -> Scores:
        """Score the pairs of one sentence, or of a document's sentences. Each sentence is encoded once."""
        inputs = self._inputs.make(sentences)
        states = self._states(inputs)
        with self._threads.limit(limits=1):  # the number of threads could change the last digits
            return self._pair_scores(inputs, states)

    def _states(self, inputs: Inputs) -> Floats:
        """Return a vector for each piece that is an event or links two, and zeros for the others."""
        is_used = np.zeros(len(inputs.pieces), bool)
        is_used[inputs.events] = is_used[inputs.links[inputs.links >= 0]] = True
        states, ends = np.zeros((len(is_used), weights.WIDTH), np.float32), np.cumsum(inputs.windows).tolist()
        for window in map(slice, [0, *ends], ends):
            if len(used := np.flatnonzero(is_used[window])):
                states[window][used] = self._encoder.encode(inputs.pieces[window], inputs.tags[window], used)
        return states

    def _pair_scores(self, inputs: Inputs, states: Floats) -> Scores:
        features, width = self._head["features.weight"], len(self._head["pair.bias"])
        events = np.hstack([states[inputs.events], features[inputs.event_features].sum(1)])
        source = self._linear("source", events)[inputs.pairs[:, 0]]
        target = self._linear("target", events)[inputs.pairs[:, 1]]
        words = np.vstack([self._linear("link", states), np.zeros_like(features[:1])])
        product = source[:, width:] * target[:, width:]
        joint = np.hstack([product, words[inputs.links].sum(1), features[inputs.pair_features].sum(1)])
        hidden = np.maximum(source[:, :width] + target[:, :width] + self._linear("pair", joint), 0)
        return Scores(inputs.pairs, self._linear("claims", hidden), self._linear("output", hidden), hidden)

    def _linear(self, name: str, values: Floats) -> Floats:
        return values @ self._head[f"{name}.weight"].T + self._head[f"{name}.bias"]


@lru_cache(maxsize=2)
def load_classifier(correction: Correction = ()) -> StatementClassifier:
    """Load the shipped classifier with a project's correction, once in each process."""
    return StatementClassifier(weights.WEIGHTS, correction)
