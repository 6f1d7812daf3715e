import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent.cypher import FOLDER
from subevent.kg.namespace import in_namespace, matches_everywhere, without_text
from subevent.kg.ownership import stages_read
from subevent.kg.schema import KEYS, RELATIONSHIPS, STAGE_OF


@pytest.mark.parametrize(
    "expected",
    [
        "MATCH (e:Event_x)-[:BEFORE_x|CAUSES_x]->(: Event_x:Starred), (n:!(Sentence_x | EventType_x)&Document_x)",
        "MATCH (s)-[:IN_x]->(d) WHERE d.id IN $ids AND s is Sentence_x RETURN [i IN $ids | i], {n: Event.name}",
        "MATCH (e:Event_x) USING INDEX e:Event_x(phrase) RETURN e.Event AS Event, count(*) AS subevent_count",
        "CALL db.index.fulltext.queryNodes('subevent_event_words_x', 'subevent_event_words (:Event)') YIELD node",
        "drop index subevent_event_name_x",
        "MATCH (d:`Document`), (e:Events), (o:Event_other) // it's (:Event)\nRETURN d:Document_x /* :Event */",
    ],
)
def test_only_the_graphs_own_names_are_renamed(expected):
    plain = expected.replace("_x", "")
    assert in_namespace(plain, "x") == expected
    assert in_namespace(plain, None) == plain


@given(st.lists(st.sampled_from([":Event", '"', "'", "`", "\\", "//", "/*", "\n", "INDEX subevent_a"])).map("".join))
def test_text_stays_as_it_is(text):
    cypher = f"MATCH (:Event {{name: {json.dumps(text)}}})--(:Event)"
    assert in_namespace(cypher, "x") == f"MATCH (:Event_x {{name: {json.dumps(text)}}})--(:Event_x)"


def test_every_label_and_type_in_a_statement_is_in_the_schema():
    """One that is not would be shared between namespaces."""
    code = " ".join(without_text(file.read_text()) for file in FOLDER.rglob("*.cypher"))
    names = {name for found in re.findall(r"[(\[]\w*:([A-Z][\w|]*)", code) for name in found.split("|")}
    assert {"Event", "IN"} < names <= {*KEYS, *RELATIONSHIPS}


@pytest.mark.parametrize(
    ("cypher", "stages"),
    [
        ("MATCH (a)-[:HAS_SUBEVENT]->(b) WHERE a.name = 'embedding -- OF_TYPE' RETURN b.name", {"publish"}),
        ("MATCH (e:Event) RETURN e.embedding", {"publish", "embeddings"}),
        ("MATCH (e:Event) RETURN e {.*}", {"publish", "embeddings"}),
        ("CALL db.index.vector.queryNodes('subevent_event_embedding', 5, $v)", {"publish", "embeddings"}),
        ("MATCH (:Event)-[:OF_TYPE]->(t) RETURN t.name", {"publish", "types"}),
        ("MATCH (:Event)-[:CANDIDATE]->(b) RETURN b.name", {"publish"}),
        ("MATCH (n) RETURN count(n)", set(STAGE_OF.values())),
        ("MATCH (:Event)-[r*1..2]->(b) RETURN b.name", set(STAGE_OF.values())),
    ],
)
def test_the_parts_that_a_statement_reads(cypher, stages):
    assert stages_read(cypher) == stages


@pytest.mark.parametrize(
    ("cypher", "everywhere"),
    [
        ("MATCH (n) DETACH DELETE n", True),
        ("match ()-[r]->() where r.confidence < 0.5 delete r", True),
        ("MATCH (n {name: 'a:b'}) SET n:Starred", True),
        ("MATCH (e:Event), (n) DELETE n", True),
        ("MATCH (e:Event) WITH count(e) AS events MATCH (n) DELETE n", True),
        ("MATCH (e:Event {name: 'MATCH (n)'})-[r]->() DELETE r", False),
        ("MATCH ()-[r:BEFORE]->() DELETE r", False),
        ("MATCH (e:Event), (e)--(a) OPTIONAL MATCH (a)-[r]-(b) WHERE EXISTS { MATCH (b)--() } DELETE r", False),
        ("CREATE (:Note)", False),
    ],
)
def test_patterns_that_no_namespace_confines(cypher, everywhere):
    assert matches_everywhere(cypher) == everywhere
