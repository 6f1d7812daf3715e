import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from subevent.models.classifier import training
from subevent.models.classifier.checkpoint import Checkpoint
from subevent.models.common.hub import SMALL_ENCODER
from subevent.settings.classifier import ClassifierSettings

SETTINGS = ClassifierSettings(batch_size=2, epochs=1)
INSTANCES = pl.DataFrame(
    {"text": [f"War {word} death" + " and more" * len(word) for word in ("and", "or", "with", "by", "amid", "of")]}
).with_columns(spans=[0, 3, 8, 12], label=pl.Series([0, 1, 2, 0, 1, 2]))


@given(st.lists(st.integers(4, 48), min_size=1, max_size=200), st.integers(0, 500), st.integers(1, 3))
def test_a_plan_keeps_to_the_budget_and_repeats_no_sentence_early(lengths, budget, epochs):
    batches = training.plan(lengths, ClassifierSettings(batch_size=4, budget=budget, epochs=epochs), 1)
    uses = np.bincount([i for batch in batches for i in batch], minlength=len(lengths))
    assert uses.sum() == min(budget or 10**6, epochs * len(lengths))
    assert uses.max() - uses.min() <= 1
    assert max(map(len, batches)) <= 4


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    class Killed(Checkpoint):
        def save(self, optimiser, step):
            super().save(optimiser, step)
            raise KeyboardInterrupt

    def trained(checkpoint):
        classifier = training.untrained(SMALL_ENCODER, SETTINGS, 1)
        steps = []
        classifier.register_forward_hook(lambda *_: steps.append(1))
        training.train(classifier, INSTANCES, SETTINGS, 1, checkpoint)
        return torch.nn.utils.parameters_to_vector(classifier.parameters()), len(steps)

    file = tmp_path / "checkpoint.safetensors"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "SECONDS_BETWEEN_CHECKPOINTS", 0)
        trained(Killed(file, "run"))
    (resumed, rest), (whole, steps) = trained(Checkpoint(file, "run")), trained(Checkpoint(file, "another run"))
    assert (rest, steps) == (2, 3)
    assert torch.allclose(resumed, whole, rtol=0, atol=1e-6)


@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
def test_lower_precision_and_the_batch_barely_move_a_score(precision):
    classifier = training.untrained(SMALL_ENCODER, SETTINGS, 1)
    texts, spans = INSTANCES["text"].to_list(), INSTANCES["spans"].to_list()
    exact = classifier.probabilities(texts, spans)
    together = classifier.for_scoring(precision).probabilities(texts, spans)
    assert together == pytest.approx(exact, abs=0.01)
    assert classifier.probabilities(texts[1:2], spans[1:2])[0] == pytest.approx(together[1], abs=0.002)
    assert not np.array_equal(together, exact)
