"""What `view` puts on its page. tests/api/test_summary.py has the pages for some of the documents."""

import pytest

from subevent import Project
from subevent.errors import InputError, ProjectError
from tests.pages import graphs, listed, texts
from tests.small_graph import MARKUP, ODD_PHRASE, SENTENCES


def drawn(path):
    return {node["name"]: node["role"] for node in graphs(path)[0]["nodes"]}


def test_the_page_has_the_summary_and_the_graph(small, tmp_path):
    path = small.view("[attack]", tmp_path / "attack.html")
    assert listed(path) == ["explode", "kill people"]
    assert texts(path, "//blockquote/p") == [SENTENCES[id] for id in ("s2", "s1", "s2")]
    assert texts(path, "//cite")[1] == f"news.txt#1, Title {MARKUP}, 2020-01-02; news.txt#2"
    assert drawn(path) == {
        "war": "parent",
        "attack": "event",
        **dict.fromkeys(["kill people", "injure people", "explosion"], "child"),
        **dict.fromkeys(["bombing", "riot"], "other"),
    }
    small.view("attacks", path, 1)
    assert (listed(path), [name for name, role in drawn(path).items() if role == "child"]) == (["kill people"],) * 2


def test_with_no_event_it_has_the_main_events(small, cli, tmp_path):
    path = cli("view", "--project", small.folder, cwd=tmp_path).stdout.strip()
    assert path == str(tmp_path / "subevent-main-events.html")
    assert texts(path, "//h1") == ["Main events", "attack", "election"]


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ("bombings", ["kill people", "injure people", "explosion"]),
        ("people [vote]", ["election"]),
        (ODD_PHRASE, ["riot"]),
    ],
)
def test_an_event_with_no_steps_shows_its_pairs(small, tmp_path, event, expected):
    with Project(tmp_path / "none") as colleague:
        for project in (small, colleague):
            assert sorted(listed(project.view(event, tmp_path / "page.html"))) == sorted(expected)


def test_the_default_name_comes_from_the_phrase(small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert small.view("people [vote]") == tmp_path / "subevent-people-vote.html"


def test_nothing_is_written_for_a_bad_request(small, tmp_path):
    with pytest.raises(InputError, match="no accepted parent or subevent"):
        small.view("eat lunch", tmp_path / "a.html")
    with pytest.raises(InputError, match=r"ends in \.html"):
        small.view("attack", tmp_path / "notes.txt")
    with Project(tmp_path / "none") as colleague:
        with pytest.raises(InputError, match=r"did you mean '\[attack\]'"):
            colleague.view("atack", tmp_path / "a.html")
        with pytest.raises(ProjectError, match="only the project folder has"):
            colleague.view("attack", tmp_path / "a.html", since=2020)
    assert not list(tmp_path.iterdir())


def test_a_graph_from_before_there_were_steps_shows_its_pairs(small, tmp_path):
    """This changes the graph, so it comes last."""
    small.query("MATCH (concept:Concept) DETACH DELETE concept", write=True)
    path = small.view(output=tmp_path / "page.html", limit=2)
    assert texts(path, "//h1") == ["Main events", "attack", "bombing"]
    assert "Imported from a list of pairs. Confidence 100%." in " ".join(texts(path, "//p"))
    assert listed(small.view("[attack]", path)) == ["kill people", "injure people", "explosion", "war"]
    with pytest.raises(InputError, match=r"did you mean '\[attack\]'"):
        small.view("atack", path)
