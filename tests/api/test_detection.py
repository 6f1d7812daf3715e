import shutil

import pytest

from subevent import Project
from subevent.errors import InputError
from subevent.ingest.parser import load_parser
from subevent.ingest.spacy_parser import SpacyParser
from subevent.models.common.encoder import TextEncoder
from subevent.models.common.hub import SMALL_ENCODER
from subevent.models.detector import folder
from tests.detection_corpus import ATTACK, DIE, MOVE, TABARI, corpus, sentence, write_minion
from tests.newsroom import states
from tests.topical_pairs import QUICK

PATTERNS_ONLY = {"encoder": "", "neighbours": []}


@pytest.fixture
def files(tmp_path):
    (tmp_path / "corpus").mkdir()
    write_minion(tmp_path / "corpus" / "dev.json", corpus())
    test = ["The nurse died/D in the city .", "The nurse emigrated/M to the city .", "The nurse vanished/D ."]
    write_minion(tmp_path / "corpus" / "test.json", [sentence(text, text) for text in test])
    (tmp_path / "small.verbs").write_text(TABARI)
    return tmp_path / "corpus", "minion", tmp_path / "small.verbs"


def types_in(project, text):
    [detections] = project.detect_types(load_parser().parse([text]))
    return [(each.type, each.origin) for each in detections]


def graph_types(project):
    rows = project.graph().read("MATCH (e:Event)-[:OF_TYPE]->(t:EventType) RETURN e.phrase AS e, t.name AS t")
    return {row["e"]: row["t"] for row in rows}


def test_without_a_detector_there_are_no_types(tmp_path):
    project = Project(tmp_path / "project")
    assert project.detect_types([]) is None


def test_edits_to_the_review_file_take_effect_and_survive(tmp_path, files):
    project = Project(tmp_path / "project", detector=PATTERNS_ONLY)
    assert project.train_detector(*files)["triggers"] == 90
    assert types_in(project, "The nurse emigrated to the city.") == [(MOVE, "dictionary")]
    assert types_in(project, "The nurse vanished.") == []  # a trigger of the test file alone
    model, review = project.folder / "models" / "detector" / "detector.json", project.folder / "trigger-review.csv"
    written = model.stat().st_mtime_ns
    project.train_detector(*files)
    assert model.stat().st_mtime_ns == written

    review.write_text(review.read_text().replace(f"emigrate,verb,{MOVE}", "emigrate,verb,none") + "vanish,verb,die\n")
    assert project.train_detector()["edits"] == 2
    assert types_in(project, "The nurse emigrated to the city.") == []
    assert types_in(project, "The nurse vanished.") == [(DIE, "review")]
    model.write_text("{")
    assert project.train_detector()["edits"] == 2

    review.write_text(mistaken := review.read_text() + "flee,verb,Flight\n")
    with pytest.raises(InputError, match="'Flight' is not"):
        project.train_detector()
    assert review.read_text() == mistaken
    assert types_in(project, "The nurse vanished.") == [(DIE, "review")]


def test_the_order_of_a_corpus_does_not_matter(tmp_path):
    models = []
    for name, sentences in (("forward", corpus()), ("backward", corpus()[::-1])):
        project = Project(tmp_path / name, detector=PATTERNS_ONLY)
        project.train_detector(write_minion(tmp_path / f"{name}.json", sentences), "minion")
        models.append((project.folder / "models" / "detector" / "detector.json").read_text())
    assert models[0] == models[1]


def test_events_in_the_graph_get_types_and_lose_those_of_an_earlier_detector(database, tmp_path, files):
    with Project(tmp_path / "project", detector=PATTERNS_ONLY, embeddings=QUICK) as project:
        (tmp_path / "news.txt").write_text(
            "Soldiers killed people during the attack on the village. Rebels burned houses during the attack. "
            "People voted in the election. Guests ate lunch during the wedding."
        )
        project.ingest(tmp_path / "news.txt")
        project.check(threshold=0)
        summary = project.train_detector(*files)
        types = graph_types(project)
        assert (types["[attack] on village"], types["[kill] people"]) == (ATTACK, DIE)
        assert "[eat] lunch" not in types
        assert summary["typed_events"] == len(types)
        assert states(project)["types"] == "built"
        for name in ("stages", "derived"):
            shutil.rmtree(project.folder / name)
        project.build()
        assert graph_types(project) == types
        assert project.train_detector() == summary
        subevents = {row["subevent"] for row in project.query("subevents_of_type")}
        assert {"[kill] people", "[burn] house"} <= subevents
        assert "people [vote]" not in subevents

        (tmp_path / "other.verbs").write_text("KILL [190]\n- * SOLDIER [---]\n")
        project.train_detector(dictionary=tmp_path / "other.verbs")
        assert graph_types(project) == {"[kill] people": "CAMEO:Fight"}
        assert project.graph().read("MATCH (t:EventType) RETURN t.name AS name") == [{"name": "CAMEO:Fight"}]


def test_an_events_evidence_overrules_the_type_of_its_phrase_and_is_parsed_once(project, tmp_path, monkeypatch):
    rules = "VOTE [051]\n- * ELECTION [---]\nELECT [051]\n- VOTED * [040]\nBURN [180]\n"
    (tmp_path / "own.verbs").write_text(rules)
    (tmp_path / "news.txt").write_text("People voted in the election.")
    project.ingest(tmp_path / "news.txt")
    project.check(threshold=0)
    project.review([("[election]", "[burn] house", True)])  # it has no evidence
    monkeypatch.setattr(SpacyParser, "parse", None)
    project.train_detector(dictionary=tmp_path / "own.verbs")
    assert graph_types(project) == {"[election]": "CAMEO:Consult", "[burn] house": "CAMEO:Assault"}


def test_an_encoders_folder_is_found_from_any_directory_and_followed_when_it_moves(tmp_path, files, monkeypatch):
    TextEncoder(SMALL_ENCODER).save(tmp_path / "old" / "mine")
    settings = {"encoder": "mine", "neighbours": []}
    monkeypatch.chdir(tmp_path / "old")
    Project(tmp_path / "project", detector=settings).train_detector(*files[:2])
    monkeypatch.chdir((tmp_path / "old").rename(tmp_path / "new"))
    Project(tmp_path / "project", detector=settings).train_detector()
    assert folder.read(tmp_path / "project" / "models" / "detector").encoder.name == str(tmp_path / "new" / "mine")


def test_evaluation_needs_no_project(cli, tmp_path, files, monkeypatch):
    monkeypatch.setenv("SUBEVENT_DETECTOR__ENCODER", "")
    command = ("evaluate", "detection", files[0], "--dataset", "minion", "--dictionary", files[2])
    rows = cli.rows(*command, cwd=tmp_path)
    assert [row["system"] for row in rows] == ["lexicon", "maxent", "patterns", "expanded", "best"]
    assert [(row["f1"], row["unseen_recall"]) for row in (rows[0], *rows[2:4])] == [(50, 0), (50, 0), (80, 50)]
    assert not (tmp_path / "subevent-project").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "Give an annotated corpus"),
        ({"path": "corpus"}, "needs both its path and --dataset"),
        ({"path": "absent", "dataset": "minion"}, "does not exist"),
        ({"dictionary": "absent"}, "There is no file"),
    ],
)
def test_bad_arguments_leave_nothing(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        Project(tmp_path / "project").train_detector(**arguments)
    assert not (tmp_path / "project").exists()
