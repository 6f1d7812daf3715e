import polars as pl

from subevent import vectors
from subevent.models.steps.candidates import told_mentions
from subevent.models.steps.index import build_index

MENTIONS = {"id": pl.UInt64, "term": pl.String, "in_name": pl.Boolean}
STATEMENTS = {"sentence": pl.UInt64, "relation": pl.String, "source": pl.String, "target": pl.String}


def index_of(documents, mentions, statements=()):
    sentences = pl.Series(documents, dtype=pl.List(pl.UInt64))
    return build_index(
        pl.DataFrame({"id": [f"d{number:02}" for number in range(len(documents))], "sentences": sentences}),
        pl.DataFrame(mentions, MENTIONS, orient="row"),
        pl.DataFrame(schema=MENTIONS | {"id": pl.String}),
        pl.DataFrame(list(statements), STATEMENTS, orient="row").with_columns(confidence=0.9),
        pl.DataFrame({"term": ["[stall]", "[election]"], "verb": [0.9, 0.1]}),
        vectors.load(),
    )


def topics(index):
    return index.topics.join(index.concepts, left_on="event", right_on="concept").select("document", "term").rows()


def test_a_disclaimer_and_its_statements_are_passed_over():
    documents = [[0, number] for number in range(1, 51)]
    index = index_of(documents, [(1, "[stall]", False)], [(0, "subevent", "[investigation]", "[travel]")])
    assert index.terms["term"].to_list() == ["[stall]"] and index.statements.is_empty()


def test_one_mention_tells_of_an_event_if_it_is_a_verb_in_a_short_document():
    documents = [[1, 2], [*range(10, 30), 2]]
    assert topics(index_of(documents, [(2, "[stall]", False), (2, "[election]", False)])) == [(0, "[stall]")]


def test_a_long_document_counts_only_for_the_steps_that_are_near_its_event():
    documents = [[1, 4, 5, 6, 7, 8, 2], [1, 3, *range(10, 30), 2], [1, *range(30, 50)]]
    mentions = [(1, "[election]", False), (2, "[stall]", False), (3, "[vote]", False), (30, "[vote]", True)]
    index = index_of(documents, [*mentions, (1, "[campaign]", False)])
    found = told_mentions(index, index.terms.filter(term="[election]")["concept"].to_list())
    assert set(found.join(index.terms, on="number").select("document", "term", "beside").rows()) == {
        (0, "[stall]", False),
        (1, "[vote]", False),
        *((document, "[campaign]", True) for document in range(3)),
    }
