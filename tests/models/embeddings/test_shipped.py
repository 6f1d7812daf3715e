"""The shipped encoder, and training that starts from it."""

import numpy as np
import pytest

from subevent import assets, load_encoder, vectors
from subevent.models.embeddings import shipped
from subevent.models.embeddings.edges import Edges
from subevent.models.embeddings.encoder import Encoder, encoded_events
from subevent.models.embeddings.pipeline import train
from subevent.settings import Settings
from subevent.settings.embeddings import EmbeddingSettings

PARTS = {
    "match": ["score goal", "concede penalty", "[equalise]"],
    "election": ["cast ballot", "count vote", "win seat"],
    "trial": ["question witness", "jury [deliberate]", "present evidence"],
    "riot": ["loot shop", "throw stone", "burn car"],
    "storm": ["uproot tree", "flood road", "cut power"],
    "battle": ["capture soldier", "fire artillery", "[retreat]"],
    "wedding": ["exchange vow", "wear gown", "cut cake"],
    "flight": ["lose altitude", "engine [fail]", "land plane"],
}
REPAIRS = [
    (f"[{job}]", f"[{verb}] {thing}")
    for job, verbs in {"overhaul": ["replace", "tighten"], "inspection": ["check", "measure"]}.items()
    for verb in verbs
    for thing in ("valve", "gasket", "bolt", "pump", "hose")
]


def share_with_the_right_parent(encoder):
    best = encoder.score(PARTS, [part for parts in PARTS.values() for part in parts]).argmax(0)
    return np.mean(best == np.repeat(range(len(PARTS)), 3))


def test_the_shipped_encoder_knows_what_events_consist_of():
    encoder = load_encoder()
    [[goal, banana]] = encoder.score(["match"], ["score goal", "eat banana"])
    assert goal > banana + 5
    assert share_with_the_right_parent(encoder) >= 0.75
    assert encoder.link_counts([("election", "vote")])[0, 0] > 0
    assert all(len(encoder.trigger_edges(relation)) > 1000 for relation in ("subevent", "before", "causes", "step"))
    assert shipped.WEIGHTS.stat().st_size <= 6_000_000


def test_the_shipped_folder_holds_no_event_vectors_and_pykeen_still_gets_them(tmp_path, monkeypatch):
    small = shipped.read_graph() | {"phrases": ["[riot]", "[throw] stone"], "pairs": [[0, 1]], "further": {}}
    small["details"]["settings"]["vocabulary"] = 0
    start, expected = shipped.read_start(), load_encoder().encode(small["phrases"])
    words = vectors.cache_name(vectors.DEFAULT)
    (tmp_path / words).symlink_to(assets.cache_folder() / words)
    monkeypatch.setenv("SUBEVENT_CACHE", str(tmp_path))
    monkeypatch.setattr(shipped, "WEIGHTS", tmp_path / "weights.safetensors")
    shipped.write(shipped.WEIGHTS, start, small)
    encoder = load_encoder()
    assert not len(encoder.events.vectors)
    assert encoder.encode(small["phrases"]) == pytest.approx(expected, abs=1e-4)
    assert encoder.pykeen().model.entity_representations[0]().detach().numpy() == pytest.approx(expected, abs=1e-4)


def test_a_tiny_graph_is_learnt_and_the_rest_is_not_forgotten(tmp_path):
    edges, settings = Edges.of((*pair, 1.0) for pair in REPAIRS), EmbeddingSettings(members=2)
    trained = train(tmp_path / "encoder", edges, vectors.load(), settings, 1, start=shipped.read_start())
    encoder = Encoder(trained, encoded_events(trained, edges.phrases, REPAIRS))
    best = encoder.score(["overhaul", "inspection"], [child for _, child in REPAIRS]).argmax(0)
    assert best.tolist() == [0] * 10 + [1] * 10
    [[goal, banana]] = encoder.score(["match"], ["score goal", "eat banana"])
    assert goal > banana + 2
    assert share_with_the_right_parent(encoder) >= 0.7


@pytest.mark.parametrize(
    "change", [{"start": "random"}, {"members": 5}, {"hidden_size": 8}, {"output_size": 8}, {"interaction": "hole"}]
)
def test_other_shapes_and_word_vectors_start_at_random(change):
    usual = EmbeddingSettings()
    assert shipped.start_for(usual, vectors.DEFAULT) and not shipped.start_for(usual, "corpus")
    assert not shipped.start_for(usual.changed(**change), vectors.DEFAULT)
    assert not shipped.start_for(Settings.load(preset="paper").embeddings, vectors.DEFAULT)
