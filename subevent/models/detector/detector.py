"""The whole detector: trained patterns, then candidate patterns where those found nothing, beside an encoder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from subevent.models.detector.baseline import Baseline, Firing
from subevent.models.detector.context import Context
from subevent.models.detector.patterns import PatternSet
from subevent.models.detector.phrases import phrase_parses
from subevent.models.detector.records import ENCODER, REVIEW, Detection
from subevent.phrase import Phrase
from subevent.settings.detector import DetectorSettings

if TYPE_CHECKING:
    from subevent.models.detector.encoder_tagger import EncoderTagger

_PATTERN_SHARE = 0.1


@dataclass
class Detector:
    settings: DetectorSettings
    baseline: Baseline
    imported: PatternSet
    """The candidate patterns."""
    blocked: frozenset[str] = frozenset()
    """Anchors that the user has ruled out."""
    encoder: "EncoderTagger | None" = None

    @property
    def needs_names(self) -> bool:
        return self.settings.names

    def without_encoder(self) -> "Detector":
        return replace(self, encoder=None)

    def without_expansion(self) -> "Detector":
        return replace(self, imported=PatternSet([]), blocked=frozenset(), encoder=None)

    def detect(self, contexts: Sequence[Context]) -> list[list[Detection]]:
        fired = [self._firings(context) for context in contexts]
        if self.encoder is None:
            least = self.settings.threshold
            found = [[each.detection for each in firings.values() if each.probability >= least] for firings in fired]
        else:
            found = list(map(self._combined, contexts, fired, self.encoder.predict(contexts)))
        return [_apart(sorted(detections)) for detections in found]

    def phrase_type(self, phrase: Phrase) -> str | None:
        """Return a phrase's type by patterns alone, since it has no sentence for the encoder to read."""
        for parse in phrase_parses(phrase):
            firing = self._firings(Context(parse)).get(phrase.position)
            if firing and firing.probability >= self.settings.threshold:
                return firing.match.pattern.type
        return None

    def _firings(self, context: Context) -> dict[int, Firing]:
        """The pattern paper's "Using ACE candidate Patterns", with the user's choices above both steps."""
        fired = {firing.token: firing for firing in self.baseline.firings(context)}
        for firing in self.baseline.firings(context, self.imported):
            if firing.match.pattern.origin == REVIEW:
                fired[firing.token] = firing._replace(probability=1.0)
            else:
                fired.setdefault(firing.token, firing)
        return {token: firing for token, firing in fired.items() if context.anchors[token] not in self.blocked}

    def _combined(
        self, context: Context, fired: dict[int, Firing], predicted: dict[int, dict[str, float]]
    ) -> list[Detection]:
        """A weighted mean of the encoder's and the pattern's probabilities decides."""
        found = []
        for token in {*fired, *predicted}:
            scores = {name: (1 - _PATTERN_SHARE) * value for name, value in predicted.get(token, {}).items()}
            detection = None
            if firing := fired.get(token):
                detection = firing.detection
                if detection.origin == REVIEW:
                    found.append(detection)
                    continue
                share = _PATTERN_SHARE if token in predicted else 1
                scores[detection.type] = scores.get(detection.type, 0) + share * firing.probability
            name = max(scores, key=scores.__getitem__, default="")
            if name and scores[name] >= self.settings.threshold and context.anchors[token] not in self.blocked:
                if detection is None or detection.type != name:
                    detection = Detection(token, token, name, context.anchors[token], ENCODER)
                found.append(detection)
        return found


def _apart(detections: list[Detection]) -> list[Detection]:
    """Drop the detections that start inside an earlier trigger of several words."""
    kept: list[Detection] = []
    for detection in detections:
        if not kept or detection.first > kept[-1].last:
            kept.append(detection)
    return kept
