import polars as pl
import pytest

from subevent.experiments.precision import estimate, wilson


def test_wilson_interval():
    assert wilson(0.9, 100) == pytest.approx((0.8256, 0.9448), abs=1e-4)
    assert wilson(0, 10)[0] == 0 and wilson(1, 10)[1] == pytest.approx(1)


def test_sources_are_weighted_by_their_size_and_labellers_compared():
    origins = ["pattern"] * 4 + ["classifier"] * 4
    key = pl.DataFrame({"id": list("abcdefgh"), "origin": origins, "population": [900] * 4 + [100] * 4})
    first = key.select("id", right=pl.Series([True] * 6 + [False] * 2))
    second = key[4:].select("id", right=pl.Series([True, False, False, False]))
    classifier, pattern, both = estimate(key, [first, second])
    assert (classifier["precision"], classifier["agreement"], classifier["kappa"]) == (37.5, 75, 0.5)
    assert (pattern["precision"], pattern["agreement"]) == (100, None)
    assert (both["source"], both["pairs"], both["precision"]) == ("all accepted", 1000, 93.8)


def test_every_two_labellers_count_towards_agreement():
    key = pl.DataFrame({"id": ["a", "b"], "origin": "pattern", "population": 2})
    labellers = [pl.DataFrame({"id": ["a", "b"], "right": [True, second]}) for second in (True, False, True)]
    assert estimate(key, labellers)[0]["agreement"] == round(100 * 4 / 6, 1)
