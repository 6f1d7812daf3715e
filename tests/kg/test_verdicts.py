import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from subevent.kg.verdicts import decide
from subevent.schema import ACQUIRED, VERDICTS

PAIRS = st.tuples(*[st.sampled_from("abcd")] * 2).filter(lambda pair: pair[0] != pair[1])
SCORED = st.dictionaries(PAIRS, st.sampled_from([0.1, 0.6, 0.7, 0.9]), max_size=6)


def scored(pairs):
    rows = [(*pair, confidence, 1, [7], [[0, 1, 2, 3]]) for pair, confidence in pairs.items()]
    return pl.DataFrame(rows, ACQUIRED, orient="row")


def decided(candidates=None, acquired=None, imported=(), verdicts=None, threshold=0.7):
    imports = scored(dict.fromkeys(imported)).select("source", "target", "confidence", "support")
    reviews = pl.DataFrame([(*pair, verdict) for pair, verdict in (verdicts or {}).items()], VERDICTS, orient="row")
    checked = scored(candidates or {}).with_columns(doubt=pl.lit("doubtful"), origin=pl.lit("pattern"))
    return decide(checked, scored(acquired or {}), imports, reviews, threshold)


def test_each_edge_has_its_source_and_each_rejection_its_reason():
    candidates, edges = decided(
        {("a", "b"): 0.9, ("b", "a"): 0.8, ("a", "c"): 0.2, ("a", "d"): 0.9, ("c", "d"): 0.3, ("d", "b"): 0.1},
        acquired={("c", "d"): 0.95, ("a", "b"): 0.99},
        imported=[("x", "y")],
        verdicts={("a", "d"): False, ("d", "b"): True},
    )
    assert edges.select("source", "target", "confidence", "origin").rows() == [
        ("a", "b", 0.9, "pattern"),
        ("c", "d", 0.95, "classifier"),
        ("d", "b", 1.0, "pattern"),
        ("x", "y", 1.0, "import"),
    ]
    assert candidates["reason"].to_list() == [
        None,
        "the reverse pair is better supported",
        "doubtful",
        "rejected in review",
        None,
        None,
    ]


@given(SCORED, SCORED, st.sets(PAIRS, max_size=3), st.dictionaries(PAIRS, st.booleans(), max_size=3))
def test_verdicts_win_then_imports_and_no_pair_is_listed_twice(candidates, acquired, imported, verdicts):
    judged, edges = decided(candidates, acquired, imported, verdicts)
    pairs = edges.select("source", "target").rows()
    assert len(pairs) == len(set(pairs)) and len(judged) == len(candidates)
    assert all((pair in pairs) == verdict for pair, verdict in verdicts.items())
    assert imported - verdicts.keys() <= set(pairs)
    assert all(candidates[pair] >= 0.7 for pair in set(pairs) - imported - verdicts.keys() - acquired.keys())
    for source, target, accepted, reason in judged.select("source", "target", "accepted", "reason").rows():
        assert accepted == ((source, target) in pairs) == (reason is None)
