"""The encoder in torch, scikit-learn and PyKEEN."""

import pickle
import random
from itertools import product
from typing import get_args

import numpy as np
import pytest
import torch
from pykeen.evaluation import RankBasedEvaluator
from sklearn.base import clone

from subevent import PhraseVectorizer, load_encoder
from subevent.errors import InputError
from subevent.settings.embeddings import Interaction
from tests.manual import run_example
from tests.relation_corpora import write_encoder
from tests.release.archive import unpack
from tests.topical_pairs import PAIRS

PHRASES = ["election", "Killing soldiers", "airplane [ground loop]", "[zorb] of quux", "election"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("libraries") / "encoder")


@pytest.fixture(scope="module")
def encoder(folder):
    return load_encoder(folder)


def assert_same_everywhere(encoder):
    state = torch.get_rng_state()
    module, (model, triples, *_) = encoder.module(), encoder.pykeen()
    assert torch.equal(state, torch.get_rng_state())
    parents, _, children = triples.label_triples(triples.mapped_triples).T.tolist()
    with torch.no_grad():
        np.testing.assert_allclose(module(PHRASES), encoder.encode(PHRASES), atol=1e-4)
        np.testing.assert_allclose(module.score(PHRASES, PHRASES[:2]), encoder.score(PHRASES, PHRASES[:2]), atol=1e-3)
        theirs = model.predict_hrt(triples.mapped_triples)[:, 0]
    np.testing.assert_allclose(theirs, encoder.score(parents, children).diagonal(), atol=1e-3)
    return set(zip(parents, children, strict=True))


@pytest.mark.parametrize("interaction", get_args(Interaction))
def test_torch_and_pykeen_give_our_vectors_and_scores(tmp_path, interaction):
    encoder = load_encoder(write_encoder(tmp_path / "encoder", PAIRS[::20], interaction=interaction))
    assert assert_same_everywhere(encoder) == set(PAIRS[::20])


def test_a_released_encoder_works_there_too(tmp_path):
    unpack(tmp_path)
    encoder = load_encoder(tmp_path / "encoder")
    assert len(assert_same_everywhere(encoder)) == len(encoder.events.pairs)
    assert not encoder.trigger_edges("before")
    with pytest.raises(InputError, match="no held-out model"):
        encoder.pykeen(held_out=True)


def test_pykeens_evaluator_repeats_the_report(tmp_path, monkeypatch):
    """The edges are random, so that the ranks vary."""
    monkeypatch.chdir(tmp_path)
    pairs = random.Random(0).sample(sorted(product(*map(set, zip(*PAIRS, strict=True)))), len(PAIRS))
    encoder = load_encoder(write_encoder(tmp_path / "encoder", pairs, test_edges=100, epochs=4))
    example = run_example("embeddings.md", "PyKEEN")
    parts = [example[name] for name in ("training", "validation", "testing")]
    assert sum(part.num_triples for part in parts) == len(PAIRS)
    rows = [row for row in encoder.trained.details["report"] if (row["system"], row["phrases"]) == ("bilstm", "all")]
    for row, side in zip(rows, ("head", "tail"), strict=True):
        for metric in ("mrr", "hits@1", "hits@10"):
            assert example["results"].get_metric(f"{side}.realistic.{metric}") == pytest.approx(row[metric], abs=1e-4)
    assert 0 < rows[0]["mrr"] < 0.9

    final, known = encoder.pykeen().model, [part.mapped_triples for part in parts]
    seen = RankBasedEvaluator().evaluate(
        final, known[2], additional_filter_triples=known, batch_size=32, use_tqdm=False
    )
    assert seen.get_metric("head.realistic.mrr") > rows[0]["mrr"]  # it has learnt the test edges


def test_a_fine_tuned_encoder_is_saved_and_loaded(folder, encoder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    before = encoder.encode(PHRASES)
    example = run_example("embeddings.md", "Fine-tuning in torch")
    module, tuned = example["module"].eval(), load_encoder("tuned")
    assert all(parameter.grad.any() for parameter in module.parameters())
    assert tuned.score(example["parents"], example["children"]).argmax(0).tolist() == [0, 1]
    with torch.no_grad():
        np.testing.assert_allclose(tuned.encode(PHRASES), module(PHRASES), atol=1e-4)
        np.testing.assert_allclose(tuned.score(PHRASES, PHRASES), module.score(PHRASES, PHRASES), atol=1e-3)
    assert np.abs(tuned.encode(PHRASES) - before).max(1).min() > 0.01
    np.testing.assert_array_equal(encoder.encode(PHRASES), before)
    assert tuned.link_counts([("battle", "kill")]).tolist() == [[7, 0]]
    assert tuned.trained.details["report"] == []
    assert module([]).shape == (0, encoder.size)


def test_saving_replaces_only_an_encoder(encoder, tmp_path):
    (tmp_path / "notes.pt").write_text("mine")
    for target, message in ((tmp_path, "not an encoder's"), (tmp_path / "notes.pt", "is a file")):
        with pytest.raises(InputError, match=message):
            encoder.module().save(target)
    assert (tmp_path / "notes.pt").read_text() == "mine"
    encoder.module().save(tmp_path / "copy")
    load_encoder(tmp_path / "copy").module().save(tmp_path / "copy")
    np.testing.assert_allclose(load_encoder(tmp_path / "copy").encode(PHRASES), encoder.encode(PHRASES), atol=1e-4)


def test_the_vectorizer_works_in_a_pipeline(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    pipeline = pickle.loads(pickle.dumps(run_example("embeddings.md", "scikit-learn")["pipeline"]))
    assert pipeline.predict(["capturing officers", "cooking fish"]).tolist() == ["war", "meal"]


def test_the_vectorizer_puts_a_rows_vectors_side_by_side(folder, encoder):
    vectorizer = clone(PhraseVectorizer(folder))
    found = vectorizer.fit_transform(PAIRS[:3])
    np.testing.assert_array_equal(found, np.hstack([encoder.encode(column) for column in zip(*PAIRS[:3], strict=True)]))
    assert vectorizer.get_feature_names_out(["parent", "child"])[[0, -1]].tolist() == ["parent_0", "child_31"]
    for samples, message in (("riot", "a list"), (["riot"], "had 2"), ([["riot", None]], "not an event phrase")):
        with pytest.raises(InputError, match=message):
            vectorizer.transform(samples)
