from subevent import Project
from subevent.files import read_json
from subevent.models.common import encoder
from subevent.models.common.hub import REVISIONS, SMALL_ENCODER
from tests.detection_corpus import corpus, write_minion
from tests.relation_corpora import write_hieve


def test_a_model_remembers_its_encoders_precision_and_revision(tmp_path, monkeypatch):
    used = []
    monkeypatch.setattr(encoder, "lower_precision", lambda _, precision: used.append(precision))
    chosen = {"encoder": SMALL_ENCODER, "precision": "float32"}
    trainer = Project(tmp_path / "p", relations=chosen | {"epochs": 1}, detector=chosen | {"neighbours": []})
    trainer.train_relations(write_hieve(tmp_path / "hieve", 5), "hieve")
    trainer.train_detector(write_minion(tmp_path / "minion.json", corpus()[:19]), "minion")
    assert used == ["float32"] * 2

    (tmp_path / "story.txt").write_text("Troops killed rebels during the battle.")
    Project(tmp_path / "p").annotate(tmp_path / "story.txt")
    assert set(used[2:]) == {"float32"}
    models, pinned = tmp_path / "p" / "models", f"{SMALL_ENCODER}@{REVISIONS[SMALL_ENCODER]}"
    assert read_json(models / "relations" / "subevent" / "model.json")["design"]["encoder"] == pinned
    assert read_json(models / "detector" / "detector.json")["encoder"]["name"] == pinned
