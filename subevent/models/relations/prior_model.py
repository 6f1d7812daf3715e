"""The model that has seen no gold document: the examples' prior alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from subevent.models.common.labels import likelier_direction
from subevent.models.common.types import Floats
from subevent.models.relations.example import Example
from subevent.models.relations.knowledge import PRIOR, with_prior
from subevent.models.relations.model import Design, RelationModel

_SHARE_OF_ALL_PAIRS, _SHARE_OF_ANNOTATED_PAIRS = 0.1, 0.5
"""How many of the pairs are taken to be related, since no label tells."""


class PriorModel(RelationModel):
    """Its thresholds let a fixed share of each scope's pairs through, in documents whose labels are not read."""

    def __init__(self, unlabelled: Sequence[Example], relation: str, exhaustive: bool, consistent: bool) -> None:
        self._share = _SHARE_OF_ALL_PAIRS if exhaustive else _SHARE_OF_ANNOTATED_PAIRS
        self.design = Design(relation, PRIOR, "", "", consistent, exhaustive, ())
        _, confidence = likelier_direction(np.vstack(self.probabilities(unlabelled)))
        cross = np.concatenate([example.cross for example in unlabelled])
        self.design = replace(self.design, thresholds=[self._threshold(confidence[scope]) for scope in (~cross, cross)])

    def probabilities(self, examples: Sequence[Example]) -> list[Floats]:
        usual = np.array([1 - self._share, self._share / 2, self._share / 2], dtype=np.float32)
        return [with_prior(np.tile(usual, (len(example.pairs), 1)), example.prior) for example in examples]

    def _threshold(self, confidence: Floats) -> float:
        """Return a value just above the quantile, so that the many pairs that the graph lacks do not all pass."""
        return float(np.quantile(confidence, 1 - self._share)) + 1e-6 if len(confidence) else 0.5
