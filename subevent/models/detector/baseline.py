"""Pass 3 of the baseline, and tagging with patterns: the best match's score goes to a maximum-entropy model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from subevent.files import fingerprint
from subevent.models.detector import patterns
from subevent.models.detector.context import Context, TrainingSentence
from subevent.models.detector.maxent import Maxent, surroundings
from subevent.models.detector.patterns import Match, PatternSet
from subevent.models.detector.records import Detection

FOLDS = 5
_PUBLISHED_CUTOFF = 4
_NO_SMOOTHING = 100.0
_VARIANCE = 0.25


class Firing(NamedTuple):
    token: int
    match: Match
    probability: float

    @property
    def detection(self) -> Detection:
        pattern = self.match.pattern
        return Detection(self.token, self.token + len(pattern.rest), pattern.type, str(self.match), pattern.origin)


@dataclass
class Baseline:
    patterns: PatternSet
    model: Maxent
    refined: bool

    @classmethod
    def train(cls, examples: Sequence[TrainingSentence], refined: bool) -> "Baseline":
        """Run all three passes. As published, pass 3 sees the matches of patterns on their own training sentences.

        Refined, it sees each sentence matched by the patterns of other documents, as new text will be.
        """
        learnt = patterns.learn(examples)
        rows, labels = [], []
        for known, held in _jackknife(examples) if refined else [(learnt, examples)]:
            for example in held:
                gold = {(event.first, event.type) for event in example.events}
                for token, match in _matches(known, example.context):
                    rows.append(_features(example.context, token, match, refined))
                    labels.append((token, match.pattern.type) in gold)
        smoothing = (1, _VARIANCE) if refined else (_PUBLISHED_CUTOFF, _NO_SMOOTHING)
        return cls(learnt, Maxent.fit(rows, labels, *smoothing), refined)

    def firings(self, context: Context, among: PatternSet | None = None) -> list[Firing]:
        """The best match at each anchor, of the trained patterns or of others, and how likely it is to be an event."""
        return [
            Firing(token, match, self.model.probability(_features(context, token, match, self.refined)))
            for token, match in _matches(self.patterns if among is None else among, context)
        ]


def _matches(known: PatternSet, context: Context) -> Iterator[tuple[int, Match]]:
    return ((token, match) for token in known.occurrences(context) if (match := known.best_match(context, token)))


def _jackknife(examples: Sequence[TrainingSentence]) -> Iterator[tuple[PatternSet, Sequence[TrainingSentence]]]:
    """Yield each fold with the patterns of the others. A corpus of few documents is divided by sentence."""
    units = [example.document for example in examples]
    if len(set(units)) < FOLDS:
        units = [example.context.parse.text for example in examples]
    folds = {unit: i % FOLDS for i, unit in enumerate(sorted(set(units), key=fingerprint))}
    for fold in range(FOLDS):
        rest = [example for example, unit in zip(examples, units, strict=True) if folds[unit] != fold]
        yield patterns.learn(rest), [e for e, unit in zip(examples, units, strict=True) if folds[unit] == fold]


def _features(context: Context, token: int, match: Match, refined: bool) -> list[str]:
    pattern = match.pattern
    features = [f"anchor={pattern.anchor}", f"score={match.score // 10}"]
    if refined:
        around = surroundings(context, token)
        features += [
            f"overall score={pattern.score(ratio=0) // 10}",
            f"arguments={len(match.found)}",
            f"type={pattern.type}",
            f"word={context.parse.words[token]}",
            *around,
            *(f"{joined} {feature}" for joined in (pattern.type, pattern.anchor) for feature in around),
        ]
    return features
