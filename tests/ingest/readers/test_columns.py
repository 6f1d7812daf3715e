import json

import pytest

from subevent.errors import InputError
from tests.ingest.readers.made import workbook

FALL, LEAK = "A fitter fell from the ladder during the repair.", "Acid leaked from a drum during the transfer."


def lines(*records):
    return "\n".join(map(json.dumps, records))


def test_kept_columns_come_as_text_under_the_names_given(read, notices):
    table = f"Text,Site Name,Crew,Shift\n{FALL},Dock &amp; yard,4,day\n{LEAK},,7,night\n"
    documents = read("a.csv", table, keep=("site_name", "CREW"))
    assert [each.columns for each in documents] == [
        {"site_name": "Dock & yard", "CREW": "4"},
        {"site_name": None, "CREW": "7"},
    ]
    assert [each.partition(": ")[2] for each in notices] == [
        "left out the columns 'shift'; `ingest --keep COLUMN` keeps one."
    ]


def test_a_kept_field_may_be_nested_or_come_late(read):
    records = [{"text": FALL, "place": {"site": 3}}] * 60 + [{"text": LEAK, "fatal": False}]
    first, *_, last = read("a.jsonl", lines(*records), keep=("site", "fatal"))
    assert (first.columns, last.columns) == ({"site": "3", "fatal": None}, {"site": None, "fatal": "false"})


@pytest.mark.parametrize(("name", "content"), [("a.txt", FALL), ("a.eml", f"From: a@example.org\n\n{FALL}")])
def test_a_file_without_columns_keeps_empty_values(name, content, read, notices):
    assert [(each.sentences, each.columns) for each in read(name, content, keep=("site",))] == [
        ([FALL], {"site": None})
    ]
    assert "no column 'site' to keep" in notices[0]


@pytest.mark.parametrize(("name", "content"), [("a.csv", f"id,text\n1,{FALL}\n"), ("a.jsonl", lines({"text": FALL}))])
def test_a_column_to_keep_must_be_there(name, content, read):
    with pytest.raises(InputError, match=r"has no column.*'site'"):
        read(name, content, keep=("site",))


def test_labels_under_a_usual_name_give_way_to_prose(sentences, notices):
    assert sentences("a.csv", f"body,account\nLeft hand and wrist,{FALL}\nEyes,{LEAK}\n") == [[FALL], [LEAK]]
    assert "reading the column 'account'" in notices[0]


def test_prose_beside_the_text_is_named(sentences, notices):
    assert sentences("a.csv", f"text,remedy\n{FALL},{LEAK}\n") == [[FALL]]
    assert "the prose in 'remedy' is not read" in notices[0]


def test_two_equally_likely_columns_are_asked_about(sentences):
    table = f"before,after\n{FALL},{LEAK}\n"
    with pytest.raises(InputError, match="each of 'before', 'after'; name one with --text"):
        sentences("a.csv", table)
    assert sentences("a.csv", table, text=("after",)) == [[LEAK]]


def test_each_record_takes_the_first_text_field_that_it_fills(sentences):
    records = {"text": FALL, "body": ""}, {"text": None, "body": LEAK}, {"text": "[deleted]", "body": ""}
    assert sentences("a.jsonl", lines(*records)) == [[FALL], [LEAK]]


def test_a_text_that_is_cut_short_gives_way_to_the_whole(sentences):
    record = {"text": f"{FALL[:30]}… https://example.org/x", "more": {"whole": FALL}, "user": {"about": LEAK}}
    assert sentences("a.jsonl", lines(record)) == [[FALL]]


@pytest.mark.parametrize(
    "record",
    [
        {"tokens": ["Crews", "did", "n't", "go", "(", "yet", ")", "."], "tags": ["O"] * 8},
        {"sentences": [["Crews", "did", "n't", "go", "-LRB-", "yet", "-RRB-", "."]]},
        {"id": 1, "tokens": [{"text": each, "pos": "X"} for each in "Crews did n't go ( yet ) .".split()]},
    ],
)
def test_tokens_are_a_sentence(record, sentences):
    assert sentences("a.jsonl", lines(record)) == [["Crews didn't go (yet)."]]


def test_a_field_of_wrapped_records_may_be_named_with_its_wrapper(sentences):
    page = {"data": [{"id": 1, "text": FALL}, {"id": 2, "text": LEAK}]}
    assert sentences("a.jsonl", lines(page), text=("data.text",)) == [[FALL], [LEAK]]


