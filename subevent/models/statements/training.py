"""Training the shipped classifier: `python -m subevent.models.statements.training LABELS CORPUS...`."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from subevent.models.common.precision import mixed_precision
from subevent.models.statements import weights
from subevent.models.statements.calibration import calibrate
from subevent.models.statements.inputs import InputMaker, Inputs
from subevent.models.statements.labels import Passage, read_passages
from subevent.models.statements.network import Batch, Network

EPOCHS = 3
_PIECES_A_STEP = 640
_FEWEST_USES = 11
_RATES = {"layers": 3e-4, "features": 4e-3, "": 1e-3}
_WARM_UP = 0.06
_ACROSS_SENTENCES, _LINKED = 0.15, 2.0
"""The weights of a pair in the loss, beside 1 for the others. Few pairs are linked in a parse."""
_CLAIM_WEIGHTS = {"questions": 6.0, "weak": 4.0}
"""The weight of a pair in the kinds of passage that label only a few."""


class Example(NamedTuple):
    inputs: Inputs
    frozen: Tensor
    targets: Tensor
    weights: Tensor


def vocabulary(passages: Sequence[Passage], encoder: Path) -> list[str]:
    """List the features that the passages use often enough: the padding, then the tags, then the others."""
    uses: Counter[str] = Counter()

    def count(name: str) -> int:
        uses[name] += 1
        return 0

    maker = InputMaker(encoder, count)
    for passage in passages:
        maker.make(passage.sentences, passage.whole)
    return [
        "",
        *sorted((name for name in uses if uses[name] >= _FEWEST_USES), key=lambda name: (not _is_tag(name), name)),
    ]


class Trainer:
    """A network with its optimiser."""

    def __init__(self, features: list[str], encoder: Path, epochs: int = EPOCHS) -> None:
        self.features, self.encoder, self.epochs, self.epoch = features, encoder, epochs, 0
        self.network = Network(weights.read_encoder(encoder), len(features), 1 + sum(map(_is_tag, features)))
        groups: dict[str, list[Tensor]] = {prefix: [] for prefix in _RATES}
        for name, parameter in self.network.named_parameters():
            if parameter.requires_grad:
                groups[next(prefix for prefix in _RATES if name.startswith(prefix))].append(parameter)
        self.optimiser = torch.optim.AdamW([{"params": group} for group in groups.values()], fused=True)

    def examples(self, passages: Sequence[Passage]) -> list[Example]:
        """Prepare passages. The frozen layers run here, once for all epochs."""
        ids = {name: number for number, name in enumerate(self.features)}
        maker, found = InputMaker(self.encoder, lambda name: ids.get(name, 0)), []
        inputs = [maker.make(passage.sentences, passage.whole) for passage in passages]
        for group in _groups(inputs, range(len(inputs))):
            with _precision():
                frozen = self.network.frozen(Batch.of([inputs[i] for i in group])).bfloat16()  # to halve the memory
            for i, states in zip(group, frozen.split([len(inputs[i].pieces) for i in group]), strict=True):
                source, target = inputs[i].pairs.T
                numbers = np.array([n for n, sentence in enumerate(passages[i].sentences) for _ in sentence.events])
                within = np.where(inputs[i].links[:, 0] >= 0, _LINKED, 1.0)
                if passages[i].kind in _CLAIM_WEIGHTS:
                    within[:] = _CLAIM_WEIGHTS[passages[i].kind]
                weight = torch.tensor(np.where(numbers[source] == numbers[target], within, _ACROSS_SENTENCES)).float()
                found.append(Example(inputs[i], states, torch.tensor(passages[i].targets[source, target]), weight))
        return found

    def run_epoch(self, examples: Sequence[Example]) -> float:
        """Train on each example once, and return the mean loss."""
        inputs, losses = [example.inputs for example in examples], []
        random = np.random.default_rng(self.epoch)
        lengths = [each.windows.max() * random.uniform(0.85, 1.15) for each in inputs]  # alike, to save padding
        groups = _groups(inputs, np.argsort(lengths).tolist())
        random.shuffle(groups)
        self.network.train()
        for step, group in enumerate(groups):
            done = (self.epoch + (step + 0.5) / len(groups)) / self.epochs
            for parameters, rate in zip(self.optimiser.param_groups, _RATES.values(), strict=True):
                parameters["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            chosen = [examples[i] for i in group]
            targets, weight = torch.cat([each.targets for each in chosen]), torch.cat([each.weights for each in chosen])
            known = weight[:, None] * ~targets.isnan()
            loss = functional.binary_cross_entropy_with_logits(
                self.logits(chosen), targets.nan_to_num(), known, reduction="sum"
            )
            (loss / _PIECES_A_STEP).backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
            self.optimiser.step()
            self.optimiser.zero_grad()
            losses.append(loss.item() / _PIECES_A_STEP)
        self.epoch += 1
        self.network.eval()
        return float(np.mean(losses))

    def logits(self, examples: Sequence[Example]) -> Tensor:
        batch, frozen = Batch.of([each.inputs for each in examples]), torch.cat([each.frozen for each in examples])
        with _precision():
            return self.network(batch, frozen)


def _precision() -> torch.autocast:
    return mixed_precision("auto", torch.device("cpu"))


def _is_tag(feature: str) -> bool:
    return feature.startswith(("pos ", "dep "))


def _groups(inputs: Sequence[Inputs], order: Sequence[int]) -> list[list[int]]:
    """Cut `order` into runs of about `_PIECES_A_STEP` pieces."""
    steps = np.cumsum([len(inputs[i].pieces) for i in order]) // _PIECES_A_STEP
    return [part.tolist() for part in np.split(np.array(order), np.flatnonzero(np.diff(steps)) + 1)]


def main(labels: Path, *corpora: Path) -> None:
    torch.manual_seed(0)
    labelled, encoder = read_passages(labels, corpora), weights.encoder_folder()
    passages = [passage for passage in labelled if not passage.held_out]
    trainer = Trainer(vocabulary(passages, encoder), encoder)
    read = trainer.examples([passage for passage in passages if passage.kind != "weak"])
    weak = trainer.examples([passage for passage in passages if passage.kind == "weak"])
    for epoch in range(trainer.epochs):  # a weak label is seen only once, so that its errors are not learnt by heart
        print(f"loss {trainer.run_epoch(read + weak[epoch :: trainer.epochs]):.4f}", flush=True)
    weights.write_weights(weights.WEIGHTS, trainer.network.trained(), trainer.features)
    calibrate(weights.WEIGHTS, [passage for passage in labelled if passage.held_out])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
