"""The models that release 0.1.0 stored still load, and answer as they did."""

import numpy as np
import pytest
import torch

from subevent import Project, load_encoder
from subevent.models.classifier.network import load_classifier
from tests.release.archive import unpack


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    return folder, unpack(folder)


@pytest.mark.parametrize(
    "place", ["encoder", "project/models/embeddings", "project/models/relations/subevent/knowledge"]
)
def test_the_event_encoder(release, place):
    folder, answers = release
    encoder, expected = load_encoder(folder / place), answers["encoder"]
    phrases = expected["phrases"]
    np.testing.assert_allclose(encoder.encode(phrases), expected["vectors"], atol=1e-5)
    np.testing.assert_allclose(encoder.score(phrases, phrases), expected["scores"], atol=1e-4)


def test_the_classifier(release):
    folder, answers = release
    classifier, expected = load_classifier(folder / "project" / "models" / "classifier"), answers["classifier"]
    found = classifier.probabilities(expected["texts"], expected["spans"])
    np.testing.assert_allclose(found, expected["probabilities"], rtol=1e-3)


def test_the_relation_model_and_the_detector(release, monkeypatch):
    folder, answers = release
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict, raising=False)  # the answers are float32
    monkeypatch.chdir(folder)
    rows = Project(folder / "project").annotate("inputs/story.txt").rows
    for row in rows:  # the shipped classifier adds the relations that the release trained no model of
        row["links"] = [link for link in row["links"] if link["relation"] == "subevent"]
    kept = ("start", "end", "type", "pattern", "origin", "parent", "links")
    found, expected = ([[row[name] for name in kept] for row in each] for each in (rows, answers["annotations"]))
    assert found == expected
    assert any(row["type"] for row in rows) and any(row["links"] for row in rows)
