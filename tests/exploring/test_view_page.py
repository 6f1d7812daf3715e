"""The page in Chromium, at the sizes of a desktop and a phone. It needs no database."""

import pytest

from subevent.kg.surroundings import surroundings
from subevent.kg.view import Briefing
from subevent.kg.view import page as page_html
from tests.small_graph import MARKUP, ODD_PHRASE

SENTENCE = f"Voters counted the ballots during the elections. {MARKUP}"
DOCUMENTS = [{"id": "news.txt#1", "title": MARKUP, "date": "2020-01-02"}]
EVIDENCE = [{"sentence": SENTENCE, "parent_span": [38, 47], "child_span": [7, 14], "documents": DOCUMENTS}]
CHILDREN = ["[count] ballot", ODD_PHRASE, *(f"[win] seat{number}" for number in range(22)), "[concede] defeat"]
OTHERS = [f"[contest{number}]" for number in range(8)]
PAIRS = [
    *(("[election]", child) for child in CHILDREN),
    *((other, "[count] ballot") for other in OTHERS),
    ("[transition]", "[election]"),
    ("[transition]", "[count] ballot"),
]
STEPS = [("[campaign]", 30, 1), ("[count] ballot", 60, 2), (ODD_PHRASE, 15, None)]


def edges_of(phrases, relatives):
    edge = {"confidence": 0.9178, "support": 2, "source": "pattern", "evidence": EVIDENCE}
    return [
        edge | {"parent": parent, "child": child}
        for parent, child in PAIRS
        if (parent if relatives == "children" else child) in phrases
    ]


def briefing(event, documents, steps):
    rows = [
        {"concept": name, "step": name, "wordings": [name, "[tally]"], "documents": count, "position": position}
        | {"share": count / documents, "confidence": 0.8, "evidence": [{"sentence": SENTENCE, "documents": DOCUMENTS}]}
        for name, count, position in steps
    ]
    return Briefing(event, documents, rows, surroundings(edges_of, [event], 25))


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    briefings = [briefing("[election]", 120, STEPS), briefing("[campaign]", 40, [("[hold] rally", 9, None)])]
    path = tmp_path_factory.mktemp("view") / "page.html"
    path.write_text(page_html(briefings, f"Only documents about {MARKUP}.", overview=True), encoding="utf-8")
    return path.as_uri()


def watched(page):
    """The list that gathers a page's errors, and its requests for anything but itself."""
    faults = []
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    return faults


def open_graph(page, address):
    page.goto(f"{address}#event-1-graph")
    page.wait_for_function("() => Bokeh.documents[0]?.is_idle")


def point(page, name):
    """Where an event's box is on the screen."""
    node = page.evaluate("name => drawn.nodes.find(node => node.name === name)", name)
    middle, box = page.evaluate("viewpoint()"), page.locator("#canvas").bounding_box()
    x = box["x"] + box["width"] / 2 + (node["x"] - middle["x"]) * middle["zoom"]
    return x, box["y"] + box["height"] / 2 - (node["y"] - middle["y"]) * middle["zoom"]


def is_in_view(page, name):
    (x, y), box = point(page, name), page.locator("#canvas").bounding_box()
    return 0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"]


def label_pixels(page):
    return float(page.evaluate("labels.text_font_size.value").removesuffix("px"))


def test_the_main_events_lead_to_summaries_whose_text_stays_text(page, address):
    faults = watched(page)
    page.goto(address)
    search, rows = page.locator("input:visible"), page.locator(".rows > li:visible")
    search.fill("zzz")
    assert (rows.count(), page.locator("output:visible").inner_text()) == (0, "“zzz” was not found in this list")
    search.fill("counted ballots")
    assert rows.locator("b").all_inner_texts() == ["election"]

    page.get_by_role("link", name="election").click()
    page.get_by_text("120 documents").wait_for()
    assert rows.locator("b").all_inner_texts() == ["campaign", "count ballot", '=1+1 throw <b>"stone",']
    assert rows.locator(".position").all_text_contents() == ["1", "2", ""]
    assert rows.locator(".count").all_inner_texts() == ["30 25%", "60 50%", "15 12%"]
    widths = [bar.bounding_box()["width"] for bar in rows.locator(".bar span").all()]
    assert [round(width / widths[1], 2) for width in widths] == [0.5, 1, 0.25]
    assert page.locator("blockquote:visible").count() == 0

    rows.nth(1).locator("summary").press("Enter")
    assert page.locator("blockquote:visible p").inner_text() == SENTENCE
    assert page.locator("mark:visible").all_inner_texts() == ["counted", "elections"]
    assert page.locator("cite:visible").inner_text() == f"news.txt#1, {MARKUP}, 2020-01-02"
    assert MARKUP in page.locator(".scope:visible").inner_text()

    rows.first.click()
    page.get_by_role("link", name="campaign").click()
    page.get_by_text("It is itself a step of election.").wait_for()
    assert (page.locator("img").count(), faults) == (0, [])


