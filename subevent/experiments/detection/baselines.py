"""What patterns are compared with: a word list, and Table 3's maximum-entropy classifier with local features."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence

from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from subevent.models.detector.context import Context, TrainingSentence
from subevent.models.detector.maxent import indicators, surroundings, vocabulary
from subevent.models.detector.neighbours import candidate_tokens
from subevent.models.detector.records import TRAINING, Detection

_VARIANCE = 3.0


def lexicon(training: Sequence[TrainingSentence], test: Sequence[Context]) -> list[list[Detection]]:
    """Each lower-cased token gets its most frequent training label, which may be none."""
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    for context, events, _ in training:
        types = {event.first: event.type for event in events if event.first == event.last}
        for i, word in enumerate(context.parse.words):
            labels[word.lower()][types.get(i, "")] += 1
    chosen = {word: counts.most_common(1)[0][0] for word, counts in labels.items()}
    return [
        [
            Detection(i, i, name, word, TRAINING)
            for i, word in enumerate(context.parse.words)
            if (name := chosen.get(word.lower()))
        ]
        for context in test
    ]


def local_maxent(training: Sequence[TrainingSentence], test: Sequence[Context]) -> list[list[Detection]]:
    """One class for each type and one for none, from a token's word, neighbours and dependents."""
    triggers = {example.context.anchors[event.first] for example in training for event in example.events}
    rows, labels = [], []
    for context, events, _ in training:
        types = {event.first: event.type for event in events}
        for token in candidate_tokens(context, triggers):
            rows.append(_features(context, token))
            labels.append(types.get(token, ""))
    places = [(i, token) for i, context in enumerate(test) for token in candidate_tokens(context, triggers)]
    columns = vocabulary(rows, cutoff=2)
    predicted = labels[:1] * len(places)
    if places and columns and len(set(labels)) > 1:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = LogisticRegression(C=_VARIANCE).fit(indicators(rows, columns), labels)
        predicted = model.predict(indicators([_features(test[i], token) for i, token in places], columns)).tolist()
    found: list[list[Detection]] = [[] for _ in test]
    for (i, token), name in zip(places, predicted, strict=True):
        if name:
            found[i].append(Detection(token, token, name, test[i].anchors[token], TRAINING))
    return found


def _features(context: Context, token: int) -> list[str]:
    parse = context.parse
    own = [f"anchor={context.anchors[token]}", f"lemma={parse.lemmas[token]}", f"word={parse.words[token].lower()}"]
    return own + surroundings(context, token)
