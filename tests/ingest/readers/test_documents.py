import csv
import datetime
import gzip
import io
import json
import os
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from gensim.test.utils import datapath

from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.dates import iso_date
from subevent.ingest.readers.documents import read_documents, read_texts
from subevent.ingest.readers.records import Document, ReadOptions
from tests.ingest.readers import made

RIOT = ['Police fired "tear gas" during the riot, and left.', "The café's owner fled."]
VOTE = ["People voted during the election; few stayed home."]
ROWS = [
    {"id": "7", "title": "Riot", "date": "2021-03-14", "text": " ".join(RIOT)},
    {"id": "9", "title": "Vote", "date": "2021-04-02", "text": VOTE[0]},
]
EXPECTED = [Document("7", "Riot", "2021-03-14", RIOT), Document("9", "Vote", "2021-04-02", VOTE)]


def delimited(**dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows([ROWS[0], *(row.values() for row in ROWS)])
    return file.getvalue()


def json_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def sheets(*tables):
    return made.workbook(**{f"Sheet{i}": table for i, table in enumerate(tables)})


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (["Stories of 2021"], [], ["ID", "Headline", "Published At", "Body"]):
        sheet.append(row)
    for row in ROWS:
        sheet.append([float(row["id"]), row["title"], datetime.date.fromisoformat(row["date"]), row["text"]])
    book.save(file)
    return file.getvalue()


def parquet():
    file = io.BytesIO()
    pl.DataFrame(ROWS).cast({"id": pl.Int64}).with_columns(pl.col("date").str.to_date()).write_parquet(file)
    return file.getvalue()


FILES = {
    "a.csv": delimited(),
    "semicolons.CSV": "Export of 2021;;;\n\n" + delimited(delimiter=";") + ";;;\n",
    "mac.csv": delimited(lineterminator="\r"),
    "windows.csv": delimited().encode("cp1252"),
    "marked.csv": delimited().encode("utf-8-sig"),
    "unicode.tsv": delimited(delimiter="\t").encode("utf-16"),
    "unquoted.tsv": delimited(delimiter="\t", quoting=csv.QUOTE_NONE, quotechar=None),
    "a.jsonl": json_lines(ROWS),
    "lines.json": json_lines(ROWS),
    "no-extension": json_lines(ROWS),
    "nested.jsonl": json_lines({"id": r["id"], "author": {"id": 1}, "story": r | {"id": 0}} for r in ROWS),
    "a.json": json.dumps(ROWS),
    "indented.jsonl": json.dumps(ROWS, indent=2),
    "jq.json": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped.json": json.dumps({"title": "Stories", "articles": ROWS}),
    "keyed.json": json.dumps({row["id"]: {k: v for k, v in row.items() if k != "id"} for row in ROWS}),
    "piped-wrapper": json.dumps({"query": {"text": "riot"}, "note": "All rights reserved.", "reply": {"docs": ROWS}}),
    "piped-array": "[\n" + ",\n".join(map(json.dumps, ROWS)) + "\n]\n",
    "wrapped-lines.json": '{"articles": [\n' + ",\n".join(map(json.dumps, ROWS)) + "\n]}\n",
    "pandas.json": json.dumps({name: dict(enumerate(row[name] for row in ROWS)) for name in ROWS[0]}),
    "columns.json": json.dumps({name: [row[name] for row in ROWS] for name in ROWS[0]}),
    "pandas-split.json": json.dumps({"columns": [*ROWS[0]], "data": [[*row.values()] for row in ROWS]}),
    "piped-rows": json.dumps([[*ROWS[0]], *([*row.values()] for row in ROWS)]),
    "pages.jsonl": json_lines({"data": [row], "meta": {"count": 1}} for row in ROWS),
    "splits.json": json.dumps({"train": ROWS[:1], "test": ROWS[1:]}),
    "archive.js": f"window.stories.part0 = {json.dumps(ROWS, indent=1)};",
    "blocks.json": json.dumps([row | {"text": "", "paragraphs": [{"id": 0, "text": row["text"]}]} for row in ROWS]),
    "piped-table": delimited(),
    "unicode-text.txt": delimited(delimiter="\t").encode("utf-16"),
    "a.xlsx": workbook(),
    "piped-workbook": workbook(),
    "months.xlsx": sheets(
        [["id", "url", "title", "date", "notes"], [1, "x", "A list of all of our sources", "2021", ""]],
        [["March"], ROWS[0], ROWS[0].values()],
        [[name.upper() for name in reversed(ROWS[1])], reversed(ROWS[1].values())],
    ),
    "piped-parquet.gz": gzip.compress(parquet()),
    os.fsdecode(b"caf\xe9.parquet"): parquet(),
    "a[1].parquet": parquet(),
    "parquet-without-extension": parquet(),
}


@pytest.mark.parametrize("name", FILES, ids=ascii)
def test_every_table_format_gives_the_same_documents(name, read, report):
    assert read(name, FILES[name]) == EXPECTED
    assert not report.skipped


def test_named_columns_win_and_text_may_span_several(read):
    content = "ref,text,lead,more,when\nx,Ignored.,Troops fired,They left.,14/03/2021\n"
    documents = read("a.csv", content, text=("Lead", "more"), id="ref", date="when")
    assert documents == [Document("x", None, "2021-03-14", ["Troops fired", "They left."])]
    with pytest.raises(InputError, match=r"no column 'story'; its header has 'ref', 'text'"):
        read("a.csv", content, text=("story",))


def test_without_a_usual_name_the_wordiest_column_is_the_text(read):
    assert read("a.csv", f"summary,what happened\nA vote,{VOTE[0]}\n") == [Document("1", None, None, VOTE)]
    with pytest.raises(InputError, match="no column of text"):
        read("a.csv", "year,deaths\n2020,5\n2021,7\n")
    with pytest.raises(InputError, match="add a header row"):
        read("a.csv", f"1,{VOTE[0]}\n2,{VOTE[0]}\n")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Outlet,Type,Full Text\nWire,Article,{0}\nPost,Article,{1}\n"),
        ("a.csv", ",type,format,body\n0,article,html,{0}\n1,article,html,{1}\n"),
        ("a.csv", "Title,My export\nDate,2021\nOutlet,Author,Text\nWire,Al,{0}\nPost,Bo,{1}\n"),
        ("a.csv", "Document,Narrative\nA-1,{0}\nA-2,{1}\n"),
        ("a.json", '{{"a": "{0}", "b": "{1}"}}'),
        ("a.json", '{{"a": {{"full_text": "{0}"}}, "b": {{"full_text": "{1}"}}}}'),
        ("a.json", '{{"text": "{0} {1}", "comments": [{{"id": 1, "text": "A fine piece."}}]}}'),
        ("a.txt", "{0}\n{1}\n"),
    ],
)
def test_the_text_is_told_from_what_resembles_it(name, content, read, report):
    sentences = [RIOT[1].replace("fled", "fled the town"), *VOTE]
    assert [sentence for each in read(name, content.format(*sentences)) for sentence in each.sentences] == sentences
    assert not report.skipped


