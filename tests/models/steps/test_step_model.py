"""A floor on the shipped model of steps, on a table of counts that needs no corpus."""

import polars as pl

from subevent import vectors
from subevent.models.scorer.confidence import prior
from subevent.models.steps.model import judge

# Each event has its steps in their order, and then words that are no steps of it.
EVENTS = {
    "[kidnapping]": ("[abduct] [ransom] [rescue]", "[say] [use] [harvest]"),
    "[burglary]": ("[steal] [flee] [arrest]", "[state] [think] [vote]"),
    "[shipwreck]": ("[sail] [sink] [salvage]", "[add] [seem] [endorse]"),
    "[pilgrimage]": ("[travel] [pray] [return]", "[tell] [acquit] [put]"),
}
COUNTS = {"documents": 12, "event_documents": 40, "share": 0.3, "lift": 5.0, "spread": 0.02, "beside": 4, "depth": 0.5}
COUNTS |= {
    "reach": 0.01,
    "is_vague": False,
    "stated": 1,
    "containing": 0,
    "following": 0,
    "preceding": 0,
    "child": 20,
    "parent": 5,
    "mentioned": 400,
}


def test_it_tells_steps_from_other_words_with_the_same_counts_and_knows_what_comes_first():
    rows = [
        {"event": number, "event_term": event, "term": term, "name": term, "verb": 0.9, "is_step": not kind} | COUNTS
        for number, (event, kinds) in enumerate(EVENTS.items())
        for kind, terms in enumerate(kinds)
        for term in terms.split()
    ]
    judged = judge(pl.DataFrame(rows), prior, vectors.load())
    steps, others = (judged.filter(is_step=wanted) for wanted in (True, False))
    assert (
        steps.join(others, on="event").select((pl.col("confidence") > pl.col("confidence_right")).mean()).item() >= 0.9
    )
    assert steps.group_by("event").agg(rising=pl.first("phase") < pl.last("phase"))["rising"].sum() >= 3
