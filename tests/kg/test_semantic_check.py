"""Section 4.2's parts, each against a plain statement of what it should do."""

from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent import Phrase, Project, vectors
from subevent.ingest.pairs import COUNTS
from subevent.ingest.readers.pairs import read_pairs
from subevent.ingest.readers.records import Report
from subevent.kg import semantic_check, similarity
from subevent.kg.candidates import pattern_counts, seed_pairs
from subevent.kg.definitions import define, senses_of
from subevent.kg.neighbour_index import likely_neighbours
from subevent.kg.slpa import Graph, consensus, slpa

LABELS = Path(__file__).parents[2] / "labels" / "scorer.tsv"


def test_similarity_is_the_mean_cosine_over_word_pairs():
    words = vectors.load()
    first, second = similarity.phrase_vectors(["[burn] tyre", "[attack] on troops"], words)
    units = dict(zip(names := ["burn", "tyre", "attack", "troops"], vectors.unit(words.lookup(names)), strict=True))
    assert first @ second == pytest.approx(
        np.mean([units[a] @ units[b] for a in names[:2] for b in names[2:]]), abs=1e-6
    )


@given(st.integers(0, 1000), st.integers(0, 40), st.integers(0, 4), st.floats(0, 0.8))
def test_similar_pairs_are_those_of_a_plain_loop(seed, size, neighbours, threshold):
    means = vectors.unit(np.random.default_rng(seed).normal(size=(size, 5)).astype(np.float32))
    scores = means.astype(float) @ means.astype(float).T
    nearest = [sorted(set(range(size)) - {i}, key=lambda j: -scores[i, j])[: neighbours or None] for i in range(size)]
    expected = [
        (i, j)
        for i, j in combinations(range(size), 2)
        if scores[i, j] > threshold and (j in nearest[i] or i in nearest[j])
    ]
    assert similarity.similar_pairs(means, threshold, neighbours).select("first", "second").rows() == expected


def test_the_nearest_are_found_across_blocks(monkeypatch):
    monkeypatch.setattr(similarity, "_BLOCK_CELLS", 1)
    means = vectors.unit(np.random.default_rng(0).normal(size=(700, 20)).astype(np.float32))
    nearest = np.argsort(-(means @ means.T))[:, 1:4]
    expected = sorted({(min(i, j), max(i, j)) for i, row in enumerate(nearest.tolist()) for j in row})
    assert similarity.similar_pairs(means, 0, 3).select("first", "second").rows() == expected


def test_an_index_finds_nearly_all_of_the_nearest_whatever_the_workers(monkeypatch):
    labels = pl.read_csv(LABELS, separator="\t", quote_char=None, infer_schema=False)
    phrases = pl.concat([labels["parent"], labels["child"]]).unique().sort().head(11_000).to_list()
    means = np.unique(similarity.phrase_vectors(phrases, vectors.load()), axis=0)
    exact = set(similarity.similar_pairs(means, 0, 5).rows())
    monkeypatch.setattr(similarity, "MOST_COMPARED_IN_FULL", 8_200)  # more than one batch
    monkeypatch.setattr(similarity, "_compared_pairs", None)
    found, again = (similarity.similar_pairs(means, 0, 5, workers) for workers in (1, 2))
    assert found.equals(again) and (found["first"] < found["second"]).all()
    assert len(exact.intersection(found.rows())) > 0.9 * max(len(exact), len(found))


def test_the_index_takes_vectors_of_an_odd_size():
    rows = vectors.unit(np.random.default_rng(0).normal(size=(6_400, 7)).astype(np.float32))
    [found] = likely_neighbours(rows, 10, 1)
    assert (found == np.arange(len(rows))[:, None]).any(axis=1).all()


def test_the_threshold_gives_the_density_across_blocks():
    means = vectors.unit(np.random.default_rng(0).normal(size=(6_500, 8)).astype(np.float32))
    pairs = similarity.similar_pairs(means, similarity.threshold_at_density(means, 0.01))
    assert len(pairs) / (6_500 * 6_499 / 2) == pytest.approx(0.01, rel=0.05)


def test_definitions_attract_the_children_that_fit_them():
    pairs = pl.DataFrame({"source": "[festival]", "target": ["[celebrate] feast", "bomb [explode]"]})
    defined = define(pairs, vectors.load(), threshold=0.3, most=5)
    assert defined.defined_by["target"].to_list() == ["festival.n.01", "festival.n.02"]
    assert set(defined.suggests["target"]) == {"[celebrate] feast"}
    assert len(define(pairs.with_columns(source=pl.lit("[attack]")), vectors.load(), 0.3, 5).nodes) == 5


