"""`summary` on reports whose true counts are known."""

import csv
import re
import shutil

import pytest

from subevent import Project, ReadOptions
from subevent.errors import InputError, ProjectError
from tests.newsroom import dump, new_project, stored_text
from tests.pages import graphs, texts

CITIES = ["Leeds", "Porto", "Lyon", "Graz", "Turin", "Ghent"]
THROWN = "Rioters threw stones during the riot in {}."
LOOTED = "Shops in {} were looted."
ARRESTED = "Police arrested {} people after they looted shops."
DENIED = "Nobody in {} was arrested, and no shops were looted."
STORMS = [
    "Hurricane {0} formed near {1}. The hurricane made landfall on {2} May. Floods destroyed many homes.",
    "Hurricane {0} approached {1}. Officials evacuated residents during the hurricane on {2} June.",
]


def reports():
    for number in range(24):
        city, year = CITIES[number % 6], 2020 + number // 12
        sentences = [f"A riot broke out in {city} on day {number}.", THROWN.format(city)]
        if number % 2:
            sentences += [LOOTED.format(city), ARRESTED.format(number + 2)]
        else:
            sentences.append(DENIED.format(city))
        yield f"r{number}", f"{year}-03-01", "north" if number % 4 == 1 else "south", " ".join(sentences)
    for number in range(12):
        text = STORMS[number % 2].format(["Ada", "Bea"][number % 2], CITIES[number % 6], number + 1)
        yield f"h{number}", "2021-06-01", "south", text
    for number in range(30):
        yield f"x{number}", "", "", f"The council approved a budget of {number} euros. Members discussed the plan."


