import pytest

from subevent import Phrase, vectors
from subevent.ingest.event_terms import terms_of
from subevent.models.steps.concepts import concept_name, group_terms


def concepts_of(*phrases):
    terms = [str(terms_of(Phrase.split(phrase))[0]) for phrase in phrases]
    groups = group_terms(dict.fromkeys(terms, 1), vectors.load())
    return {groups[term] for term in terms}


@pytest.mark.parametrize(
    "wordings",
    [
        ("[kill] people", "civilian [die]", "[death] of soldier"),
        ("[lose] power", "[loss] of power", "[power loss]"),
        ("[make] landfall", "[landfall]"),
        ("airplane [take] off", "[takeoff]"),
        ("pilot [go] around", "[go-around]"),
        ("[injure] people", "[wound] soldier", "[injury]"),
        ("[organise] rally", "[organize] rally"),
    ],
)
def test_wordings_of_one_happening_are_one_concept(wordings):
    assert len(concepts_of(*wordings)) == 1


@pytest.mark.parametrize(
    "wordings",
    [
        ("[win] seat", "[lose] seat"),
        ("[open] fire", "[open] door"),
        ("[trial]", "[clinical trial]", "[try]"),
        ("[buy] share", "[sell] share"),
        ("[convict] man", "[acquit] man"),
        ("[kill] people", "not [kill] people", "[destroy] house"),
    ],
)
def test_what_differs_stays_apart(wordings):
    assert len(concepts_of(*wordings)) == len(wordings)


def test_a_name_is_a_readable_wording_that_stands_for_much_of_its_concept():
    terms = {"[kill]": 50, "[death]": 20}
    assert concept_name({"[kill] person": 9, "[kill] people": 6, "[kill] fish": 1}, terms) == "[kill] people"
    assert concept_name({f"[kill] {word}": 3 for word in ("fish", "cow", "dog", "man")}, terms) == "[kill]"
