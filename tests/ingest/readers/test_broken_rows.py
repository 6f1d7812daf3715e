"""CSV files whose text has line breaks, separators or quotes, and was written without quoting."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent.ingest.readers.documents import read_documents
from subevent.ingest.readers.records import ReadOptions, Report

RAID = "Wardens did not lock the doors during the raid."
FLOOD = "Crews moved the cattle during the flood."


@pytest.mark.parametrize(
    "content",
    [
        f"id,text\n1,Wardens did not\nlock the doors during the raid.\n2,{FLOOD}\n",
        "id,text\n1,Wardens\ndid not lock\nthe doors during the raid.\n2,Crews moved the cattle\nduring the flood.",
        f"id;text;date\r\nA1;Wardens did not\r\nlock the doors during the raid.;2020-01-02\r\nA2;{FLOOD};\r\n",
        f"text\tsite\nWardens did not\nlock the doors during the raid.\tNorth\n{FLOOD}\tSouth\n",
        f"title,text\nRaid,Wardens did not\nlock the doors during the raid.\nFlood,{FLOOD}\n",
        f"id,title,text\n1,A raid in the\nold town,{RAID}\n2,Flood,{FLOOD}\n",
        # These are whole.
        f"id,text,site\n1,{RAID}\n2,{FLOOD},North,\nTotal 2\n",
        f"text,site\n{RAID}\n{FLOOD},North\n",
        f"id,text\n1,{RAID}\nnot known,{FLOOD}\n3\n",
    ],
)
def test_a_row_over_several_lines_is_read_as_the_clean_one(sentences, report, content):
    assert (sentences("a.csv", content), report.skipped) == ([[RAID], [FLOOD]], [])


def test_a_later_paragraph_stays_in_its_document(sentences):
    content = f"id,text\n1,{RAID}\n\nAftermath\n{FLOOD}\n2,{RAID}\nTotal 2\n"
    assert sentences("a.csv", content) == [[RAID, "Aftermath", FLOOD], [RAID]]


def test_a_first_text_may_be_longer_than_the_sample(sentences):
    assert sentences("a.csv", "ref,text,site\n1," + f"{RAID}\n" * 60 + f"{FLOOD},North\n") == [[RAID] * 60 + [FLOOD]]


@pytest.mark.parametrize(
    ("header", "broken", "line", "cause"),
    [
        ("id,text", "2,Wardens did not\nlock the doors, he said.", 3, "3 cells under a header of 2, up to line 4"),
        ("id,text", "2,They left.\nOn Monday, they came back.", 3, "3 cells under a header of 2, up to line 4"),
        ("id,text,site", "2,Wardens came, and left.,", 3, "seems to go on in the next cell ('and left.')"),
        ("id,text,", "2,Wardens came, and left.", 3, "seems to go on in the next cell"),
        ("id,site,text", f"2,{RAID}", 3, "2 cells under a header of 3"),
        ("id,site,text", f'2,"North,{RAID}\n3,Pipe 5",{RAID}', 3, "a stray quote"),
        ("id,text,date", f"{RAID},2020-01-02", 3, "2 cells under a header of 3"),
    ],
)
def test_a_row_in_doubt_is_named(sentences, report, header, broken, line, cause):
    good = ",".join({"id": "1", "text": FLOOD, "site": "", "date": "2020-01-01", "": ""}[n] for n in header.split(","))
    assert sentences("a.csv", f"{header}\n{good}\n{broken}\n{good}\n") == [[FLOOD], [FLOOD]]
    assert [(each.line, cause in each.reason) for each in report.skipped] == [(line, True)]


texts = st.lists(st.sampled_from([RAID, FLOOD, "and so, on", "2,000 left", "No stop", 'A "word"']), max_size=3)


@given(st.lists(texts.map("\n".join), min_size=1, max_size=4), st.permutations(["id", "text", "site"]))
def test_a_well_quoted_file_keeps_its_rows(tmp_path_factory, cells, columns):
    written, report = io.StringIO(), Report()
    writer = csv.DictWriter(written, columns)
    writer.writeheader()
    writer.writerows({"id": i, "text": f"{FLOOD}\n{cell}", "site": "old town"} for i, cell in enumerate(cells))
    path = tmp_path_factory.getbasetemp() / "quoted.csv"
    path.write_bytes(written.getvalue().encode())
    keys = [document.key for document in read_documents(path, ReadOptions(), report)]
    assert (keys, report.skipped) == (list(map(str, range(len(cells)))), [])
