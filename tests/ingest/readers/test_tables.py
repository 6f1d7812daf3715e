import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent.errors import InputError
from subevent.files import inert_cell
from subevent.ingest.readers.tables import read_table
from subevent.ingest.readers.verdicts import read_verdicts


def test_rows_come_with_their_lines_under_a_title(write):
    path = write("a.csv", '\ufeffsep=;\r\nMy review\r\n\r\n Parent ;CHILD;Note\r\na;b;"x\r\ny"\r\n;;\r\nc;d\r\n')
    assert list(read_table(path, ["parent", "child"], ["verdict"])) == [
        (5, {"parent": "a", "child": "b", "note": "x\r\ny"}),
        (8, {"parent": "c", "child": "d", "note": ""}),
    ]


def test_an_exported_opinion_is_no_verdict_beside_an_unfilled_column(write):
    edited = read_verdicts(write("a.csv", "parent,child,accepted\na,b,false\n"), ["parent", "child"])
    assert [verdict for *_, verdict in edited] == [False]
    with pytest.raises(InputError, match="no verdicts"):
        list(read_verdicts(write("a.csv", "parent,child,accepted,verdict\na,b,true,\n"), ["parent", "child"]))


def test_typed_values_read_as_they_would_in_csv(write):
    path = write("a.json", '[{"Parent": "a", "ok": true, "n": 3.0, "p": 0.5, "none": null}]')
    assert list(read_table(path, ["parent"])) == [(1, {"parent": "a", "ok": "true", "n": "3", "p": "0.5", "none": ""})]


def test_a_tsv_without_quoting_may_start_cells_with_a_quote(write):
    path = write("a.tsv", 'a\tb\n"Stop," he said\tx\n"Go\ty\n')
    assert [row["a"] for _, row in read_table(path, ["a"])] == ['"Stop," he said', '"Go']


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("parent,kid\na,b\n", "no column 'child'; its header has 'parent', 'kid'"),
        ("parent,child,child\na,b,c\n", "two columns named 'child'"),
        ("parent,child\na,b\nc,d,e\n", "line 3: 3 cells"),
        ('parent,child\na,"b\nc,d\n', "line 2: a quote"),
        (",,\n", "no column|empty"),
    ],
)
def test_a_malformed_table_names_the_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        list(read_table(write("a.csv", content), ["parent", "child"]))


cells = st.text("xé=+-@'\",;\t|\n ", min_size=1, max_size=8).map(str.strip).filter(bool)


@given(st.lists(st.tuples(cells, cells), max_size=5), st.sampled_from(",;\t"), st.sampled_from(["\n", "\r\n"]))
def test_what_is_exported_reads_back(tmp_path_factory, rows, delimiter, line_end):
    path = tmp_path_factory.getbasetemp() / "exported.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, delimiter=delimiter, lineterminator=line_end)
        writer.writerows([("parent", "child"), *(map(inert_cell, row) for row in rows)])
    assert [(row["parent"], row["child"]) for _, row in read_table(path, ["parent", "child"])] == rows


def test_a_tsv_may_show_late_that_it_quotes_nothing(write):
    path = write("a.tsv", "a\tb\n" + "x\ty\n" * 60 + '"Stop," he said\tz\n')
    assert list(read_table(path, ["a"]))[-1] == (62, {"a": '"Stop," he said', "b": "z"})


@pytest.mark.parametrize(
    ("column", "written", "expected"),
    [("accepted", "TT", [True, True]), ("verdict", "TF", [True, False]), ("label", "YTE", [True, False, False])],
)
def test_t_is_true_except_among_the_labelling_guides_letters(write, column, written, expected):
    path = write("a.csv", f"parent,{column}\n" + "".join(f"a,{letter}\n" for letter in written))
    assert [verdict for *_, verdict in read_verdicts(path, ["parent"])] == expected


def test_a_t_that_could_be_either_is_refused(write):
    with pytest.raises(InputError, match="T may mean true"):
        list(read_verdicts(write("a.csv", "parent,verdict\na,T\nb,T\n"), ["parent"]))


def test_a_long_cell_is_read_and_the_csv_modules_limit_is_left_alone(write):
    limit = csv.field_size_limit()
    for _, row in read_table(write("a.csv", f"a,b\n1,{'x' * 200_000}\n"), ["a"]):
        assert (len(row["b"]), csv.field_size_limit()) == (200_000, limit)
