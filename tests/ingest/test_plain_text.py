"""Text as people write it gives the hits of plain prose, and offsets into what was written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent.ingest.plain_text import PlainText
from tests.extracting import pairs, parsed, whole_hits


@pytest.mark.parametrize(
    "sentence",
    [
        "MINERS BLOCKED ROADS DURING THE STRIKE.",
        "Miners Block Roads During Strike",
        "miners blocked roads during the strike",
        "LIMA, Peru (AP) — Miners blocked roads during the strike.",
        "LA PAZ--Miners blocked roads during the strike.",
        "(Reuters)Miners blocked roads during the strike.",
        "Miners[2] blocked roads[note 1] during the strike.[3][4]",
        "Miners blocked roads during the strike.17",
        "Miners blocked roads during the #strike.",
        "Blocked roads during strike.",
    ],
)
def test_form_changes_no_hit(sentence):
    assert pairs(sentence) == {("[strike]", "[block] road")}


@pytest.mark.parametrize(
    ("sentence", "pair"),
    [
        ("Cyclist injured in crash", ("[crash]", "[injure] cyclist")),
        ("Shops looted during riots", ("[riot]", "[loot] shop")),
        ("Engine failed during climb", ("[climb]", "engine [fail]")),
        ("Police Arrest Leader During Raid", ("[raid]", "[arrest] leader")),
        ("Rebels shot Sgt. Okafor during the ambush.", ("[ambush]", "[shoot] person")),
        ("POLICE ARRESTED MR BROWN DURING THE RAID.", ("[raid]", "[arrest] person")),
        ("The beam struck Employee #2 during the storm.", ("[storm]", "[strike] employee")),
        ("The engine quit during the go-around.", ("[go-around]", "engine [quit]")),
    ],
)
def test_headlines_titles_and_hyphens(sentence, pair):
    assert pairs(sentence) == {pair}


def test_offsets_are_those_of_the_written_text():
    sentence = "OSLO (NTB) - Crews[1] dont use flaps[2] during the take-off."
    (hit,) = whole_hits(sentence)
    (parse,) = parsed(sentence)
    assert parse.text == sentence
    assert [sentence[slice(*parse.span(end.token))] for end in (hit.source, hit.target)] == ["take-off", "use"]


@given(st.text("aB É İß#1[]-.'(—) ", max_size=30))
def test_plain_text_is_never_empty_unless_the_sentence_is(text):
    assert bool(PlainText(text).text) == bool(text)
