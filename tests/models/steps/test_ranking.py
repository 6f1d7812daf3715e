import polars as pl
import pytest

from subevent import vectors
from subevent.models.steps.ranking import best_steps

USUAL = {"event": 0, "confidence": 0.9, "essential": 0.5, "share": 0.3, "lift": 4.0, "stated": 1, "surprise": 5.0}


def chosen(**steps):
    rows = [
        USUAL | {"reach": 0.1, "documents": 20, "is_vague": False, "head": None, "term": f"[{word}]"} | own
        for word, own in steps.items()
    ]
    return best_steps(pl.DataFrame(rows).cast({"head": pl.UInt32}).with_row_index("concept"), vectors.load())[
        "term"
    ].to_list()


def test_a_row_that_repeats_a_better_one_of_its_event_is_left_out():
    assert chosen(escape={}, flee={"essential": 0.9}, arrest={}) == ["[flee]", "[arrest]"]
    assert chosen(escape={}, flee={"event": 1}) == ["[escape]", "[flee]"]


def test_a_plausible_step_needs_the_support_of_the_text():
    by_chance = {"stated": 0, "surprise": 0.5}
    assert chosen(arrest=by_chance, loot=by_chance | {"stated": 1}, burn={"stated": 0}) == ["[loot]", "[burn]"]
    assert chosen(arrest=by_chance | {"reach": 0.9}) == ["[arrest]"]
    assert chosen(arrest={"confidence": 0.3}) == []
    assert chosen(arrest={"documents": 1}, loot={"documents": 1, "share": 0.02}) == ["[arrest]"]
    assert chosen(arrest={"confidence": 0.5}, loot={"confidence": 0.5, "documents": 3}) == ["[arrest]"]


def test_a_verb_of_many_senses_must_mark_its_event_out_or_be_often_stated():
    vague = {"is_vague": True, "lift": 1.3}
    assert chosen(take=vague, charge=vague | {"lift": 4.0}, shoot=vague | {"stated": 6}) == ["[charge]", "[shoot]"]


@pytest.mark.parametrize(
    "terms", [("[injure]", "not [injure]"), ("[extend] gear", "not [extend] gear"), ("[win]", "[lose]")]
)
def test_opposites_are_no_repeats(terms):
    assert chosen(first={"term": terms[0]}, second={"term": terms[1], "stated": 4, "essential": 0.3}) == list(terms)


def test_a_step_and_the_one_that_gathers_it_make_one_row():
    assert chosen(surge={}, kind={"term": "[storm surge]", "head": 0, "documents": 18}) == ["[storm surge]"]
    assert chosen(lose={}, kind={"term": "[lose] seat", "head": 0, "documents": 5}) == ["[lose]"]
