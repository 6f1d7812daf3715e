import pytest

from subevent.errors import InputError
from subevent.kg.subjects import find_subject

# Each concept's name, its prominence and its terms.
CONCEPTS = {
    "[attack]": (8, "attack"),
    "[bank]": (0, "bank"),
    "[battle]": (7, "battle"),
    "[check flight]": (0, "check flight"),
    "[check] flight": (0, "check flight"),
    "[crash]": (4, "crash"),
    "[election]": (9, "election"),
    "[engine sputter]": (0, "engine sputter"),
    "[invasion]": (3, "invasion"),
    "[kill]": (6, "kill", "murder", "die", "death"),
    "[land] in": (0, "land in"),
    "[landing roll]": (2, "landing roll"),
    "[landing]": (9, "landing", "land"),
    "[lose] engine": (0, "lose engine", "loss of engine"),
    "[lose] power": (2, "lose power", "loss of power"),
    "[nose] over": (0, "nose over"),
    "[open] fire": (0, "open fire"),
    "[robbery]": (0, "robbery"),
    "[soldier]": (0, "soldier"),
    "[takeoff]": (5, "takeoff"),
    "[tip]": (0, "tip"),
    "[touch-and-go]": (0, "touch-and-go"),
    "[touch]": (0, "touch"),
    "[trial]": (5, "trial"),
    "[typhoon]": (3, "typhoon"),
    "[war]": (9, "war"),
    "engine [sputter]": (0, "sputter"),
}


def concepts_with(words):
    return [
        {"name": name, "words": terms, "documents": 10, "prominence": prominence}
        for name, (prominence, *terms) in CONCEPTS.items()
        if set(terms) & set(words)
    ]


@pytest.mark.parametrize(
    ("text", "concept", "about"),
    [
        ("ELECTIONS", "[election]", None),
        ("'the landing'", "[landing]", None),
        ("landing rolls", "[landing roll]", None),
        ("nose-over", "[nose] over", None),
        ("take-off", "[takeoff]", None),
        ("touch and go", "[touch-and-go]", None),
        ("opened fire", "[open] fire", None),
        ("Killing people", "[kill]", None),
        ("civilians die", "[kill]", None),
        ("loss of engine power", "[lose] power", None),
        ("[kill] fish", "[kill]", None),
        ("Iraq war", "[war]", "Iraq"),
        ("iraq war", "[war]", "iraq"),
        ("2008 election", "[election]", "2008"),
        ("September 11 attacks", "[attack]", "September 11"),
        ("fatal crash", "[crash]", "fatal"),
        ("[hard landing]", "[landing]", "hard"),
        ("murder trial", "[trial]", "murder"),
        ("bank robbery", "[robbery]", "bank"),
        ("typhoon tip", "[typhoon]", "tip"),
        ("death of a soldier", "[kill]", "soldier"),
        ("Simpson’s trial", "[trial]", "Simpson"),
        ("landing in Alaska", "[landing]", "Alaska"),
        ("the Bay of Pigs invasion", "[invasion]", "Bay of Pigs"),
        ("Second Battle of Ypres", "[battle]", "Second Battle of Ypres"),
    ],
)
def test_words_name_a_concept_and_which_event_of_it(text, concept, about):
    assert find_subject(text, concepts_with)[:3] == (concept, 10, about)


@pytest.mark.parametrize("name", CONCEPTS)
def test_a_name_that_is_copied_from_a_summary_means_itself(name):
    assert find_subject(name, concepts_with)[:3] == (name, 10, None)


@pytest.mark.parametrize(("text", "synonyms"), [("deaths", ["murder", "die"]), ("landing", []), ("loss of power", [])])
def test_the_other_words_of_a_concept_are_named_once_for_each_root(text, synonyms):
    assert find_subject(text, concepts_with).synonyms == synonyms


@pytest.mark.parametrize("text", ["a", "of the", "zorblax", "-x-", "(?i).* zz", "not"])
def test_other_words_name_nothing(text):
    assert find_subject(text, concepts_with) is None


@pytest.mark.parametrize("text", ["", "???", "[", "war " * 20])
def test_what_is_no_phrase_is_refused(text):
    with pytest.raises(InputError):
        find_subject(text, concepts_with)


@pytest.mark.parametrize(
    ("text", "is_general"), [("[touch] glass", True), ("killing people", False), ("open fire", False)]
)
def test_a_match_that_drops_a_telling_object_is_marked(text, is_general):
    assert find_subject(text, concepts_with).is_general == is_general
