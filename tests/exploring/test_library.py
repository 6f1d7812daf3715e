import logging
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent.cypher import library
from subevent.errors import DatabaseError, InputError
from tests.small_graph import GLOSS, SENTENCES

KILL, INJURE = "[kill] people", "[injure] people"

# For each query with its defaults: some of its columns, and their values in order.
EXPECTED = {
    "subevents": ("child confidence", [(KILL, 0.95), (INJURE, 0.9), ("[explosion]", 0.8)]),
    "parents": ("parent support", [("[attack]", 7), ("[bombing]", 2)]),
    "hierarchy": (
        "level event",
        [(1, "[explosion]"), (1, INJURE), (1, KILL), (2, "[shatter] window"), (2, "[war]")],
    ),
    "shared_subevents": ("parent shared", [("[bombing]", 3), ("[riot]", 1)]),
    "common_parents": ("parent", [("[attack]",), ("[bombing]",)]),
    "community": ("community member", [(1, KILL), (1, "[attack]"), (2, "[bombing]"), (2, "[attack]")]),
    "definitions": ("child gloss weight accepted", [(KILL, GLOSS, 0.5, True)]),
    "evidence": (
        "sentence document",
        [(SENTENCES["s1"], "news.txt#1"), (SENTENCES["s2"], "news.txt#1"), (SENTENCES["s1"], "news.txt#2")],
    ),
    "rejected": ("child reason", [("[eat] lunch", "no shared community")]),
    "before_and_after": ("order event", [("before", "[riot]"), ("after", "[retaliate]")]),
    "causes_and_effects": ("role event", [("cause", "[election]"), ("effect", "[war]")]),
    "ordered_subevents": ("first relation second", [("[explode]", "BEFORE", KILL)]),
    "steps": ("position step documents", [(1, "[explode]", 1), (2, KILL, 2)]),
    "search_events": ("event subevents parents", [("[attack]", 3, 1), ("[attack] on village", 1, 0)]),
    "search_sentences": (
        "sentence documents",
        [(SENTENCES["s1"], ["news.txt#1", "news.txt#2"]), (SENTENCES["s2"], ["news.txt#1"])],
    ),
    "similar_phrases": ("event weight", [("[bombing]", 0.6), ("[riot]", 0.4)]),
    "trigger_phrases": ("event parents", [("[kill] soldier", 0), (KILL, 2)]),
    "top_parents": (
        "parent subevents",
        [
            *[("[attack]", 3), ("[bombing]", 3), ("[explosion]", 2), ("[riot]", 2)],
            *[("[attack] on village", 1), ("[election]", 1), ("[war]", 1)],
        ],
    ),
}
WHOLE_GRAPH = {"top_parents", "overview"}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_query_returns_the_rows_that_it_should(small, name):
    columns, expected = EXPECTED[name]
    assert [tuple(row[column] for column in columns.split()) for row in small.query(name)] == expected


def test_the_queries_for_browser_return_paths(small):
    around = [
        (a["name"], edge["confidence"], b["name"]) for a, edge, b in (r["path"] for r in small.query("neighbourhood"))
    ]
    assert [ends[1:] for ends in around] == [
        (0.95, "kill people"),
        (0.9, "injure people"),
        (0.8, "explosion"),
        (1.0, "war"),
    ]
    parents = [row["path"][0]["name"] for row in small.query("overview")]
    assert parents == ["attack"] * 3 + ["bombing"] * 3 + ["explosion"] * 2


@pytest.mark.parametrize("name", library.names())
def test_a_file_runs_as_it_is_and_starts_from_an_index(small, name):
    query = library.load(name)
    assert query.text.startswith("// ")
    assert small.query(query.text) == small.query(name)
    with small.graph().session() as session:
        pending, operators = [session.run(f"EXPLAIN {query.statement}", query.defaults).consume().plan], set()
    while pending:
        step = pending.pop()
        operators.add(step["operatorType"].partition("@")[0])
        pending += step.get("children", [])
    scans = {each for each in operators if "Scan" in each and "IndexScan" not in each}
    assert not scans or (name in WHOLE_GRAPH and not any("All" in each for each in scans))


