import polars as pl
import pytest

from subevent import ReadOptions
from subevent.errors import InputError
from subevent.ingest.selection import Selection, in_one_spelling, selected_documents
from tests.newsroom import corpus_of, new_project, story_files

FILLER = " ".join(f"The council met again on day {day}." for day in range(20))
TABLE = f"""id,Region,date,title,text
a,North,2023-12-31,Storm Ada,The storm flooded the town.
b,south,2024-01-15,,"Rain fell all day. Storm  Ada's winds felled trees."
c,,2024-02-01,,"{FILLER} It recalled Storm Ada."
d,North,01/02/2024,,The weather in Canada was mild.
e,west,2022,,The harvest was late.
"""


@pytest.fixture(scope="module")
def chosen(tmp_path_factory):
    root = tmp_path_factory.mktemp("selection")
    (root / "t.csv").write_text(TABLE)
    project = new_project(root / "p")
    project.ingest(root / "t.csv", ReadOptions(keep=("region",)))
    project.ingest([root / "t.csv", *story_files(root, "riot")])
    return lambda **given: "".join(
        id[-1] for id in selected_documents(corpus_of(project), Selection(**given))["id"].sort()
    )


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"where": {"REGION": "north"}}, "ad"),
        ({"where": {"region": ["North", "South"], "year": 2024}}, "b"),
        ({"where": {"region": ""}}, "1c"),
        ({"since": 2024}, "bc"),
        ({"until": "2024-01"}, "abe"),
        ({"since": "2022-01", "until": "2022-12-31"}, "e"),
        ({"since": "15 January 2024", "until": "2024-01-15"}, "b"),
        ({"about": "storm ada"}, "ab"),
        ({"about": "Ada"}, "ab"),
    ],
)
def test_documents_are_chosen(chosen, given, expected):
    assert chosen(**given) == expected


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"where": {"state": "x"}}, "no column 'state', only region, date"),
        ({"where": {"region": "east"}}, "the values are 'North', 'south'"),
        ({"since": "03/04/2024"}, "one reading"),
        ({"until": "2024-13"}, "one reading"),
        ({"since": 2030}, "from 2022 to 2024-02-01"),
        ({"until": "2022-06"}, "No document is of those dates"),
        ({"about": "Katrina"}, "No document is about"),
        ({"about": ".*"}, "needs some words"),
    ],
)
def test_an_empty_selection_says_why(chosen, given, message):
    with pytest.raises(InputError, match=message):
        chosen(**given)


def test_values_that_a_condition_does_not_tell_apart_are_one():
    values = pl.DataFrame({"value": ["north", "North ", "North", "", None, " ", "south"]})
    spelt = values.select(in_one_spelling(pl.col("value"))).to_series().to_list()
    assert spelt == ["North", "North", "North", None, None, None, "south"]
