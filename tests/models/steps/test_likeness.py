"""A floor on the shipped model of likeness, on pairs that its labels lack."""

from pathlib import Path

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from subevent import vectors
from subevent.models.steps.likeness import likeness

ALIKE = "vaccinate/immunize pardon/amnesty shiver/tremble chew/masticate embezzle/misappropriate vomit/regurgitate"
UNLIKE = "inhale/exhale sow/harvest bake/fry baptize/marry enlist/desert ferment/bottle"


def sides(pairs):
    return [[f"[{pair.split('/')[side]}]" for pair in pairs.split()] for side in (0, 1)]


def test_it_tells_synonyms_from_related_events_that_it_never_saw():
    labels = pl.read_csv(Path(__file__).parents[3] / "labels" / "wordings.tsv", separator="\t")
    seen = {frozenset(pair) for pair in labels.select("first", "second").rows()}
    assert seen.isdisjoint(map(frozenset, zip(*sides(f"{ALIKE} {UNLIKE}"), strict=True)))
    alike, unlike = (likeness(*sides(pairs), vectors.load()) for pairs in (ALIKE, UNLIKE))
    for ours, others in zip(alike, unlike, strict=True):
        assert (ours[:, None] > others).mean() >= 0.85


TERMS = st.lists(st.sampled_from(["[kill]", "[open] fire", "[landing roll]", "[zorblax]", "not [win]"]), min_size=2)


@given(TERMS)
def test_the_order_of_a_pair_plays_no_part(terms):
    onward, backward = likeness(terms[1:], terms[:-1], vectors.load()), likeness(terms[:-1], terms[1:], vectors.load())
    np.testing.assert_allclose(onward, backward, atol=1e-5)
