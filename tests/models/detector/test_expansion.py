from dataclasses import replace

import numpy as np
import pytest

from subevent.errors import InputError, ProjectError
from subevent.files import read_json, write_json
from subevent.models.common.hub import SMALL_ENCODER
from subevent.models.detector import choice, folder
from subevent.models.detector.candidates import Candidate, Usage
from subevent.models.detector.expansion import TriggerSources, candidate_triggers
from subevent.models.detector.patterns import PatternSet, confident_patterns
from subevent.models.detector.review import Review, read_review, write_review
from subevent.models.detector.stop_words import stop_class
from subevent.models.detector.training import train
from subevent.phrase import Phrase
from subevent.settings.detector import DetectorSettings
from tests.detection_corpus import ATTACK, DIE, MOVE, contexts, found

TYPES = [ATTACK, DIE, MOVE]


@pytest.fixture(scope="module")
def trained(examples, spaces, tabari):
    edits = {"vanish": DIE, "raid": "", "resign": MOVE}
    return train(examples, TriggerSources(spaces, tabari, edits), DetectorSettings(encoder=SMALL_ENCODER))


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("argument nominalization", "advisor/n betrayer/n attacker/n"),
        ("special noun", "chicken/n clubhouse/n missile/n"),
        ("small-clause verb", "remember worry love"),
        ("subject control", "plan want"),
        ("subject raising", "be seem begin"),
        ("transparent noun", "cup/n million/n team/n"),
        ("money", "dollar/n euro/n tax/n cash/n"),
        ("time", "afternoon/n monday/n january/n"),
        ("event argument", "civilian/n province/n"),
        (None, "elect vote move go war/n payment/n meeting/n bombing/n"),
    ],
)
def test_the_nine_classes_of_stop_words(name, keys):
    assert {stop_class(key) for key in keys.split()} == {name}


def test_as_published_candidates_are_the_dictionarys_new_words(examples, spaces, tabari):
    settings = DetectorSettings().as_published()
    candidates = {each.anchor: each for each in candidate_triggers(examples, TriggerSources(spaces, tabari), settings)}
    assert candidates["assassinate"].options == {DIE: ["dictionary"]}
    assert (candidates["emigrate"].options, candidates["emigrate"].codes) == ({MOVE: ["dictionary"]}, ["042"])
    training_triggers, stop_words = {"kill", "murder", "migrate"}, {"attacker/n", "plan", "million/n", "dollar/n"}
    assert not candidates.keys() & (training_triggers | stop_words | {"invade"})


def test_a_word_with_two_events_of_one_type_is_one_trigger(examples):
    doubled = [example._replace(events=2 * example.events) for example in examples]
    assert Usage(doubled).triggered["die"] == {DIE: 6}


def test_new_triggers_borrow_their_types_confident_pattern(trained):
    detector = trained[0].without_encoder()
    [clone] = detector.imported.by_anchor["emigrate"]
    original = confident_patterns(detector.baseline.patterns)[MOVE]
    assert (clone.type, clone.arguments, clone.tallies) == (MOVE, original.arguments, original.tallies)
    [[detection]] = detector.detect(contexts("The farmer emigrated to the city."))
    assert (detection.type, detection.origin) == (MOVE, "dictionary+wordnet+vectors")
    assert found(detector.without_expansion(), "The farmer emigrated to the city.") == []
    assert found(detector, "The rebel invaded the city.") == [("invaded", ATTACK)]
    assert found(detector, "The farmer danced and whistled.") == []


def test_a_held_out_prediction_equals_one_from_the_other_words():
    random = np.random.default_rng(0)
    points, rates, counts = random.normal(size=(6, 9)), random.random((6, 2)), random.integers(1, 9, 6)
    kernel = points @ points.T
    refitted = choice._smoothed(kernel[:, :5], rates[:5], counts[:5])[5]
    assert choice._smoothed(kernel, rates, counts)[5] == pytest.approx(refitted)


@pytest.mark.parametrize("with_encoder", [True, False])
def test_the_users_choices_win(trained, with_encoder):
    detector = trained[0] if with_encoder else trained[0].without_encoder()
    [[detection]] = detector.detect(contexts("The teacher vanished."))
    assert (detection.type, detection.origin) == (DIE, "review")
    assert found(detector, "The rebel raided the town.") == []
    assert found(detector, "The doctor resigned from the company.") == [("resigned", MOVE)]


def test_the_encoder_finds_triggers_that_no_pattern_has(trained):
    detector, text = replace(trained[0], imported=PatternSet([])), "The rebel invaded the city."
    assert found(detector.without_expansion(), text) == []
    assert detector.detect(contexts(text)) == [[(2, 2, ATTACK, "invade", "encoder")]]


def test_a_sentence_too_long_for_the_encoder_is_left_to_the_patterns(trained):
    assert found(trained[0], "Yes, " * 300 + "the soldier died in the city.") == [("died", DIE)]
    assert trained[0].detect(contexts("", "Yes.")) == [[], []]


def test_phrases_get_types(trained):
    phrases = ["[attack] on village", "[kill] people", "person [travel]", "not [kill] people", "[eat] lunch"]
    assert [trained[0].phrase_type(Phrase.split(each)) for each in phrases] == [ATTACK, DIE, MOVE, None, None]


def test_a_stored_detector_is_the_same_and_a_newer_one_is_refused(trained, examples, tmp_path):
    folder.write(tmp_path, trained[0])
    some = [example.context for example in examples[:20]]
    assert folder.read(tmp_path).detect(some) == trained[0].detect(some)
    write_json(tmp_path / folder.MANIFEST, read_json(tmp_path / folder.MANIFEST) | {"format": 99})
    with pytest.raises(ProjectError, match="upgrade"):
        folder.read(tmp_path)


def test_an_unedited_review_file_has_no_edits_and_an_edited_one_keeps_them(tmp_path):
    path = tmp_path / "review.csv"
    candidates = [
        Candidate("slay", {DIE: ["wordnet"]}, [], DIE, 0.8),
        Candidate("brief/n", {MOVE: ["dictionary"]}, ["040", "042"], "", 0.1),
    ]
    write_review(path, candidates, Review())
    assert path.read_text().splitlines()[1:] == [
        "slay,verb,Life:Die,Life:Die,0.80,Life:Die,wordnet,",
        "brief,noun,none,none,0.10,Movement:Transport,dictionary,040 042",
    ]
    assert read_review(path, TYPES) == Review()
    review = Review({"slay": DIE, "brief/n": ATTACK, "=odd": ""}, {"slay": {"why": "=1+1"}})
    write_review(path, candidates, review)
    assert read_review(path, TYPES) == review
    assert "'=odd" in path.read_text()


def test_a_review_file_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "review.csv"
    path.write_bytes("\ufeffWord;POS;Type;Automatic\r\nSlain;Verb;;Life:Die\r\n;;;\r\nraids;n;attack;none\r\n".encode())
    assert read_review(path, TYPES).edits == {"slay": "", "raid/n": ATTACK}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("slay,verb,Life:Dye", "line 2: 'Life:Dye' is not none or one of"),
        ("slay,adverb,none", "line 2: give one word"),
        ("slay,verb,die\nslay,verb,attack", "line 3: 'slay' has another type"),
    ],
)
def test_a_mistake_in_the_review_file_is_named(tmp_path, rows, message):
    (tmp_path / "review.csv").write_text(f"word,pos,type\n{rows}\n")
    with pytest.raises(InputError, match=message):
        read_review(tmp_path / "review.csv", TYPES)
