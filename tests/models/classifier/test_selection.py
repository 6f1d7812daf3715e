from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent.files import read_json
from subevent.models.classifier import calibration, priors, selection, validation
from subevent.models.classifier.folder import CALIBRATION
from subevent.models.classifier.supervision import with_held_out
from subevent.models.common.labels import labelled
from subevent.settings.classifier import ClassifierSettings

MAJORITY = selection.chosen_rule(ClassifierSettings().as_published())
CONFIDENCE = selection.chosen_rule(ClassifierSettings())


def ballot(pairs, prior=0.8):
    """Each pair is a list of the probabilities that its contexts give to the source being the parent."""
    candidates = pl.DataFrame({"source": "[war]", "target": [f"[c{i}]" for i in range(len(pairs))]})
    rows = [("[war]", f"[c{i}]", j, j % 2 == 0, p) for i, pair in enumerate(pairs) for j, p in enumerate(pair)]
    contexts = pl.DataFrame(rows, ["source", "target", "sentence", "forward", "p"], orient="row")
    return candidates.with_columns(prior=prior, pattern=False), contexts.with_columns(spans=[0, 1, 2, 3])


class Given:
    """Scores each context with its own `p`, and counts them."""

    scored = 0

    def __call__(self, contexts):
        self.scored += len(contexts)
        p, forward = contexts["p"].to_numpy(), contexts["forward"].to_numpy()
        probabilities = np.column_stack([1 - p, p * forward, p * ~forward])
        return probabilities, labelled(probabilities, None)


def test_the_paper_needs_three_votes_and_more_than_half():
    pairs = [[0.9, 0.9], [0.9, 0.9, 0.9], [0.9, 0.9, 0.9, 0.1, 0.1, 0.1], [0.1, 0.6, 0.1, 0.9, 0.7]]
    accepted = selection.vote(*ballot(pairs), Given(), MAJORITY)
    assert accepted.select("target", "confidence", "votes", "evidence").rows() == [
        ("[c1]", 1.0, 3, [0, 1, 2]),
        ("[c3]", 0.6, 3, [3, 4, 1]),
    ]


def test_a_vote_for_the_other_direction_is_a_vote_against():
    def turned(contexts):
        return Given()(contexts.with_columns(~pl.col("forward")))

    assert selection.vote(*ballot([[0.9] * 3]), turned, MAJORITY).is_empty()


def test_a_lost_vote_is_stopped():
    score = Given()
    assert selection.vote(*ballot([[0.1] * 3, [0.9, 0.9], [0.1] * 8]), score, MAJORITY).is_empty()
    assert score.scored == 1 + 0 + 4


@given(
    st.lists(st.lists(st.sampled_from([0.0, 0.25, 0.75, 1.0]), min_size=1, max_size=9), min_size=1, max_size=5),
    st.sampled_from([0.3, 0.7, 0.8, 0.95]),
    st.sampled_from([MAJORITY, CONFIDENCE]),
)
def test_stopping_early_changes_no_verdict(pairs, prior, rule):
    candidates, contexts = ballot(pairs, prior)
    tally = contexts.group_by("target").agg(contexts=pl.len(), votes=(pl.col("p") > 0.5).sum())
    expected = candidates.join(tally, on="target").filter(rule.accepts).sort("target")
    accepted = selection.vote(selection.can_still_pass(candidates, rule, 20), contexts, Given(), rule)
    assert accepted["target"].to_list() == expected["target"].to_list()
    assert accepted["confidence"].to_list() == pytest.approx(expected.select(rule.confidence).to_series().to_list())


def test_no_shipped_weight_makes_a_vote_count_against_its_pair():
    weights = read_json(CALIBRATION)
    assert weights["votes"] >= 0


def test_of_a_pair_and_its_reverse_the_more_confident_stands():
    rows = [("a", "b", 0.9), ("b", "a", 0.8), ("c", "d", 0.9), ("d", "c", 0.9), ("e", "f", 0.1)]
    kept = selection.one_way(pl.DataFrame(rows, ["source", "target", "confidence"], orient="row"))
    assert kept.rows() == [rows[0], rows[4]]


@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.sampled_from("abcdef")), min_size=1), st.integers(0, 99))
def test_a_pair_is_held_out_whole_and_both_ways_round(pairs, seed):
    table = with_held_out(pl.DataFrame(pairs, ["source", "target"], orient="row"), np.random.default_rng(seed))
    held, taught = ({frozenset(row[:2]) for row in table.rows() if row[2] is side} for side in (True, False))
    assert held
    assert held.isdisjoint(taught)


def test_sentences_without_a_pattern_are_reported_apart():
    texts = ["Killed during war", "In May war killed", "War killed", "Warring inside"]
    held_out = pl.DataFrame({"text": texts, "stated": [True, False, False, False], "label": [2, 1, 1, 0]})
    report = validation.report(held_out, np.array([2, 1, 2, 1]))
    assert [(group["instances"], group["counts"]) for group in report] == [
        (4, [2, 4, 3]),
        (3, [1, 3, 2]),
        (2, [0, 2, 1]),
    ]


def test_the_cut_has_the_best_f1_where_no_pattern_helps():
    held_out = pl.DataFrame({"stated": [False, False, False, True], "label": [1, 2, 0, 1]})
    probabilities = np.array([[0.5, 0.42, 0.08], [0.6, 0.08, 0.32], [0.7, 0.27, 0.03], [0.9, 0.06, 0.04]])
    assert validation.best_cut(held_out, probabilities) == 0.3
    assert labelled(probabilities, 0.3).tolist() == [1, 2, 0, 0]


def test_no_candidates_give_no_pairs():
    candidates, contexts = ballot([[0.9]])
    assert selection.one_way(selection.vote(candidates.clear(), contexts.clear(), Given(), CONFIDENCE)).is_empty()


def test_the_shipped_weights_are_those_of_the_committed_labels():
    labels = pl.read_csv(Path(__file__).parents[3] / "labels" / "selection.tsv", separator="\t")
    assert calibration.fit(labels) == pytest.approx(read_json(CALIBRATION), abs=0.011)


def test_a_prior_moves_only_the_direction_that_it_is_for():
    weighed = priors.weighed(np.array([[0.5, 0.25, 0.25]]), np.array([[0.8, 0.2]]))
    assert weighed[0] == pytest.approx(np.array([0.5, 1, 1 / 16]) / 1.5625)
