import polars as pl

from subevent.models.steps.kinds import without_unlike_kinds


def test_a_name_with_few_documents_is_gathered_unless_wordnet_files_it_apart():
    terms = ["[attack]", "[heart attack]", "[air attack]", "[zorblax attack]", "[landing]", "[forced landing]"]
    concepts = pl.DataFrame({"concept": range(6), "term": terms, "head": [None, 0, 0, 0, None, 4]})
    mentions = pl.DataFrame({"document": range(6), "concept": range(6)})
    assert without_unlike_kinds(concepts, mentions, 6)["head"].to_list() == [None, None, 0, 0, None, 4]
