"""Trigger types from a frozen encoder's view of each word, by kernel ridge regression (beyond the pattern paper)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

import torch
from torch import Tensor

from subevent import progress
from subevent.device import current_device
from subevent.models.common.encoder import TextEncoder, length_batches
from subevent.models.common.hub import encoder_stamp, pinned_name
from subevent.models.common.types import Floats
from subevent.models.detector.context import Context, TrainingSentence
from subevent.models.detector.neighbours import candidate_tokens

Place = tuple[int, int]
"""A sentence and a token."""

_TOKENS_PER_BATCH = 1024
_SENTENCES_PER_BLOCK = 1024
_SHARPNESS = 2.0
_RIDGE = 0.35
_MOST_TRIGGERS = 4500
_NEGATIVES = 3000


@dataclass
class EncoderTagger:
    name: str
    """The encoder: a folder, or a hub name with its revision."""
    types: list[str]
    triggers: list[str]
    """The training triggers' anchors, which are candidates whatever their part of speech."""
    precision: str
    weights: dict[str, Floats]
    """The features' `mean` and `deviation`, the `support` tokens' features, and their `coefficients`."""

    @classmethod
    def train(cls, examples: Sequence[TrainingSentence], name: str, precision: str) -> "EncoderTagger":
        """Fit to the triggers and the other candidates that are most like them, since the rest tell nothing new."""
        gold = {(i, event.first): event.type for i, example in enumerate(examples) for event in example.events}
        types = sorted(set(gold.values()))
        triggers = {examples[i].context.anchors[token] for i, token in gold}
        name = pinned_name(name)
        places, features = _encode(name, precision, [example.context for example in examples], triggers)
        labels = torch.tensor([types.index(gold[place]) + 1 if place in gold else 0 for place in places])
        mean, deviation = features.mean(0), features.std(0, correction=0).clamp(min=1e-4)
        features = _standardised(features, mean, deviation)

        positive, negative = labels.nonzero()[:, 0], (labels == 0).nonzero()[:, 0]
        step = -(-len(positive) // _MOST_TRIGGERS)  # thin a large corpus evenly, as the cost is cubic
        positive, negative = positive[::step], negative[::step]
        anchors = features[positive].T
        nearest = min(2, len(positive))
        likeness = torch.cat(
            [(block @ anchors).topk(nearest).values.mean(1) for block in features[negative].split(4096)]
        )
        hardest = likeness.topk(min(len(negative), max(_NEGATIVES, 2 * len(positive)))).indices
        chosen = torch.cat([positive, negative[hardest]])

        support = features[chosen].half()
        kernel = _kernel(support.float(), support.float())
        kernel.diagonal().add_(_RIDGE)
        targets = torch.eye(len(types) + 1)[labels[chosen], 1:]
        coefficients = torch.cholesky_solve(targets, torch.linalg.cholesky(kernel)).contiguous()
        weights = {"mean": mean, "deviation": deviation, "support": support, "coefficients": coefficients}
        return cls(name, types, sorted(triggers), precision, {key: value.numpy() for key, value in weights.items()})

    def predict(self, contexts: Sequence[Context]) -> list[dict[int, dict[str, float]]]:
        """Estimate each type's probability, for each candidate token of each sentence."""
        found: list[dict[int, dict[str, float]]] = [{} for _ in contexts]
        triggers = set(self.triggers)
        for start in range(0, len(contexts), _SENTENCES_PER_BLOCK):
            places, features = _encode(
                self.name, self.precision, contexts[start : start + _SENTENCES_PER_BLOCK], triggers
            )
            if places:
                features = _standardised(features, self._tensors["mean"], self._tensors["deviation"])
                scores = _kernel(features, self._tensors["support"]) @ self._tensors["coefficients"]
                for (i, token), row in zip(places, scores.tolist(), strict=True):
                    found[start + i][token] = dict(zip(self.types, row, strict=True))
        return found

    @cached_property
    def _tensors(self) -> dict[str, Tensor]:
        return {name: torch.tensor(values).float() for name, values in self.weights.items()}


def _standardised(features: Tensor, mean: Tensor, deviation: Tensor) -> Tensor:
    return torch.nn.functional.normalize(features.sub_(mean).div_(deviation))


def _kernel(rows: Tensor, others: Tensor) -> Tensor:
    return (rows @ others.T).sub_(1).mul_(_SHARPNESS).exp_()


@lru_cache(maxsize=1)
def _encoder(name: str, precision: str, _stamp: str, _device: str) -> TextEncoder:
    return TextEncoder(name).for_inference(precision)


@torch.no_grad()
def _encode(name: str, precision: str, contexts: Sequence[Context], triggers: set[str]) -> tuple[list[Place], Tensor]:
    """Return the state of each candidate's first piece, in the last layer and in that two thirds up.

    A token past the encoder's longest input is left out, and so to the patterns.
    """
    wanted = [(i, tokens) for i, context in enumerate(contexts) if (tokens := candidate_tokens(context, triggers))]
    if not wanted:
        return [], torch.empty(0)
    encoder = _encoder(name, precision, encoder_stamp(name), current_device())
    inputs, firsts = [], []
    for i, tokens in wanted:
        words = contexts[i].parse.words
        starts = list(accumulate((len(word) + 1 for word in words), initial=0))
        # Words are joined by spaces, since that is how annotated corpora come.
        ids, ranges = encoder.pieces(" ".join(words), [(starts[token], starts[token + 1] - 1) for token in tokens])
        inputs.append(encoder.wrap(ids[: encoder.max_pieces]))
        firsts.append({token: at + 1 for token, (at, _) in zip(tokens, ranges, strict=True) if at < encoder.max_pieces})
    places: list[Place] = []
    rows = []
    with progress.task("Encoding", len(wanted)) as advance:
        for batch in length_batches(list(map(len, inputs)), _TOKENS_PER_BATCH):
            layers = encoder.run([inputs[k] for k in batch], output_hidden_states=True).hidden_states
            states = torch.cat([layers[-1], layers[2 * (len(layers) - 1) // 3]], dim=-1)
            for row, k in enumerate(batch):
                places += [(wanted[k][0], token) for token in firsts[k]]
                rows.append(states[row, list(firsts[k].values())].float().cpu())
            advance(len(batch))
    return places, torch.cat(rows)
