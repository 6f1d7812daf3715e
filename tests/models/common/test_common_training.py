import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from subevent.errors import InputError
from subevent.ingest.shards import Shards
from subevent.models.classifier.scoring import StoredClassifier
from subevent.models.common.labels import f1_by_threshold, labelled
from subevent.models.common.training import Trainer, seeded
from tests.release.archive import unpack


def test_a_seed_holds_within_its_block_alone():
    state = torch.get_rng_state()
    with seeded(3):
        assert torch.equal(torch.rand(4), torch.rand(4, generator=torch.Generator().manual_seed(3)))
    assert torch.equal(torch.get_rng_state(), state)


def test_scoring_leaves_the_threads_of_torch_and_of_its_mkl_as_they_were(tmp_path):
    """With fewer threads, a classifier that this process trained next would round differently."""
    marked, threads = unpack(tmp_path)["classifier"], torch.get_num_threads()
    sentences = pl.DataFrame({"text": marked["texts"], "spans": marked["spans"]})
    torch.set_num_threads(2)
    try:
        before = torch.__config__.parallel_info()
        StoredClassifier.of(tmp_path / "project" / "models" / "classifier", "float32").score(sentences, Shards(1))
        assert torch.__config__.parallel_info() == before
    finally:
        torch.set_num_threads(threads)


def test_an_averaged_network_is_the_mean_of_its_steps():
    network, visited = torch.nn.Linear(1, 1, bias=False), []
    trainer = Trainer(network, lambda live, _: live.weight.sum(), 0.1, 0, lambda step: 1 / step)
    for _ in range(5):
        trainer.epoch([None])
        visited.append(trainer.live.weight.item())
    assert visited[0] - visited[-1] == pytest.approx(0.4, abs=1e-5)
    assert network.weight.item() == pytest.approx(np.mean(visited), abs=1e-5)


def test_training_that_diverges_names_the_setting():
    with pytest.raises(InputError, match="learning_rate"):
        Trainer(torch.nn.Linear(1, 1), lambda live, _: live.weight.sum() / 0, 0.1, 0).epoch([None])


@given(st.integers(0, 999), st.integers(1, 30))
def test_f1_at_each_threshold_is_micro_f1_over_both_directions(seed, count):
    random, thresholds = np.random.default_rng(seed), np.array([0.2, 0.6])
    probabilities, labels = random.dirichlet([1, 1, 1], count), random.integers(0, 3, count)
    options = {"labels": [1, 2], "average": "micro", "zero_division": 0}
    expected = [f1_score(labels, labelled(probabilities, each), **options) for each in thresholds]
    assert f1_by_threshold(probabilities, labels, thresholds) == pytest.approx(expected)