def test_a_carriage_return_in_a_workbook_is_a_line_end(read):
    (document,) = read("a.xlsx", sheets([["text"], ["Troops fired._x000D_\nThey left."]]))
    assert document.sentences == ["Troops fired.", "They left."]


def test_one_column_keeps_its_unquoted_commas(read):
    assert read("a.csv", "text\nTroops fired, and left.\nNobody died.\n")[0].sentences == ["Troops fired, and left."]


def test_equal_ids_never_replace_each_other(read):
    rows = [{"id": key, "text": "Troops fired."} for key in ("a", "a", "a~2", None, 4)]
    assert [each.key for each in read("a.jsonl", json_lines(rows))] == ["a", "a~2", "a~2~2", "4", "4~2"]


def test_bad_records_are_listed_by_line_and_the_rest_is_read(read, report):
    lines = ['{"text": "One fell', '{"text": "Two fell \\ud83d."}', "", "5", '{"id": 1}', "[" * 10**5, '{"text": ""}']
    documents = read("a.jsonl", "\n".join([*lines, '{"id": 2, "text": null}', '{"text": "Three fell."}']))
    assert [each.sentences for each in documents] == [["Two fell \ufffd."], ["Three fell."]]
    assert sorted(each.line for each in report.skipped) == [1, 4, 5, 6]
    assert {Path(each.file).name for each in report.skipped} == {"a.jsonl"}
    assert report.dropped == {"empty document": 1}