def test_every_sheet_with_the_text_is_read_and_no_dictionary(read, notices):
    book = workbook(
        Fields=[("Name", "Content"), ("No", "The number of the report in our files."), ("Account", "What was seen.")],
        North=[("No", "Account"), (1, FALL)],
        South=[("Site", "No", "Account"), ("Dock", 2, LEAK)],
    )
    documents = read("a.xlsx", book, keep=("site",))
    assert [(each.sentences, each.columns["site"]) for each in documents] == [([FALL], None), ([LEAK], "Dock")]
    assert "left out the sheet 'Fields'" in notices[0]


def test_sheets_that_disagree_are_asked_about(sentences):
    book = workbook(North=[("No", "Account"), (1, FALL)], South=[("No", "Details"), (2, LEAK)])
    with pytest.raises(InputError, match="'North' has 'account', 'South' has 'details'"):
        sentences("a.xlsx", book)
    assert sentences("a.xlsx", book, text=("details",)) == [[LEAK]]
    assert sentences("a.xlsx", book, text=("account", "details")) == [[FALL], [LEAK]]


def test_sheets_of_short_notes_are_all_read(sentences):
    book = workbook(May=[("No", "Narrative"), (1, "Cut thumb")], June=[("No", "Narrative"), (2, "Fell off step")])
    assert sentences("a.xlsx", book) == [["Cut thumb"], ["Fell off step"]]


def test_a_text_column_may_be_empty_throughout_the_sample(sentences):
    assert sentences("a.csv", "text,account\n" + f",{FALL}\n" * 60 + f"{LEAK},\n") == [[FALL]] * 60 + [[LEAK]]


def test_a_record_of_several_lists_is_not_taken_for_a_wrapper(sentences, notices):
    paper = {"ref": 1, "abstract": [{"text": LEAK}], "body_text": [{"text": FALL}, {"text": FALL}]}
    assert sentences("a.json", lines(paper)) == [[FALL, FALL]]
    assert "the prose in 'abstract.text' is not read" in notices[0]


def test_a_list_apart_from_the_records_is_named(sentences, notices):
    page = {"data": [{"id": 1, "text": FALL}], "includes": {"quoted": [{"text": LEAK}]}}
    assert sentences("a.jsonl", lines(page)) == [[FALL]]
    assert "left out the list 'quoted'" in notices[0]


@pytest.mark.parametrize(
    "text",
    [
        ["Crews ", {"type": "bold", "text": "did not"}, " go home."],
        [{"text": "Crews "}, {"text": "did not", "bold": True}, {"text": " go home."}],
        ["Crews did not", "go home."],
        "['Crews', 'did', 'not', 'go', 'home', '.']",
        "['Crews' 'did' 'not'\n 'go' 'home' '.']",
        '["Crews did not go home."]',
    ],
)
def test_the_pieces_of_a_sentence_are_joined(text, sentences):
    assert sentences("a.jsonl", lines({"id": 1, "text": text})) == [["Crews did not go home."]]


def test_a_sheet_of_data_is_read_whatever_its_title(sentences):
    book = workbook(Falls=[("No", "Account"), (1, FALL)], Instructions=[("No", "Account"), (2, LEAK)])
    assert sentences("a.xlsx", book) == [[FALL], [LEAK]]
    book = workbook(Falls=[("No", "Account"), (1, FALL)], Instructions=[("Step", "Detail"), (2, LEAK)])
    assert sentences("a.xlsx", book, text=("detail",)) == [[LEAK]]


def test_prose_without_a_header_is_read_or_named(sentences, notices):
    assert sentences("a.csv", f"id,\n1,{FALL}\n") == [[FALL]]
    assert sentences("a.xlsx", workbook(May=[(LEAK,), ("id", "text"), (1, FALL, LEAK)])) == [[FALL]]
    assert "the text above its header" in notices[1]
    assert "the prose in 'column 3' is not read" in notices[2]


def test_prose_in_a_column_that_starts_empty_is_announced(read, notices):
    read("a.csv", "text,more\n" + "The roof fell in.,\n" * 60 + ",The walls stood for a week.\n")
    assert "the prose in 'more' is not read" in notices[-1]
