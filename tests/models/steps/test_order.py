import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from subevent.models.steps.order import with_positions


def positions(phases, statements):
    steps = pl.DataFrame({"event": 0, "concept": range(len(phases)), "phase": pl.Series(phases, dtype=pl.Float64)})
    columns = dict.fromkeys(("event", "first", "second", "documents"), pl.Int64)
    links = pl.DataFrame([(0, *each) for each in statements], columns, orient="row")
    return with_positions(steps, links)["position"].to_list()


def test_there_is_no_order_without_a_ground_for_one():
    assert positions([3.0, 3.1, None, 5.0], []) == [1, 1, None, 2]


def test_many_statements_overrule_the_usual_phases_and_one_does_not():
    assert positions([2.6, 3.4], [(1, 0, 200)]) == [2, 1]
    assert positions([1.0, 5.0], [(1, 0, 1)]) == [1, 2]


@given(st.permutations(range(4)))
def test_a_stated_chain_is_followed(chain):
    found = positions([None] * 4, [(chain[i], chain[i + 1], 20) for i in range(3)])
    assert [found[step] for step in chain] == [1, 2, 3, 4]


def test_close_steps_share_a_position_wherever_they_lie():
    assert positions([3.4, 3.6, 5.0, 5.4, 5.6, 8.0], []) == [1, 1, 2, 2, 2, 3]
    assert positions([None], []) == [None] and positions([4.0, 4.0], []) == [1, 1]