def test_an_unclosed_quote_or_a_stray_comma_costs_one_row(read, report):
    content = 'id,text\n1,"One fell.\n2,Two fell.\n3,Three, they say, fell.\n4,"Four\nfell."\n5,Five fell.\n'
    assert [each.key for each in read("a.csv", content)] == ["2", "4", "5"]
    assert [each.line for each in report.skipped] == [2, 4]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "", "is empty"),
        ("a.txt", " \r\n", "is empty"),
        ("a.txt", bytes(range(256)) * 9, "binary"),
        ("a.pdf", "%PDF-1.4\nstream", "not a readable PDF"),
        ("a.xml", '<?xml version="1.0"?><sizes><box w="1"/><box w="2"/></sizes>', "no column of text among 'w'"),
        ("a.jsonl", "Troops fired.\nThey left.\n", r"no usable text \(line 1: not valid JSON"),
        ("a.json", '[{"text": "Troops fired."},\n{', "line 2: not valid JSON"),
        ("a.json", "[]", "holds no text"),
        ("a.csv", "id,text\n", "holds no text"),
        ("a.html", "<html><body></body></html>", "holds no text"),
        ("a.xlsx", "id,text\n", "not a readable XLSX"),
        ("a.parquet", "id,text\n", "not a readable Parquet"),
        ("a.conllu", "Troops fired.\n", "10 tab-separated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_an_unusable_file_is_one_error(name, content, message, read, report):
    with pytest.raises(InputError, match=message):
        read(name, content)
    assert not report.skipped


def test_plain_text_is_one_document_or_one_a_line(report):
    lee = Path(datapath("lee_background.cor"))
    (whole,) = read_documents(lee, ReadOptions(), report)
    articles = list(read_documents(lee, ReadOptions(lines=True), report))
    assert [each.key for each in articles] == [str(number) for number in range(1, 301)]
    assert whole.sentences == [sentence for each in articles for sentence in each.sentences]
    assert not report.dropped


def test_the_raw_text_of_a_plain_file_is_the_file(write, report):
    text = "  “Troops”  fired.\r\n\r\nThey\r\nleft.\r\n"
    (raw,) = read_texts(write("a.txt", text.encode("utf-8-sig")), ReadOptions(), report)
    assert raw.text == text


def test_the_limit_on_a_document(read, report, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 70)
    long = "Troops fired at\nthe crowd.\n\n" * 5
    assert [len(each.sentences) for each in read("a.txt", long)] == [2, 2, 1]
    assert [len(each.sentences) for each in read("a.txt", "Hi.\n\n" + "Troops fired at the crowd in town.\n" * 3)] == [
        1,
        2,
        1,
    ]
    assert len(read("a.txt", "Hi.\n\n" + "Troops fired at the crowd in the old town.\n" * 2)) == 3
    with pytest.raises(InputError, match="limit for one document"):
        read("a.txt", long, lines=False)
    assert len(read("a.jsonl", json_lines([{"text": long}, {"text": "Troops fired."}]))) == 1
    assert "limit for a document is 70" in report.skipped[0].reason


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        *((each, "2021-03-14") for each in ("2021-03-14T23:10:00-05:00", "2021/3/14", "20210314", "14.03.2021")),
        *((each, "2021-03-14") for each in ("3/14/2021 9:00", "Sun, 14 Mar 2021 09:00", "March 14th, 2021")),
        *((each, "2021-03-14") for each in ("1615712400", "1615712400000", "Sun Mar 14 09:00:00 +0000 2021")),
        *((each, each) for each in ("01/02/2024", "spring 2021", "2021-13-45", "2021")),
    ],
)
def test_dates_are_iso_only_where_they_have_one_reading(written, expected):
    assert iso_date(written) == expected
