"""The event nouns and the names of several words that WordNet, the corpus and the user give."""

from collections import Counter

import pytest

from subevent.ingest.noun_learning import judged_nouns, may_teach, noun_uses
from tests.extracting import pairs, parsed


def judged(*sentences, refined=True):
    assert all(may_teach(sentence, refined) for sentence in sentences)
    uses = Counter(use for parse in parsed(*sentences) for use in noun_uses(parse, refined))
    return {noun.noun: noun.learnt for noun in judged_nouns(uses)}


def test_the_five_corpus_patterns_teach_nouns():
    sentences = [
        "Students participated in the hackathon.",
        "She was involved in a hackathon.",
        "They engaged in the hackathon.",
        "He played a role in the hackathon.",
        "They organised a series of hackathons.",
        "It was a series of tables.",
    ]
    assert len({use for parse in parsed(*sentences[:5]) for use in noun_uses(parse, False)}) == 5
    assert judged(*sentences, refined=False) == {"hackathon": True}
    assert judged(*sentences[:2], refined=False) == {"hackathon": False}


def test_what_follows_during_is_an_event_unless_it_is_a_time():
    found = judged(
        "The disk filled during the failover.",
        "During a failover, the cache emptied.",
        "The link dropped during the resync.",
        "It rained during the night.",
        "It snowed during the night.",
    )
    assert found == {"failover": True, "resync": False}
    assert pairs("The disk filled during the failover.") == {("[failover]", "disk [fill]")}
    assert pairs("The disk filled during the failover.", block=["failover"]) == set()
    assert pairs("The disk filled after the failover.") == set()
    assert pairs("The disk filled after the failover.", learnt=["failover"]) == {("[failover]", "disk [fill]")}


def test_a_name_that_recurs_is_learnt_and_a_description_is_not():
    found = judged(*(f"{n} men fled during the police raid and the second attack." for n in range(2, 8)))
    assert found == {"police raid": True}


@pytest.mark.parametrize(
    ("words", "nouns", "parent"),
    [
        ("the forced landing", {}, "[forced landing]"),
        ("the takeoff roll", {}, "[takeoff roll]"),
        ("the aborted takeoff", {}, "[aborted takeoff]"),
        ("the fuel starvation", {}, "[fuel starvation]"),
        ("the second landing", {}, "[landing]"),
        ("the brake test", {}, "[test]"),
        ("the brake test", {"add": ["Brake Tests"]}, "[brake test]"),
        ("the takeoff roll", {"block": ["takeoff roll"]}, "[roll]"),
    ],
)
def test_names_of_several_words(words, nouns, parent):
    assert pairs(f"During {words}, the engine failed.", **nouns) == {(parent, "engine [fail]")}