@pytest.fixture(scope="module")
def built(module_database, tmp_path_factory):
    root = tmp_path_factory.mktemp("summary")
    with (root / "reports.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "date", "region", "text"), *reports()])
    with new_project(root / "p") as project:
        project.ingest(root / "reports.csv", ReadOptions(keep=("region",)))
        project.check()
        yield project


def step(rows, word):
    [row] = [row for row in rows if word in row["step"]]
    return row


def test_steps_have_true_counts_and_the_stated_order(built):
    rows = built.summary("riots")
    assert list(rows[0]) == ["step", "wordings", "documents", "share", "confidence", "position", "example", "document"]
    thrown, looted, arrested = (step(rows, word) for word in ("throw", "loot", "arrest"))
    assert [(row["documents"], row["share"]) for row in (thrown, looted, arrested)] == [(24, 1), (12, 0.5), (12, 0.5)]
    assert looted["position"] < arrested["position"]
    assert [row["position"] for row in rows] == sorted(row["position"] for row in rows) and rows[0]["position"] == 1
    assert "threw stones" in thrown["example"] and thrown["document"].startswith("reports.csv#r")
    assert not any(word in row["step"] for row in rows for word in ("riot", "approve", "landfall"))


def test_the_library_gives_the_same_counts_and_an_order_from_the_events_own_documents(built):
    for most in (2, 15):
        both = built.summary("riot", limit=most), built.query("steps", {"event": "riot", "most": most})
        command, library = ([(row["position"], row["step"], row["documents"]) for row in rows] for rows in both)
        assert library == command
    [ordered] = built.query("ordered_subevents", {"event": "riot"})
    assert "loot" in ordered["first"] and "arrest" in ordered["second"] and ordered["support"] == 12
    cited = "MATCH ()-[r:HAS_STEP]->() UNWIND r.evidence AS id RETURN DISTINCT EXISTS { (:Sentence {id: id}) } AS found"
    assert built.query(cited) == [{"found": True}]
    linked = built.query("MATCH (:Event {phrase: '[throw] stone'})-[:WORDING_OF]->(c) RETURN c.name AS name")
    assert linked == [{"name": "[throw] stone"}]


def test_counts_by_a_column_and_for_some_documents_agree_with_the_documents_behind_them(built):
    by_region = [row for row in built.summary("riot", by="region") if "arrest" in row["step"]]
    assert [(row["region"], row["documents"], row["share"]) for row in by_region] == [
        ("north", 6, 1),
        ("south", 6, 0.333),
    ]
    by_year = [(row["year"], row["documents"]) for row in built.summary("riot", by="year") if "throw" in row["step"]]
    assert by_year == [("2020", 12), ("2021", 12)]
    chosen = {"where": {"region": "north"}, "since": 2021}
    assert step(built.summary("riot", **chosen), "arrest")["documents"] == 3
    listed = built.summary_documents("riot", "arrests", **chosen)
    assert {row["document"] for row in listed} == {f"reports.csv#r{number}" for number in (13, 17, 21)}
    assert all(row["region"] == "north" and "arrested" in row["example"] for row in listed)
    assert built.children("hurricane", until=2020) == built.summary("hurricane", until=2020) == []
    assert [(row["child"], row["support"]) for row in built.children("riot", about="Leeds")] == [("[throw] stone", 1)]


def test_a_name_chooses_one_event(built):
    rows = built.summary("Hurricane Ada")
    assert rows == built.summary("hurricane", about="Ada")
    assert step(rows, "landfall")["documents"] == 6 and not any("evacuate" in row["step"] for row in rows)
    with pytest.raises(InputError, match="No document is about 'Zed'"):
        built.summary("Hurricane Zed")
    with pytest.raises(InputError, match="No document tells of 'zorblax'"):
        built.summary("zorblax")


def test_a_page_of_some_documents_has_their_counts_and_no_other_text(built, tmp_path):
    chosen = {"where": {"region": "north"}, "since": 2021}
    path = built.view("riot", tmp_path / "page.html", **chosen)
    counts = [int(text.split()[0]) for text in texts(path, "//span[@class='count']")]
    assert counts == [row["documents"] for row in built.summary("riot", **chosen)] != []
    assert texts(path, "//p[@class='scope']") == ["Only documents where region is north, from 2021."]
    [edge] = graphs(path)[0]["edges"]
    assert [text for text, role in edge["quotations"][0]["pieces"] if role] == ["threw", "riot"]
    assert set(re.findall(r"reports\.csv#(\w+)", path.read_text())) == {"r13", "r17", "r21"}

    assert "Bea" not in " ".join(texts(built.view("Hurricane Ada", path), "//blockquote"))
    assert any("landfall" in name for name in texts(path, "//summary//b"))
    assert texts(built.view(output=path, until=2020), "//h1") == ["Main events", "riot"]
    assert texts(built.view(output=path), "//h1")[:3] == ["Main events", "riot", "hurricane"]


def test_the_main_events_and_a_reader_without_the_folder(built, tmp_path):
    assert [(row["event"], row["documents"]) for row in built.summary()][:2] == [("[riot]", 24), ("[hurricane]", 12)]
    assert [row["event"] for row in built.summary(until=2020)] == ["[riot]"]
    with Project(tmp_path / "none") as visitor:
        assert visitor.summary("riot", depth=2) == built.summary("riot", depth=2)
        with pytest.raises(ProjectError, match="only the project folder has"):
            visitor.summary("riot", since=2021)


def test_the_command(built, cli):
    where = ("--project", built.folder)
    table = cli("summary", "riot", *where)
    assert "24 documents" in table.stderr and "[throw] stone" in table.stdout and "100%" in table.stdout
    assert (
        "6 (100%)"
        in cli("summary", "riot", "--by", "region", "--where", "year=2020", "--where", "year=2021", *where).stdout
    )


def test_a_verdict_and_a_removal_reach_the_steps(built, module_database, tmp_path):
    with Project(shutil.copytree(built.folder, tmp_path / "copy")) as project:
        project.db_take_over()
        project.review([("[riot]", "[throw] stone", False)])
        project.remove([f"reports.csv#h{number}" for number in range(0, 12, 2)] + ["reports.csv#r1"])
        rows = project.summary("riot")
        assert step(rows, "arrest")["documents"] == 11 and not any("throw" in row["step"] for row in rows)
        assert len(project.query("steps", {"event": "riot", "most": 2})) == 2
        assert "landfall" not in str(dump(module_database)) + stored_text(project.folder)
    built.db_take_over()
    built.check()


def test_a_damaged_table_is_read_again(built, tmp_path):
    expected = built.summary("riot", since=2021)
    for table in (built.folder / "corpus" / "sentences").iterdir():
        table.write_bytes(b"")
    assert built.summary("riot", since=2021) == expected


def test_counts_are_not_taken_from_steps_that_are_older_than_the_documents(built, tmp_path):
    (tmp_path / "late.txt").write_text("A riot broke out in Bern. " + THROWN.format("Bern"))
    with Project(shutil.copytree(built.folder, tmp_path / "copy")) as project:
        project.ingest(tmp_path / "late.txt")
        with pytest.raises(ProjectError, match="changed since its steps were counted"):
            project.summary("riot", about="Bern")