def test_a_phrases_form_chooses_noun_or_verb_senses():
    assert senses_of(Phrase.split("[attack] on troops"))[0].supersense == "noun.act"
    assert senses_of(Phrase.split("[attack] convoy"))[0].supersense.startswith("verb")


def graph(size, edges):
    first, second, weights = zip(*edges, strict=True)
    return Graph(size, np.array(first, np.int32), np.array(second, np.int32), np.array(weights, np.float32))


def planted():
    """Three groups of 20. Node 60 is tied equally to the first two, and 61 to nothing."""
    groups = [range(start, start + 20) for start in (0, 20, 40)]
    edges = [(a, b, 1) for group in groups for a, b in combinations(group, 2)]
    return graph(62, [*edges, *((60, a, 1) for a in range(40)), (0, 40, 1)]), groups


def test_slpa_finds_planted_overlapping_communities():
    network, groups = planted()
    overlaps = 0
    for seed in range(10):
        labels = slpa(network, seed=seed)
        found = [set(labels[list(group), 0]) for group in groups]
        assert list(map(len, found)) == [1, 1, 1] and len(set.union(*found)) == 3
        assert set(labels[60]) - {-1} <= found[0] | found[1]
        assert list(labels[61]) == [61, -1, -1]
        overlaps += set(labels[60]) - {-1} == found[0] | found[1]
    assert overlaps >= 9


def test_slpa_follows_weights_and_adds_those_of_parallel_edges():
    cliques = [(a, b, 1) for group in (range(6), range(6, 12)) for a, b in combinations(group, 2)]
    labels = slpa(graph(13, [*cliques, (12, 0, 0.2), (12, 1, 0.2), (12, 6, 0.3), (6, 12, 0.3)]), seed=1)
    assert labels[12, 0] == labels[6, 0] != labels[0, 0]


def test_consensus_depends_on_the_seed_and_not_on_the_workers():
    network, _ = planted()
    (labels, agreement), (again, same) = (consensus(network, 8, 60, 0.3, 5, workers) for workers in (1, 3))
    assert (labels == again).all() and (agreement == same).all()
    assert agreement[0] == 1 and agreement[-1] == 0
    assert sorted(set(labels[:, 0])) == [0, 1, 2, 3] and labels[61, 0] == 3


@pytest.mark.parametrize(
    ("child", "counts", "is_seed"),
    [
        ("[kill] people", {"during": 1, "in": 2}, True),
        ("[kill] people", {"during": 1, "in": 1}, False),
        ("[kill] people", {"during": 4}, True),
        ("[kill] people", {"during": 3}, False),
        ("[kill] people", {"in": 40}, False),
        ("[kill] people", {}, True),
        ("[battle]", {"during": 9, "in": 9}, False),
        ("not [fight]", {"during": 9, "in": 9}, False),
    ],
)
def test_the_papers_seed_rule(child, counts, is_seed):
    kept, removed = seed_pairs(
        pl.DataFrame([{"source": "[war]", "target": child, **dict.fromkeys(COUNTS, 0), **counts}])
    )
    assert (len(kept), sum(removed.values())) == (is_seed, not is_seed)


def test_pattern_counts_name_only_the_patterns_seen():
    table = pl.DataFrame([dict.fromkeys(COUNTS, 0) | {"during": 3, "when": 1}])
    assert table.select(pattern_counts()).item().to_list() == ["during: 3", "when: 1"]


def test_the_paper_preset_accepts_about_as_many_of_the_published_candidates_as_the_authors(shared, tmp_path):
    settings = Project(tmp_path, preset="paper").settings
    valid, invalid = (
        read_pairs(shared("published-kb") / f"{kind}_pairs.txt", Report()) for kind in ("valid", "invalid")
    )
    pairs = pl.concat([valid, invalid]).select("source", "target").unique(maintain_order=True)
    checked, _ = semantic_check.construct(pairs, vectors.load(), settings.check)
    edges = {kind: [table.get_columns()] for kind, table in semantic_check.edge_tables(checked).items()}
    semantic_check.cluster(checked, semantic_check.as_graph(checked, edges), settings.check, settings.seed, 1)
    assert checked.candidates["agreement"].mean() == pytest.approx(len(valid) / (len(valid) + len(invalid)), abs=0.1)
    assert len(checked.suggests) > 500
