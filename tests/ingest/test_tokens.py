"""Every token of a parse leads to a root, whatever the parser gave."""

from hypothesis import given
from hypothesis import strategies as st

from subevent.ingest.parser import load_parser
from subevent.ingest.tokens import Parse


def reaches_a_root(heads, token):
    for _ in heads:
        token = heads[token] if token >= 0 else token
    return token < 0


@given(st.integers(1, 9).flatmap(lambda size: st.lists(st.integers(-1, size - 1), min_size=size, max_size=size)))
def test_cycles_are_cut_and_all_else_stays(heads):
    words = ["word"] * len(heads)
    parse = Parse("", list(range(len(heads))), words, words, words, [*heads], ["dep"] * len(heads))
    for token, head in enumerate(heads):
        assert reaches_a_root(parse.heads, token)
        assert parse.heads[token] == head or not reaches_a_root(heads, token)


def test_prepositions_that_the_parser_misattaches_leave_no_cycle():
    [parse] = load_parser().parse(["It shows how weak the mayor is and how out of touch the councillors remain."])
    assert all(reaches_a_root(parse.heads, token) for token in range(len(parse.heads)))
