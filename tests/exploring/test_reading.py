import csv
import io
import logging
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent.errors import InputError
from subevent.kg.explanations import marked_pieces
from subevent.kg.lookup import find_events
from subevent.kg.suggestions import suggestions
from tests.small_graph import GLOSS, MARKUP, ODD_PHRASE


def pairs(rows):
    return [(row["parent"], row["child"]) for row in rows]


def test_a_bare_trigger_gathers_its_phrases_and_brackets_do_not(small):
    assert [row["child"] for row in small.children("Attacks")] == [
        *["[kill] people", "[injure] people", "[explosion]", "[burn] house"]
    ]
    assert {row["parent"] for row in small.children("[attack]")} == {"[attack]"}
    assert pairs(small.children("attacks on the village")) == [("[attack] on village", "[burn] house")]


@pytest.mark.parametrize(
    "wording", ["killing people", "people were killed", "people be [killed]", "kill_people", "[kill]"]
)
def test_plain_wording_finds_the_phrase(small, wording):
    assert pairs(small.parents(wording)) == [("[attack]", "[kill] people"), ("[bombing]", "[kill] people")]


def test_a_negated_phrase_is_found_only_by_name(small):
    assert find_events(small.graph(), "retaliate") == ["[retaliate]"]
    assert find_events(small.graph(), "did not retaliate") == ["not [retaliate]"]


def test_a_phrase_can_be_given_as_the_graph_spells_it(small):
    assert pairs(small.parents(ODD_PHRASE)) == [("[riot]", ODD_PHRASE)]


def test_a_walk_ends_on_a_cycle_and_keeps_to_its_limit(small):
    rows = small.children("war", depth=50)
    assert [row["level"] for row in rows] == [1, 2, 2, 2, 3, 3]
    assert pairs(rows)[-1] == ("[explosion]", "[war]")
    assert pairs(small.children("war", depth=50, limit=1)) == [("[war]", "[attack]"), ("[attack]", "[kill] people")]
    assert pairs(small.parents("shatter window", depth=2))[1:] == [
        ("[attack]", "[explosion]"),
        ("[bombing]", "[explosion]"),
    ]


def test_an_unknown_phrase_gets_suggestions_and_a_childless_one_a_reason(small, caplog):
    with pytest.raises(InputError, match=r"did you mean '\[election\]'"):
        small.children("elektion")
    with pytest.raises(InputError, match="top_parents"):
        small.children('zzzzzz AND ("qqqqqq')
    with caplog.at_level(logging.INFO, "subevent"):
        assert small.children("kill people") == small.parents("eat lunch") == []
    assert "`subevent parents` shows its parents (2)" in caplog.text
    assert "its candidates (1) were all turned down" in caplog.text


@pytest.mark.parametrize(
    ("typed", "best"),
    [
        ("Iraq war", ["[war]"]),
        ("warfare", ["[war]"]),
        ("onslaught on the village", ["[attack] on village"]),
        ("detonation", ["[explosion]"]),
        ("kill soldeirs", ["[kill] soldier"]),
        ("warn", []),
        ("sell house", []),
    ],
)
def test_suggestions_go_by_words_and_meaning_before_spelling(small, typed, best):
    assert suggestions(small.graph(), typed)[:1] == best


def test_explain_gives_the_grounds_of_a_verdict(small):
    [pair] = small.explain("attack", "killing people")
    assert (pair["accepted"], pair["confidence"], pair["support"], pair["patterns"]) == (True, 0.95, 7, ["during: 7"])
    assert (pair["parent_communities"], pair["child_communities"], pair["agreement"]) == ([1, 2], [1], 0.75)
    assert pair["definitions"] == [{"synset": "attack.n.01", "gloss": GLOSS, "weight": 0.5}]
    marked = [{role: text for text, role in marked_pieces(each) if role} for each in pair["evidence"]]
    assert marked == [{"parent": "attack", "child": "killed"}] * 2
    assert [document["id"] for document in pair["evidence"][0]["documents"]] == ["news.txt#1", "news.txt#2"]


def test_explain_covers_rejected_imported_and_missing_pairs(small):
    [rejected] = small.explain("attack", "eat lunch")
    assert (rejected["accepted"], rejected["reason"]) == (False, "no shared community")
    [imported] = small.explain("war", "attack")
    assert (imported["accepted"], imported["source"], imported["agreement"]) == (True, "import", None)
    with pytest.raises(InputError, match="other way round"):
        small.explain("kill people", "bombing")


def test_edges_that_a_user_added_change_no_result(small, tmp_path):
    def results():
        small.export_pairs(tmp_path / "pairs.tsv", include_rejected=True)
        files = [path.read_text() for path in (tmp_path / "pairs.tsv", small.view("attack", tmp_path / "page.html"))]
        return small.children("attack", depth=2), small.explain("attack", "eat lunch"), small.groups(), files

    before = results()
    ends = "MATCH (a:Event {phrase: '[attack]'}), (b:Event {phrase: '[eat] lunch'})"
    small.query(f"{ends} CREATE (a)-[:HAS_SUBEVENT]->(b), (a)-[:CANDIDATE]->(b)", write=True)
    try:
        assert results() == before
    finally:
        small.query(f"{ends} MATCH (a)-[r]->(b) WHERE r.managed IS NULL DELETE r", write=True)


@given(st.data(), st.text(min_size=1))
def test_marking_keeps_the_whole_sentence(data, text):
    span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    parent, child = data.draw(span), data.draw(span)
    pieces = marked_pieces({"sentence": text, "parent_span": parent, "child_span": child})
    assert "".join(piece for piece, _ in pieces) == text
    assert "".join(piece for piece, role in pieces if role == "parent") == text[slice(*parent)]


def test_explain_prints_marked_sentences_and_loads_nothing_heavy(small):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "subevent",
        "explain",
        "attack",
        "kill",
        "--project",
        small.folder,
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Ten people were [killed] during the [attack]." in result.stdout
    assert f"news.txt#1, Title {MARKUP}, 2020-01-02" in result.stdout
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "neo4j" in imported
    assert not imported & {"torch", "spacy", "polars", "sklearn"}


def test_commands_print_trees_and_tables(small, cli):
    tree = cli("children", "war", "--depth", 2, "--limit", 1, "--project", small.folder)
    assert [line.rstrip() for line in tree.stdout.splitlines()] == [
        "[war]",
        "└── [attack]  1.00, support 1, import",
        "    └── [kill] people  0.95, support 7, pattern",
    ]
    assert "Leaving out 2 more" in tree.stderr
    table = cli("query", "subevents", "-p", "event=riots", "--format", "csv", "--project", small.folder).stdout
    assert [row["child"] for row in csv.DictReader(io.StringIO(table))] == ["[injure] people", f"'{ODD_PHRASE}"]


def test_the_shell_completes_phrases(small, cli):
    line = {"COMP_WORDS": f"subevent children --project {small.folder} att", "COMP_CWORD": "4"}
    result = cli(env=os.environ | line | {"_SUBEVENT_COMPLETE": "complete_bash"})
    assert result.stdout.split() == ["attack", "attack_on_village"]


def test_an_empty_table_says_why(small, cli):
    assert "No rows: the project has no verdicts." in cli("review", "--list", "--project", small.folder).stderr
