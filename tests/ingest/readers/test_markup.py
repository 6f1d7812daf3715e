import json

import pytest

from subevent.ingest.readers.records import Document

BODY = [
    "Police fired tear gas during the riot in the old town on Sunday, and several shops were burned to the ground.",
    "Witnesses said that the crowd threw stones at officers for more than an hour before it was driven back.",
    "The mayor, who visited the scene in the evening, promised an inquiry & asked residents to stay at home.",
]
LINKED = BODY[0].replace("tear gas", '<a href="/gas">tear\n   gas</a>')
PAGE = f"""<!DOCTYPE html><html><head><title>Riot in town</title><script>var during = "the riot";</script>
<meta property="article:published_time" content="2021-03-14T09:00:00Z"></head><body>
<nav><ul><li><a href="/">Home</a></li><li><a href="/s">Subscribe during the sale</a></li></ul></nav>
<article><h1>Riot in town</h1><p>{LINKED}</p>
<p>{BODY[1]}</p><table><tr><td>Arrests</td><td>12</td></tr></table><p>{BODY[2].replace("&", "&amp;")}</p></article>
<footer><p>We use cookies during your visit.</p></footer></body></html>"""


@pytest.mark.parametrize("name", ["a.html", "saved-page"])
def test_html_gives_its_main_text_only(name, read):
    assert read(name, PAGE) == [Document("1", "Riot in town", "2021-03-14", ["Riot in town", *BODY])]


def test_a_short_page_loses_its_menus_too(read):
    page = '<nav><a href="/">Home</a></nav><p>Police fired during the riot.</p><p>Shops burned</p><footer>Us</footer>'
    assert read("a.htm", page)[0].sentences == ["Police fired during the riot.", "Shops burned"]


def test_html_in_a_field_is_removed(read):
    record = {"body": "<h2>Riot</h2><p>Troops <b>fired</b>\nAt Will &amp; left.</p><script>x()</script>"}
    assert read("a.jsonl", json.dumps(record))[0].sentences == ["Riot", "Troops fired At Will & left."]
    assert read("a.jsonl", json.dumps({"text": "Shares of <ABC> fell."}))[0].sentences == ["Shares of <ABC> fell."]


def test_markdown_gives_its_prose(read):
    text = (
        "---\ntitle: 'The riot'\ndate: 2021-03-14\n---\n# Day one\nPolice **fired** [tear gas](gas.html) during\n"
        "the riot.![A photo](a.png)\n\n- Shops burned\n- People fled\n\n```\nrun(during)\n```\n\n"
        "| a | b |\n|---|---|\n| 1 | 2 |\n\n> Nobody died.\n\n<div>It <i>rained</i>.</div>\n\n<!-- a note -->\n"
    )
    sentences = ["Day one", "Police fired tear gas during the riot.", "Shops burned", "People fled", "Nobody died."]
    assert read("a.md", text.replace("\n", "\r\n")) == [
        Document("1", "The riot", "2021-03-14", [*sentences, "It rained."])
    ]


def test_markdown_breaks_and_footnotes_glue_no_words(read):
    text = "---\nlast-seen: 2021\n---\nPolice fired<br>during the riot.[^1] They left.\n\n[^1]: Unconfirmed.\n"
    assert read("a.md", text)[0].sentences == ["Police fired during the riot.", "They left.", "Unconfirmed."]


@pytest.mark.parametrize("name", ["a.sgml", "xyz_eng_199405"])
def test_gigaword_stories(name, read, report):
    text = (
        '<DOC id="XYZ_ENG_19940512.0003" type="story" >\n<HEADLINE>\nRiot in\ntown\n</HEADLINE>\n'
        "<DATELINE>\nPARIS, May 12\n</DATELINE>\n<TEXT>\n"
        "<P>\nPolice fired on AT&T &amp; others\nduring the riot.\n</P>\n"
        "<P>\n``It is over,'' they said.\n</P>\n</TEXT>\n</DOC>\n"
        '<DOC id="lost">\n<TEXT>\nNever closed.\n'
        "<DOC><DOCNO> B2 </DOCNO><TEXT>Troops left.</TEXT></DOC>\n"
    )
    first = ["Police fired on AT&T & others during the riot.", '"It is over," they said.']
    assert read(name, text) == [
        Document("XYZ_ENG_19940512.0003", "Riot in town", "1994-05-12", first),
        Document("B2", None, None, ["Troops left."]),
    ]
    assert [(each.line, each.reason) for each in report.skipped] == [(19, "<DOC> is never closed")]


