import pytest

from subevent.errors import InputError
from subevent.ingest.imports import KINDS, Imports
from subevent.ingest.readers.pairs import SCHEMA, read_pairs


def test_the_published_notation(write, report):
    lines = [
        "< [attack] > -> < people be [killed] > | 0.38 | [62.0, 3456.0, 1.0, 0.0, 0.0, 0.0, 3519.0]",
        "< [game] > -> < [sign] person > | 103",
        "",
        "< [vote] > => < [count] ballots >",
        "< [storm] > ==> < [flood] > | 0.5",
        "< [storm] > ==> < [flood] > | 0.5",
        "< [storm] > <- < [flood] >",
        "< [a] [b] > -> < [flood] >",
        "< [storm] > -> < [flood] > | 1 | [1, 2]",
    ]
    pairs = read_pairs(write("pairs.txt", "\r\n".join(lines).encode("utf-16")), report)
    assert pairs.schema == SCHEMA
    assert pairs.rows() == [
        (None, "[attack]", "[kill] people", [62, 3456, 1, 0, 0, 0], 3519, None, None),
        (None, "[game]", "[sign] person", None, 103, None, None),
        ("before", "[vote]", "[count] ballot", None, None, None, None),
        *[("causes", "[storm]", "[flood]", None, None, None, None)] * 2,
    ]
    assert [each.line for each in report.skipped] == [7, 8, 9]


def test_a_table_saved_by_a_spreadsheet(write, report):
    lines = [
        "My pairs",
        "Parent;Child;Confidence;Support;Accepted;Source",
        "Election;people vote;0,85;12;TRUE;pattern",
        "[riot];[burn] tyre\u200b;50%;NA;no;import",
        "[riot];[burn] tyre;85;;;",
        "[riot];[burn] tyre;;1.000;;",
        "[riot];[burn] tyre;;;maybe;",
        "[riot];;;;;",
        "[riot];<b>[loot]</b>;;;;",
    ]
    assert read_pairs(write("pairs.txt", "\n".join(lines)), report).rows() == [
        (None, "[election]", "people [vote]", None, 12, 0.85, True),
        (None, "[riot]", "[burn] tyre", None, None, 0.5, False),
    ]
    assert [each.line for each in report.skipped] == [5, 6, 7, 8, 9]


def test_source_target_and_relation_columns(write, report):
    row = '{"relation": "%s", "source": "[riot]", "target": "[loot]", "counts": [1, 2, 0, 0, 0, 0]}\n'
    pairs = read_pairs(write("a.jsonl", "".join(row % name for name in ("subevent", "CAUSES", "near"))), report)
    assert pairs.select("relation", "support").rows() == [("subevents", 3), ("causes", 3)]
    assert "'near'" in report.skipped[0].reason


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("candidates", {"candidates": ["[loot]", "[flee]"], "causes": ["[burn]"]}),
        ("before", {"subevents": ["[loot]"], "before": ["[flee]"], "causes": ["[burn]"]}),
    ],
)
def test_a_row_keeps_the_relation_that_it_states(write, report, tmp_path, kind, expected):
    path = write("a.csv", "relation,source,target\nsubevent,[riot],[loot]\n,[riot],[flee]\ncauses,[riot],[burn]\n")
    imports = Imports(tmp_path / "imports")
    imports.add({"a.csv": read_pairs(path, report)}, kind, {"a.csv": path}, None)
    assert {each: targets for each in KINDS if (targets := imports.pairs(each)["target"].to_list())} == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b\nriot,loot\n", "no column 'parent'"),
        ("parent,child\n", "no pairs"),
        ("< > -> < >", "line 1"),
    ],
)
def test_a_file_without_pairs_is_an_error(write, report, content, message):
    with pytest.raises(InputError, match=message):
        read_pairs(write("a.csv", content), report)


@pytest.mark.parametrize(("name", "lines"), [("valid_pairs", 30_364), ("all_causal_pairs", 49_243)])
def test_the_published_files_load_whole(shared, report, name, lines):
    assert (len(read_pairs(shared("published-kb") / f"{name}.txt", report)), report.skipped) == (lines, [])
