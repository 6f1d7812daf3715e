import html
import re
from urllib.parse import urlsplit

import pytest

from subevent import assets
from subevent.cypher import library
from subevent.errors import AssetError, DatabaseError
from subevent.kg import browser
from subevent.kg.guide import guide
from tests.small_graph import SENTENCES

PIXELS = "text => parseFloat(text.getAttribute('font-size')) * text.getScreenCTM().a"
FONT_SIZE = "element => getComputedStyle(element).fontSize"


def advice(page):
    return page.get_by_test_id("frameContents").first.evaluate("each => getComputedStyle(each, '::after').content")


def first_property(page):
    rows = page.get_by_test_id("viz-details-pane-properties-table").locator("tr").all()
    return " ".join(min(rows, key=lambda row: row.bounding_box()["y"]).inner_text().split())


def test_a_newcomer_signs_in_and_follows_the_guide(small, server, page):
    small.query("MATCH (e:Event {name: 'explosion'}) SET e.embedding = [i IN range(1, 50) | 1.0 / i]", write=True)
    running = server.running()
    server.site.install(None)
    server.site.write_guide(small.graph(), running.browser, server.password)
    hosts = set()
    page.on("response", lambda response: hosts.add(urlsplit(response.url).hostname))
    page.goto(browser.sign_in_url(running.browser, running.bolt, "neo4j"))
    assert page.get_by_test_id("username").input_value() == "neo4j"
    page.get_by_test_id("password").fill(server.password)
    page.get_by_test_id("connect").click()
    sidebar = page.get_by_test_id("guidesDrawer")
    sidebar.get_by_text("neighbourhood").click()
    sidebar.locator("pre.runnable", has_text='"attack" AS event').click()
    page.get_by_test_id("editor-Run").click()

    drawn = page.locator("svg.neod3viz")
    drawn.locator(".node", has_text="explosion").wait_for()
    assert (drawn.locator(".node").count(), drawn.locator(".relationship").count()) == (5, 4)
    assert drawn.locator(".node text").first.evaluate(PIXELS) >= 12
    drawn.locator(".relationship", has_text="0.95").dispatch_event("mousedown")
    page.get_by_text("Relationship properties").wait_for()
    assert first_property(page) == f"example {SENTENCES['s1']}"
    drawn.locator(".node", has_text="explosion").click()
    page.get_by_text("Node properties").wait_for()
    assert first_property(page) == "name explosion"
    embedding = page.locator('tr[title="Array(50)"] td').nth(1)
    assert embedding.evaluate(FONT_SIZE) == "0px"
    embedding.get_by_text("Show all").click()
    assert embedding.evaluate(FONT_SIZE) != "0px"

    for _ in range(2):
        page.get_by_test_id("navigationGuides").click()
    sidebar.get_by_text("Contents").click()
    sidebar.get_by_text("search_sentences").click()
    sidebar.locator("pre.runnable", has_text="subevent_sentence_words").click()
    page.get_by_test_id("editor-Run").click()
    page.get_by_test_id("frame").first.get_by_text(SENTENCES["s1"]).wait_for()
    assert advice(page) == "none"

    page.locator("#monaco-main-editor").click()
    page.keyboard.insert_text("MATCH (e:Event {name: 'explosions'}) RETURN e")
    page.get_by_test_id("editor-Run").click()
    page.get_by_text("no records").wait_for()
    assert "search_events finds the names" in advice(page)
    assert hosts - {None} == {"127.0.0.1"}


def test_each_slide_shows_something_of_the_graph_and_the_others_are_named(small):
    page = guide(small.graph(), "http://127.0.0.1/guide.html")
    slides = re.findall(r"<pre[^>]*>(.*?)</pre>", page, re.DOTALL)
    assert "=" not in "".join(slides)  # Browser deletes text that looks like an event handler
    assert len(slides) == len(library.names()) - 1
    assert all(small.query(html.unescape(code)) for code in slides)
    assert "These find nothing in your graph: subevents_of_type." in page


def test_a_failed_download_leaves_a_page_that_says_what_to_do(tmp_path, monkeypatch):
    def offline(coordinates, folder):
        raise AssetError("Maven could not download it.")

    monkeypatch.setenv("SUBEVENT_CACHE", str(tmp_path))
    monkeypatch.setattr(assets, "download_jars", offline)
    site = browser.Site(tmp_path)
    with pytest.raises(AssetError, match="Only Neo4j Browser is affected"):
        site.install(None)
    assert "subevent db browser" in (site.folder / "browser" / "index.html").read_text()


def test_a_users_own_server_has_its_own_browser(small):
    with pytest.raises(DatabaseError, match="open its Browser"):
        small.db_browser()