def test_the_graph_answers_the_mouse_and_the_keyboard(page, address):
    faults = watched(page)
    open_graph(page, address)
    panel, start = page.locator("#panel"), page.evaluate("viewpoint()")
    assert "What it includes" in panel.inner_text()
    assert all(is_in_view(page, name) for name in ("transition", "count ballot", "concede defeat", "contest0"))

    page.mouse.click(*point(page, "count ballot"))
    panel.get_by_text("Part of 10 events (8 of 10 drawn)").wait_for()
    assert "Not drawn: contest6, contest7." in panel.inner_text()
    assert "Found in 2 sentences. Confidence 92%." in panel.inner_text()
    assert panel.locator("blockquote p").first.inner_text() == SENTENCE
    lit = page.evaluate("boxes.data.label.filter((_, place) => boxes.data.alpha[place] === 1)")
    assert set(lit) == {"count ballot", "election", "transition", *(f"contest{number}" for number in range(6))}

    page.mouse.down()
    page.wait_for_timeout(400)  # a hand that hesitates still drags
    page.mouse.move(*point(page, "election"), steps=3)
    page.mouse.up()
    page.wait_for_function("x => viewpoint().x > x", arg=start["x"])
    dragged = page.evaluate("viewpoint()")
    assert panel.locator("h2").text_content() == "count ballot"
    for key in ("ArrowLeft", "+"):
        page.keyboard.press(key)
    moved = page.evaluate("viewpoint()")
    assert (moved["x"] < dragged["x"], moved["zoom"] > dragged["zoom"]) == (True, True)
    page.keyboard.press("0")
    page.locator("#canvas").hover()
    for _ in range(12):
        page.mouse.wheel(0, 400)
    page.wait_for_function("() => viewpoint().zoom < 0.5")
    assert page.evaluate("viewpoint().zoom") > 0.39
    page.get_by_role("button", name="Reset").click()
    assert page.evaluate("viewpoint()") == pytest.approx(start)

    page.locator("input:visible").fill("zzz")
    assert "not found" in page.locator("output:visible").inner_text()
    assert panel.locator("h2").text_content() == "count ballot"
    panel.get_by_role("button", name="election").click()
    assert panel.locator("h2").text_content() == "election includes count ballot"
    page.locator("input:visible").fill("contest")
    page.keyboard.press("Enter")
    assert panel.locator("h2").text_content() == "contest1"
    assert (page.locator("img").count(), faults) == (0, [])


def test_on_a_phone_names_are_legible_and_evidence_is_on_the_screen(page, address):
    phone = page.context.browser.new_page(viewport={"width": 390, "height": 750}, is_mobile=True, has_touch=True)
    phone.goto(f"{address}#event-1")
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    open_graph(phone, address)
    assert label_pixels(phone) >= 12
    assert (is_in_view(phone, "election"), is_in_view(phone, "contest0")) == (True, False)
    phone.locator("input:visible").fill("contest0")
    assert is_in_view(phone, "contest0")
    phone.locator("input:visible").fill("counting")
    assert is_in_view(phone, "count ballot")
    assert phone.locator("#panel blockquote").first.bounding_box()["y"] < 650
    phone.locator("input:visible").fill("win seat0")
    phone.get_by_role("button", name="Clear").click()
    phone.touchscreen.tap(*point(phone, "win seat0"))
    phone.locator("#panel h2", has_text="win seat0").wait_for()

    touch = phone.context.new_cdp_session(phone)
    for spread in range(20, 140, 6):
        points = [{"x": 195 + side * spread, "y": 300, "id": side + 1} for side in (-1, 1)]
        touch.send(
            "Input.dispatchTouchEvent", {"type": "touchMove" if spread > 20 else "touchStart", "touchPoints": points}
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    phone.wait_for_function("() => parseFloat(labels.text_font_size.value) >= 16")
    assert phone.locator("#panel h2").text_content() == "win seat0"


def test_a_mail_program_that_runs_no_script_shows_every_summary(page, address):
    plain = page.context.browser.new_page(java_script_enabled=False)
    plain.goto(address)
    assert plain.locator("h1:visible").all_text_contents() == ["Main events", "election", "campaign"]
    plain.locator("summary").first.click()
    assert plain.locator("blockquote:visible p").inner_text() == SENTENCE
