import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent.models.embeddings.baselines import most_frequent, word_neighbours
from subevent.models.embeddings.batches import Sampler
from subevent.models.embeddings.edges import Edges, split
from subevent.models.embeddings.ranking import filtered_ranks, metrics
from subevent.phrase import Phrase
from subevent.vectors import WordVectors

MANY = [(f"[p{i % 7}]", f"[c{i}]", 1.0) for i in range(450)]
name = st.sampled_from([f"[{letter}]" for letter in "abcdefg"])
graphs = st.lists(st.tuples(name, name, st.floats(0, 1)), min_size=1, max_size=25).map(Edges.of)


def test_the_split_keeps_every_edge_once_and_ignores_their_order():
    edges = Edges.of(MANY, {"before": [("[p0]", "[p1]", 1.0)]})
    parts = split(edges, 30, seed=1)
    assert [len(part) for part in parts] == [411, 10, 30]
    assert sorted(pair for part in parts for pair in part.named_pairs()) == sorted(edge[:2] for edge in MANY)
    assert not parts.train.seen[parts.test.pairs[:, 1]].any()
    assert split(Edges.of(MANY[::-1] + MANY), 30, seed=1).test.named_pairs() == parts.test.named_pairs()
    assert split(edges, 30, seed=2).test.named_pairs() != parts.test.named_pairs()


@pytest.mark.parametrize("seed", range(5))
def test_no_test_edge_has_the_triggers_of_an_edge_in_another_part(seed):
    edges = Edges.of((f"[p{i % 7}] a{i}", f"x [n{i} c{i % 11}]", 1.0) for i in range(450))
    parts = split(edges, 3000, seed)
    train, validation, test = [
        {(Phrase.split(parent).trigger, Phrase.split(child).trigger) for parent, child in part.named_pairs()}
        for part in parts
    ]
    assert not test & (train | validation) and len(test | train) == 77
    assert validation <= train
    assert sum(map(len, parts)) == 450 and 45 <= len(parts.test) <= 50 and len(parts.validation) == 17


def test_a_graph_of_one_pair_of_triggers_has_no_split():
    assert split(Edges.of(("[war]", f"[kill] x{i}", 1.0) for i in range(300)), 3000, seed=1) is None


def test_a_small_graph_holds_out_little_or_nothing():
    assert len(split(Edges.of(MANY), 3000, seed=1).test) == 50
    assert split(Edges.of(MANY[:199]), 3000, seed=1) is None


@given(graphs, st.sampled_from(["parent", "child"]), st.integers(0, 99))
def test_filtered_ranks_follow_their_definition(edges, missing, seed):
    table = np.random.default_rng(seed).integers(3, size=(len(edges.phrases),) * 2).astype(np.float32)
    pairs = [(c, p) if missing == "parent" else (p, c) for p, c in edges.pairs.tolist()]
    expected = []
    for asked, wanted in pairs:
        rivals = [score for other, score in enumerate(table[asked]) if (asked, other) not in pairs]
        expected.append(1 + sum(s > table[asked, wanted] for s in rivals) + rivals.count(table[asked, wanted]) / 2)
    assert filtered_ranks(lambda asked, _: table[asked], edges, edges, missing).tolist() == expected


def test_metrics():
    assert metrics(np.array([1, 2, 10, 20.0])) == {"mrr": 0.4125, "hits@1": 0.25, "hits@10": 0.75}


def test_neighbours_follow_meaning_where_frequency_cannot():
    pairs = [("[war]", "[shoot]"), ("[war]", "[bomb]"), ("[feast]", "[eat]"), ("[feast]", "[drink]")]
    edges = Edges.of((parent, child, 1.0) for parent, child in pairs)
    held_out = np.array([child == "[drink]" for _, child in edges.named_pairs()])
    train, test = edges.subset(~held_out), edges.subset(held_out)
    words = WordVectors(["shoot", "bomb", "eat", "drink"], np.array([[1, 0], [1, 0.1], [0, 1], [0.1, 1]]))
    assert filtered_ranks(most_frequent(train), test, edges, "parent").tolist() == [2]
    assert filtered_ranks(word_neighbours(train, words), test, edges, "parent").tolist() == [1]


@given(graphs, st.integers(1, 5), st.integers(0, 4))
def test_batches_hold_true_edges_and_flag_all_others_among_their_negatives(edges, size, negatives):
    true = set(map(tuple, edges.pairs.tolist()))
    batches = list(Sampler(edges, 0, size, negatives).epoch(np.random.default_rng(0)))
    assert sum(len(batch.heads.positions) for batch in batches) == len(edges)
    for _, heads, tails, linked in batches:
        assert linked[heads.positions, tails.positions].all()
        assert linked.tolist() == [[(h, t) in true for t in tails.phrases] for h in heads.phrases]


def test_edges_are_drawn_by_confidence():
    edges = Edges.of([("[a]", "[x]", 0.9), ("[b]", "[x]", 0.1)])
    sampler, random = Sampler(edges, 0, 2, 0), np.random.default_rng(0)
    drawn = [b.heads.phrases[b.heads.positions] for _ in range(300) for b in sampler.epoch(random)]
    assert np.concatenate(drawn).mean() == pytest.approx(0.1, abs=0.03)
