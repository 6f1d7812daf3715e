import polars as pl
from hypothesis import example, given
from hypothesis import strategies as st

from subevent.kg import support
from subevent.schema import STATEMENTS


def tallied(*confidences, expected=(), wordings=None):
    rows = [
        (
            i,
            "subevent",
            "a",
            "b",
            "expected" if i in expected else "stated",
            "during",
            (wordings or {}).get(i, i),
            [0, 1, 2, 3],
            each,
        )
        for i, each in enumerate(confidences)
    ]
    return support.tally(pl.LazyFrame(rows, STATEMENTS, orient="row"))


def judged(prior, *confidences, imported=False, usual_prior=0.9, **options):
    table = tallied(*confidences, **options).with_columns(confidence=prior, imported=imported, doubt=pl.lit("odd"))
    others = tallied(0.99).with_columns(confidence=usual_prior, imported=False, doubt=pl.lit("odd"))
    return support.with_confidence(pl.concat([table, *[others] * 30])).row(0, named=True)


def test_one_clear_statement_can_suffice_and_repeated_ones_win_over_the_prior():
    assert judged(0.4, 0.98)["confidence"] >= 0.75
    assert judged(0.02, 0.95)["confidence"] < 0.75 <= judged(0.02, *[0.95] * 5)["confidence"]


def test_the_prior_does_not_count_where_it_doubts_all_that_is_clearly_stated():
    assert judged(0.02, 0.8, usual_prior=0.1)["confidence"] >= 0.75
    assert judged(0.02, 0.2, usual_prior=0.1)["doubt"] == "no sentence clearly states it"


def test_a_plausible_pair_that_no_sentence_states_is_rejected_unless_it_was_imported():
    pair = judged(0.95, 0.1, 0.2)
    assert pair["confidence"] < 0.75
    assert pair["doubt"] == "no sentence clearly states it"
    assert judged(0.95, 0.1, imported=True)["confidence"] == 0.95


def test_evidence_is_the_believed_statements_with_the_stated_first_and_no_copies():
    pair = tallied(0.6, 0.99, 0.2, 0.9, 0.8, expected={1}, wordings={4: 3}).row(0, named=True)
    assert (pair["evidence"], pair["support"]) == ([3, 0, 1], 3)
    assert tallied(0.1, 0.3)["evidence"].to_list() == [[1, 0]]


@example([0.45], 0.5, 0.5)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=6), st.floats(0.5, 1), st.floats(0, 1))
def test_another_believed_statement_never_lowers_the_confidence(confidences, new, prior):
    assert judged(prior, *confidences, new)["confidence"] >= judged(prior, *confidences)["confidence"]
