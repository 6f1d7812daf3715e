from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from subevent.kg.surroundings import Surroundings, surroundings
from subevent.kg.view_layout import boxes

events = st.integers(0, 14).map(lambda number: f"[event{'s' * number}]")


@given(st.lists(st.tuples(events, events), max_size=60, unique=True))
def test_each_role_has_a_column_and_no_boxes_overlap(pairs):
    def edges_of(phrases, relatives):
        near = [pair for pair in pairs if pair[relatives == "parents"] in phrases]
        return [{"parent": parent, "child": child, "support": 1} for parent, child in near]

    drawn = surroundings(edges_of, ["[event]", "[events]"], 12)
    placed = boxes(drawn)
    columns = [[placed[phrase] for phrase in column] for column in drawn.columns.values()]
    for column in columns:
        assert len({box.x for box in column}) == 1
        assert all(upper - lower >= 25 for lower, upper in pairwise(sorted(box.y for box in column)))
    assert all(left[0].x + left[0].width / 2 < right[0].x - right[0].width / 2 for left, right in pairwise(columns))


def test_arrows_do_not_cross_where_they_need_not(capfd):
    edges = [{"parent": "[fire]", "child": "[burn]"}, {"parent": "[flood]", "child": "[drown]"}]
    placed = boxes(Surroundings({"event": ["[fire]", "[flood]"], "child": ["[drown]", "[burn]"]}, edges, {}, {}))
    assert (placed["[fire]"].y > placed["[flood]"].y) == (placed["[burn]"].y > placed["[drown]"].y)
    assert capfd.readouterr() == ("", "")
