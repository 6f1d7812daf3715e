import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

import subevent.spacy_component
from subevent.errors import ProjectError
from tests.manual import run_example


def test_a_doc_gets_events_relations_and_vectors_and_can_be_stored(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    encoder = subevent.load_encoder()
    example = run_example("python.md", "In spaCy")
    assert capsys.readouterr().out == "riot > burned\n"
    example["nlp"].to_disk("pipeline")
    nlp = spacy.load("pipeline")
    empty, piped = nlp.pipe(["", example["doc"].text])
    assert (len(empty.spans["events"]), empty._.event_vectors.shape) == (0, (0, encoder.size))
    for doc in (example["doc"], Doc(nlp.vocab).from_bytes(piped.to_bytes())):
        assert [(span.text, span.label_) for span in doc.spans["events"]] == [("burned", "EVENT"), ("riot", "EVENT")]
        assert (list(doc._.event_phrases), list(doc._.event_parents)) == (["[burn] tyre", "[riot]"], [1, None])
        np.testing.assert_array_equal(doc._.event_vectors, encoder.encode(["[burn] tyre", "[riot]"]))


def test_a_docs_own_tokens_stay_and_a_project_gives_types(tmp_path):
    (tmp_path / "own.verbs").write_text("KILL [190]\n")
    nlp, config = spacy.blank("en"), {"project": str(tmp_path / "project")}
    with pytest.raises(ProjectError, match="no project"):
        nlp.add_pipe("subevent", config=config)
    subevent.Project(tmp_path / "project").train_detector(dictionary=tmp_path / "own.verbs")
    nlp.add_pipe("subevent", config=config)
    doc = nlp(Doc(nlp.vocab, "Troops killed rebels during the battle.".split()))
    assert [(span.text, span.label_) for span in doc.spans["events"]] == [
        ("killed", "CAMEO:Fight"),
        ("battle.", "EVENT"),
    ]
    assert doc._.event_vectors is None
