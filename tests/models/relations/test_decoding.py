from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from subevent.models.common.hierarchy import Found, consistent, nearest_parents
from subevent.models.common.labels import labelled
from subevent.models.relations import decoding

TRIANGLE = np.array([[0, 1], [0, 2], [1, 2]])


def decoded(forward, backward, transitive):
    probabilities = np.column_stack([1 - np.add(forward, backward), forward, backward])
    return consistent(TRIANGLE, probabilities, np.full(3, 0.5), transitive).tolist()


def test_the_weakest_link_of_a_cycle_is_left_out():
    assert decoded([0.9, 0, 0.8], [0, 0.6, 0], transitive=False) == [1, 0, 1]


def test_a_chain_brings_its_implied_link_unless_that_is_too_unlikely():
    assert decoded([0.9, 0.4, 0.8], [0, 0, 0], transitive=True) == [1, 1, 1]
    assert decoded([0.9, 0.0, 0.6], [0, 0, 0], transitive=True) == [1, 0, 0]


@given(st.integers(2, 9), st.integers(0, 10**6), st.booleans())
def test_decoded_links_have_no_cycle_and_a_hierarchy_is_transitive(count, seed, transitive):
    pairs = np.array(list(combinations(range(count), 2)))
    probabilities = np.random.default_rng(seed).dirichlet([0.4] * 3, len(pairs))
    classes = consistent(pairs, probabilities, np.full(len(pairs), 0.3), transitive)
    links = np.zeros((count, count), dtype=np.int64)
    links[tuple(pairs[classes == 1].T)] = links[tuple(pairs[classes == 2, ::-1].T)] = 1
    assert not np.linalg.matrix_power(links, count).any()
    assert not transitive or links[links @ links > 0].all()


def test_the_threshold_separates_what_can_be_separated():
    forward = np.array([0.05] * 20 + [0.45] * 5)
    probabilities, labels = np.column_stack([1 - forward, forward, 0 * forward]), np.array([0] * 20 + [1] * 5)
    threshold = decoding.best_threshold(probabilities, labels)
    assert labelled(probabilities, np.full(25, threshold)).tolist() == labels.tolist()
    assert decoding.average_precision(probabilities, labels) == 1


def test_the_tree_hangs_an_event_from_its_lowest_parent_and_survives_a_cycle():
    chain = [Found("subevent", 0, 1, 0.9), Found("subevent", 0, 2, 0.9), Found("subevent", 1, 2, 0.5)]
    assert nearest_parents([*chain, Found("before", 2, 0, 0.9)]) == {1: 0, 2: 1}
    assert len(nearest_parents([Found("subevent", i, (i + 1) % 3, 0.9) for i in range(3)])) == 2
