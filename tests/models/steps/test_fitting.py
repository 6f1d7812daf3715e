import numpy as np

from subevent.models.steps.fitting import Recipe, fit
from subevent.models.steps.networks import Networks


def test_saved_networks_take_raw_features_and_learn_from_the_known_labels_alone(tmp_path):
    normal = np.random.default_rng(0).normal(size=(2000, 6)).astype(np.float32)
    matrix, labels = 3 * normal + 5, np.stack([normal[:, 0] > 0, normal[:, 1]], axis=1).astype(np.float32)
    wanted = labels.copy()
    labels[::2, 1] = np.nan
    fit(matrix, labels, Recipe(2, (False, True), networks=2, hidden=16, epochs=40, dropout=0)).save(tmp_path / "w")
    odds, numbers = Networks.load(tmp_path / "w").predict(matrix).T
    assert ((odds > 0) == wanted[:, 0]).mean() > 0.95
    assert np.abs(numbers - wanted[:, 1]).mean() < 0.2