@pytest.mark.parametrize(
    "holder", ["<article>{}</article>", "<div>{}</div>", '<div class="story"><div class="story en">{}</div></div>']
)
def test_each_article_of_a_page_is_a_document(holder, read):
    stories = [
        f'<h2>Day {day}</h2><time datetime="2021-03-1{day}"></time><p>{text}</p>' for day, text in enumerate(BODY)
    ]
    page = f"<html><body><nav>Home</nav>{''.join(map(holder.format, stories))}</body></html>"
    assert read("a.html", page) == [
        Document(str(day + 1), f"Day {day}", f"2021-03-1{day}", [f"Day {day}", text]) for day, text in enumerate(BODY)
    ]


def test_teasers_and_comments_are_not_articles(sentences):
    story = "".join(f"<p>{text.replace('the', word)}</p>" for text in BODY for word in ("the", "that", "one"))
    teaser = '<article><a href="/b">Next</a><p>A storm shut the port on Monday.</p></article>'
    comments = f'<div id="comments">{"<article><p>I was there that day too.</p></article>" * 2}</div>'
    (found,) = sentences("a.html", f"<html><body><article>{story}</article>{teaser * 2}{comments}</body></html>")
    assert len(found) == 9


@pytest.mark.parametrize(
    "line", ["<font size=2>{}<br>", "<table><tr><td>{}</td></tr></table>", "<pre>{}</pre>", "<span>{}<br>"]
)
def test_old_pages_lose_no_line(line, sentences, report):
    lines = [f"The ferry made crossing {number} in fog." for number in range(300)]
    assert sentences("a.html", f"<html><body>{''.join(map(line.format, lines))}</body></html>") == [lines]
    assert not report.skipped


def test_html_too_deep_to_parse_is_reported(read, report):
    read("a.html", f"<html><body><p>{BODY[0]}</p>{'<div>' * 3000}<p>{BODY[1]}</p>")
    assert "nested too deeply" in report.skipped[0].reason


def test_prose_in_a_fields_table_is_read(sentences):
    record = {"text": f"<table><tr><td>{BODY[0]}</td></tr></table><table><tr><td>Arrests</td><td>12</td></tr></table>"}
    assert sentences("a.jsonl", json.dumps(record)) == [[BODY[0]]]


def test_text_after_the_end_of_a_page_is_read(sentences):
    assert sentences("a.html", "".join(f"<html><body><p>{text}</p></body></html>" for text in BODY)) == [BODY]


def test_dated_headings_divide_a_flat_page(read):
    page = "".join(f"<h2>Day {day}</h2><p>1{day} March 2021</p><p>{text}</p><hr>" for day, text in enumerate(BODY))
    assert [(each.title, each.date, each.sentences[-1]) for each in read("a.html", page)] == [
        (f"Day {day}", f"2021-03-1{day}", text) for day, text in enumerate(BODY)
    ]


def test_prose_in_a_side_box_is_not_left_out_silently(sentences, notices):
    assert sentences("a.html", f"<article><p>{BODY[0]}</p><aside><p>{BODY[1]}</p></aside></article>") == [BODY[:1]]
    assert "left out some prose" in notices[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<table><tr><td>1 May</td><td>{}</td></tr></table>"),
        ("a.md", "| Day | What |\n|-|-|\n| 1 May | {} |"),
    ],
)
def test_a_clause_without_a_stop_is_read_from_a_table(name, content, sentences):
    assert sentences(name, content.format("Fell from ladder during repair")) == [["Fell from ladder during repair"]]


def test_markdown_keeps_indented_prose_and_loses_struck_words(read):
    text = f'+++\ntitle = "Riot"\n+++\nPolice ~~twice~~ never fired.\n\n    {BODY[0]}\n\n{{{{< figure >}}}}\n'
    assert read("a.md", text) == [Document("1", "Riot", None, ["Police never fired.", BODY[0]])]