@pytest.mark.parametrize("name", [name for name in library.names() if "[" in str(library.load(name).defaults)])
def test_in_browser_an_event_can_be_written_as_it_is_drawn(small, name):
    query = library.load(name)
    drawn = {
        key: re.sub(r"[][]", "", value).title() for key, value in query.defaults.items() if query.takes_phrase(key)
    }
    assert small.query(query.statement, query.defaults | drawn) == small.query(name) != []


@pytest.mark.parametrize(
    ("words", "found"),
    [
        *[("people/were", "s1"), ("Voted!", "s3"), ("election?", "s3"), ("(voted", "s3"), ('"voted', "s3")],
        *[("[bold]", "s2"), ("elect*", "s3"), ('"people were" AND (attack OR riot)', "s1"), ("people -killed", "s3")],
    ],
)
def test_a_search_takes_punctuation_as_text_and_keeps_its_operators(small, words, found):
    assert [row["sentence"] for row in small.query("search_sentences", {"words": words})] == [SENTENCES[found]]


@given(
    words=st.lists(st.sampled_from([*'ab  /!"\\()[]{}^~*?:+-&|', "AND", " OR ", "NOT", "9"]), max_size=6).map("".join)
)
def test_no_search_is_an_error(small, words):
    for name in ("search_events", "search_sentences"):
        assert isinstance(small.query(name, {"words": words}), list)


def test_an_empty_result_says_why(small, caplog):
    assert all(library.load(name).empty_if for name in library.names())
    with caplog.at_level(logging.INFO, "subevent"):
        assert small.query("subevents", {"event": "eat lunch"}) == small.query("MATCH (e:Evnt) RETURN e.name") == []
    assert "subevents is empty if the event has no accepted subevent" in caplog.text
    assert "`Evnt`" in caplog.text


def test_parameters_take_plain_wording_and_text_for_numbers(small):
    rows = small.query("subevents", {"event": "Bombings", "min_confidence": "0.8"})
    assert [row["child"] for row in rows] == [KILL, INJURE]
    deep = small.query("hierarchy", {"event": "war", "levels": 3})
    assert deep[-1]["route"] == ["[war]", "[attack]", "[explosion]", "[shatter] window"]
    assert len(small.query("hierarchy", {"event": "war", "levels": 1})) == 1


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("subevent", {}, "did you mean 'subevents'"),
        ("subevents", {"evnt": "war"}, "it takes event, min_confidence"),
        ("subevents", {"min_confidence": "high"}, "must be a number"),
        ("subevents", {"event": "atack"}, r"did you mean '\[attack\]'"),
    ],
)
def test_mistakes_are_named(small, name, parameters, message):
    with pytest.raises(InputError, match=message):
        small.query(name, parameters)


def test_cypher_takes_parameters_and_gives_plain_values(small):
    rows = small.query("RETURN $x + 1 AS x, date('2020-01-02') AS day, duration('P1D') AS long", {"x": 1})
    assert rows == [{"x": 2, "day": "2020-01-02", "long": "P1D"}]
    with pytest.raises(DatabaseError, match="Invalid input"):
        small.query("MATCH (n RETURN n")


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:Note)",
        "MATCH (n) DETACH DELETE n",
        "CALL () { CREATE (:Note) } IN TRANSACTIONS",
        "DROP INDEX subevent_event_name",
        "CREATE USER visitor SET PASSWORD 'not allowed'",
    ],
)
def test_writes_are_refused_by_default(small, cypher):
    before = small.query("MATCH (n) RETURN count(n)")
    with pytest.raises(InputError, match="--write"):
        small.query(cypher)
    assert small.query("MATCH (n) RETURN count(n)") == before


def test_writes_are_made_on_request(small):
    small.query("CREATE (:Note {text: $text})", {"text": "'}) DELETE n //"}, write=True)
    assert small.query("MATCH (n:Note) RETURN n") == [{"n": {"text": "'}) DELETE n //"}}]
