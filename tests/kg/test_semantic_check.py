"""Section 4.2's parts, each against a plain statement of what it should do."""

from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from subevent import Phrase, Project, vectors
from subevent.ingest.pairs import COUNTS
from subevent.ingest.readers.pairs import read_pairs
from subevent.ingest.readers.records import Report
from subevent.kg import nearest, semantic_check, similarity
from subevent.kg.candidates import pattern_counts, seed_pairs
from subevent.kg.definitions import define, senses_of
from subevent.kg.slpa import Graph, consensus
from subevent.settings.graph import CheckSettings
from subevent.stages.check import settings_for_vectors
from subevent.workspace import Workspace

LABELS = Path(__file__).parents[2] / "labels" / "scorer.tsv"


def test_similarity_is_the_mean_cosine_over_word_pairs():
    words = vectors.load()
    first, second = similarity.PhraseWords.of(["[burn] tyre", "[attack] on troops"], words).means()
    units = dict(zip(names := ["burn", "tyre", "attack", "troops"], vectors.unit(words.lookup(names)), strict=True))
    assert first @ second == pytest.approx(
        np.mean([units[a] @ units[b] for a in names[:2] for b in names[2:]]), abs=1e-6
    )


def random_phrases(seed, size, words):
    """Few words give many phrases that are equal, or equally near."""
    random = np.random.default_rng(seed)
    units = vectors.unit(random.normal(size=(words + 1, 5)).astype(np.float32))
    units[0] = 0
    phrases = random.integers(1, words + 1, (size, 2), np.int32)
    phrases[random.random(size) < 0.1] = 0
    return similarity.PhraseWords(np.rint(units * nearest.SCALE) / nearest.SCALE, phrases)


def plain_loop(words, threshold, neighbours):
    means, size = words.means().astype(float), len(words.phrases)
    scores = means @ means.T
    ranked = [[j for j in np.argsort(-row, kind="stable").tolist() if j != i] for i, row in enumerate(scores)]
    near = [set(row[: neighbours or None]) for row in ranked]
    return [
        (i, j) for i, j in combinations(range(size), 2) if scores[i, j] > threshold and (j in near[i] or i in near[j])
    ]


@given(st.integers(0, 1000), st.integers(0, 40), st.integers(1, 30), st.integers(0, 4), st.floats(0, 0.8))
def test_similar_pairs_are_those_of_a_plain_loop(seed, size, vocabulary, neighbours, threshold):
    words = random_phrases(seed, size, vocabulary)
    found = similarity.similar_pairs(words, threshold, neighbours)
    assert found.select("first", "second").rows() == plain_loop(words, threshold, neighbours)


@pytest.mark.parametrize("vocabulary", [12, 400])
def test_the_nearest_are_found_across_batches_and_tiles(monkeypatch, vocabulary):
    monkeypatch.setattr(nearest, "_TILE", 16)
    words = random_phrases(0, 500, vocabulary)
    assert similarity.similar_pairs(words, 0, 3).select("first", "second").rows() == plain_loop(words, 0, 3)


def test_the_threshold_gives_the_density_across_blocks():
    words = random_phrases(0, 4_000, 3_000)
    pairs = similarity.similar_pairs(words, similarity.threshold_at_density(words.means(), 0.01))
    assert len(pairs) / (4_000 * 3_999 / 2) == pytest.approx(0.01, rel=0.05)


def test_a_few_new_phrases_change_few_similarity_edges():
    labels = pl.read_csv(LABELS, separator="\t", quote_char=None, infer_schema=False)
    phrases = pl.concat([labels["parent"], labels["child"]]).unique().sort().head(9_000)
    fewer = phrases.filter(pl.int_range(len(phrases), eager=True) % 500 > 0)
    before, after = (
        set(similarity.similarity_edges(each, vectors.load(), CheckSettings())[0].rows()) for each in (fewer, phrases)
    )
    assert 0 < len(before ^ after) < 0.01 * len(before)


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
    keys = np.arange(size, dtype=np.uint64)
    return Graph(keys, np.array(first, np.int32), np.array(second, np.int32), np.array(weights, np.float32))


def slpa(network, seed=0):
    return consensus(network, 1, 60, 0.3, seed, 1)[0]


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
        assert list(labels[61]) == [3, -1, -1]
        overlaps += set(labels[60]) - {-1} == found[0] | found[1]
    assert overlaps >= 9


def test_slpa_follows_weights_and_adds_those_of_parallel_edges():
    cliques = [(a, b, 1) for group in (range(6), range(6, 12)) for a, b in combinations(group, 2)]
    labels = slpa(graph(13, [*cliques, (12, 0, 0.2), (12, 1, 0.2), (12, 6, 0.3), (6, 12, 0.3)]), seed=1)
    assert labels[12, 0] == labels[6, 0] != labels[0, 0]


def test_a_few_new_nodes_leave_nearly_all_communities_as_they_were():
    random = np.random.default_rng(0)
    ends = np.column_stack([np.arange(3000).repeat(4), random.integers(1, 40, 12_000)]).cumsum(axis=1) % 3000
    before = graph(3000, [(a, b, weight) for (a, b), weight in zip(ends, random.random(12_000), strict=True)])
    after = graph(3001, [(0, 1, 1.0), *zip(before.first + 1, before.second + 1, before.weights, strict=True)])
    after.keys[:] = [3000, *before.keys]  # the new node comes first, so every other has a new number
    labels = slpa(before)[:, 0]
    assert len(set(labels)) > 20
    assert adjusted_rand_score(labels, slpa(after)[1:, 0]) > 0.95
    assert adjusted_rand_score(labels, slpa(before, seed=1)[:, 0]) < 0.8


def test_many_runs_leave_little_to_the_seed():
    """With one order of listeners in all runs, a seed's luck would not average out."""
    random = np.random.default_rng(0)
    ends = np.column_stack([np.arange(500).repeat(4), random.integers(1, 40, 2000)]).cumsum(axis=1) % 500
    network = graph(500, [(a, b, weight) for (a, b), weight in zip(ends, random.random(2000), strict=True)])
    first, second = (consensus(network, 200, 60, 0.3, seed, 1)[1] for seed in (1, 2))
    assert np.abs(first - second).mean() < 0.02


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
    semantic_check.cluster(checked, settings.check, settings.seed, 1)
    assert checked.candidates["agreement"].mean() == pytest.approx(len(valid) / (len(valid) + len(invalid)), abs=0.1)
    assert len(checked.suggests) > 500


@pytest.mark.parametrize(
    ("words", "chosen", "neighbours"),
    [("GoogleNews.bin", {}, 0), ("GoogleNews.bin", {"neighbours": 3}, 3), ("en_core_web_lg", {}, None)],
)
def test_the_paper_preset_links_all_similar_phrases_with_the_papers_own_vectors(tmp_path, words, chosen, neighbours):
    workspace = Workspace(tmp_path, preset="paper", vectors=words, check=chosen)
    assert settings_for_vectors(workspace).neighbours == neighbours
