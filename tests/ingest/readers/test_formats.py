"""PDF, Word, RTF, e-mail, WARC, subtitles, and press exports in any of them."""

import gzip
import io
import subprocess
import sys
from email.message import EmailMessage

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from subevent.errors import InputError
from subevent.ingest.readers.records import Document
from tests.ingest.readers.made import pdf, run, word, written_pdf, zipped

DENIAL = "The wardens didn't lock the doors during the fire."
RESCUE = "Neighbours carried the guests out during the night."


def test_a_pdf_loses_its_running_heads_and_its_broken_words(sentences):
    first = [
        "Quay Inquiry",
        "SentenceCache",
        "The board heard from several wit-",
        "nesses that the wardens did not",
        "1",
    ]
    second = ["Quay Inquiry", "lock the doors during the fire.", "2"]
    whole = "The board heard from several witnesses that the wardens did not lock the doors during the fire."
    assert sentences("piped", pdf(first, second)) == [["SentenceCache", whole]]


def test_a_scan_is_named(sentences, report):
    with pytest.raises(InputError, match=r"scanned PDF.*OCR"):
        sentences("a.pdf", pdf(None))
    assert sentences("a.pdf", pdf([RESCUE], None)) == [[RESCUE]]
    assert report.skipped[0].reason.startswith("page 2: only a scan")


def test_word_with_tracked_changes_a_table_and_a_footnote(sentences):
    changed = (
        f"<w:p>{run('The wardens ')}<w:del><w:r><w:delText>did</w:delText></w:r></w:del>"
        f"<w:ins>{run(DENIAL[12:18])}</w:ins>{run(DENIAL[18:])}<w:r><w:footnoteReference w:id='1'/></w:r></w:p>"
    )
    table = f"<w:tbl><w:tr><w:tc><w:p>{run(RESCUE)}</w:p></w:tc></w:tr></w:tbl>"
    assert sentences("piped", word(changed, table, footnote="So they said.")) == [[DENIAL, RESCUE, "So they said."]]


def test_rtf_with_a_link_a_deletion_and_a_table(sentences):
    rtf = (
        r"{\rtf1\ansi{\fonttbl{\f0 Times;}}{\header Page 1\par}The wardens {\deleted did }didn\u8217?t lock the "
        r'{\field{\*\fldinst{HYPERLINK "https://example.org"}}{\fldrslt{doors}}} during the fire.\par'
        rf"\trowd Account\cell {RESCUE}\cell\row}}"
    )
    assert sentences("a.doc", rtf) == [[DENIAL, "Account", RESCUE]]
    with pytest.raises(InputError, match="cut short"):
        sentences("a.rtf", rtf[:-30])


def nexis(title, text):
    head = [title, "The Quay Post", "March 14, 2021 Sunday", "Copyright 2021 Quay Press", "Length: 9 words"]
    return [*head, "Body", text, "Load-Date: March 20, 2021", "End of Document"]


def older_nexis(title, text):
    head = ["1 of 2 DOCUMENTS", "The Quay Post", "March 14, 2021 Sunday", title, "BYLINE: Staff", "LENGTH: 9 words"]
    return [*head, text, "LOAD-DATE: March 20, 2021", "Copyright 2021 Quay Press"]


def factiva(title, text):
    head = [title, "By Staff", "9 words", "14 March 2021", "The Quay Post", "English", "(c) 2021 Quay Press"]
    return [*head, text, "Document QUAYPO0020210314eh3e0000a"]


SAVED_AS = {
    "a.txt": "\r\n\r\n".join,
    "a.docx": lambda lines: word(*lines),
    "a.rtf": lambda lines: "{\\rtf1 " + "\\par ".join(lines) + "}",
    "a.html": lambda lines: "".join(f"<div>{line}</div>" for line in lines),
    "a.pdf": lambda lines: pdf(lines[:9], lines[9:]),
}


@pytest.mark.parametrize("name", SAVED_AS)
@pytest.mark.parametrize("layout", [nexis, older_nexis, factiva])
def test_a_press_export_gives_each_article_without_its_fields(layout, name, read):
    documents = read(name, SAVED_AS[name](layout("Hotel burns", DENIAL) + layout("Guests saved", RESCUE)))
    assert [(each.title, each.date, each.sentences) for each in documents] == [
        ("Hotel burns", "2021-03-14", [DENIAL]),
        ("Guests saved", "2021-03-14", [RESCUE]),
    ]


def message(text, **content):
    made = EmailMessage()
    made["From"], made["Subject"], made["Date"] = "desk@example.org", "Café fire", "Sun, 14 Mar 2021 09:00:00 +0000"
    made.set_content(text, **content)
    return made


@pytest.mark.parametrize(
    "content", [{"cte": "base64"}, {"cte": "quoted-printable", "charset": "cp1252"}, {"subtype": "html", "cte": "8bit"}]
)
def test_a_message_is_its_body(content, read):
    saved = message(DENIAL.replace("'", "’"), **content).as_bytes()
    assert read("piped", saved, keep=("from",)) == [
        Document("1", "Café fire", "2021-03-14", [DENIAL], None, {"from": "desk@example.org"})
    ]


def test_an_mbox_with_a_reply_and_attachments(read, report):
    reply = message("I agree.\n\nOn Sunday, the desk wrote:\n> The wardens didn't\n> lock the doors during the fire.\n")
    reply["Message-ID"] = "<r@example.org>"
    carrier = message("See this.")
    carrier.add_alternative("<p>See this.</p>", subtype="html")
    carrier.add_attachment(word(RESCUE), "application", "octet-stream", filename="report.docx")
    carrier.add_attachment(b"\x89PNG", "image", "png")
    carrier.add_attachment(bytes(99), "application", "octet-stream", filename="log.bin")
    carrier.add_attachment(message(DENIAL))
    mbox = b"".join(b"From desk Sun Mar 14 09:00:00 2021\n" + each.as_bytes() + b"\n" for each in (reply, carrier))
    assert [(each.key, each.sentences) for each in read("Inbox.gz", gzip.compress(mbox))] == [
        ("r@example.org", ["I agree.", DENIAL]),
        ("2", ["See this."]),
        ("2/report.docx/1", [RESCUE]),
        ("2/attachment/1", [DENIAL]),
    ]
    assert [each.file.rpartition("/")[2] for each in report.skipped] == ["log.bin"]


def warc(compressed):
    file = io.BytesIO()
    writer = WARCWriter(file, gzip=compressed)
    pages = [("200 OK", "text/html", DENIAL), ("404 Gone", "text/html", "No page."), ("200 OK", "text/plain", RESCUE)]
    for number, (status, media, text) in enumerate(pages):
        headers = StatusAndHeaders(status, [("Content-Type", media)], protocol="HTTP/1.1")
        content = (f"<nav>Home</nav><p>{text}</p>" if media == "text/html" else text).encode()
        address = f"https://example.org/{number}"
        writer.write_record(
            writer.create_warc_record(address, "response", io.BytesIO(content), len(content), http_headers=headers)
        )
    return file.getvalue()


def test_a_web_archive_gives_its_pages(read, report):
    pages = [("https://example.org/0", [DENIAL]), ("https://example.org/2", [RESCUE])]
    assert [(each.key, each.sentences) for each in read("a.warc.gz", warc(True))] == pages
    assert not report.skipped
    assert [(each.key, each.sentences) for each in read("a.warc", warc(False)[:-20])] == pages[:1]
    assert "cut short" in report.skipped[0].reason


@pytest.mark.parametrize(
    "content",
    [
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n- <i>The wardens didn't...</i>\r\n\r\n"
        "2\r\n00:00:07,000 --> 00:00:08,000\r\n...lock the doors\r\nduring the fire. [sirens]\r\n",
        "WEBVTT\n\na\n00:01.000 --> 00:02.000 align:start\n<v Ann>The wardens didn't\n\nNOTE check this\n\n"
        "b\n00:02.000 --> 00:03.000\nThe wardens didn't\nlock the doors during the fire.\n",
    ],
    ids=["SubRip", "WebVTT"],
)
def test_cues_do_not_cut_a_sentence(content, sentences):
    assert sentences("piped", content) == [[DENIAL]]


def test_a_formats_library_is_loaded_only_for_its_files(write):
    program = (
        "import sys; from subevent.ingest.readers.documents import *;"
        "list(read_texts(sys.argv[1], ReadOptions(), Report()));"
        "print(*{'pypdfium2', 'mammoth', 'trafilatura', 'openpyxl', 'warcio', 'pysubs2'} & set(sys.modules))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program, write("a.docx", word(DENIAL))], text=True)
    assert loaded.split() == ["mammoth"]


def test_what_was_typed_into_a_pdf_form_is_read(sentences):
    form = written_pdf(b"BT /F 9 Tf 50 700 Td (What happened:) Tj ET", typed=DENIAL)
    assert sentences("a.pdf", form) == [["What happened:", DENIAL]]


@pytest.mark.parametrize("gap", ["<w:cr/>", "<w:br w:type='page'/>"])
def test_word_keeps_the_words_of_fields_and_the_gaps_between_words(gap, sentences):
    struck = "<w:r><w:rPr><w:strike/></w:rPr><w:t>did</w:t></w:r>"
    field = f"<w:fldSimple w:instr='REF a'>{run(DENIAL[12:18])}</w:fldSimple>"
    paragraph = f"<w:p>{run(DENIAL[:12])}{struck}{field}<w:r>{gap}</w:r>{run(DENIAL[19:])}</w:p>"
    assert sentences("a.docx", word(paragraph)) == [[DENIAL]]


def test_word_with_entities_of_its_own_is_refused(read):
    with pytest.raises(InputError, match="declares XML entities"):
        read("a.docx", zipped({"[Content_Types].xml": "", "word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'}))


def test_rtf_with_a_footnote_a_text_box_a_page_break_and_a_second_file(sentences):
    rtf = (
        r"{\rtf1 The wardens didn't{\super 4}{\footnote So they {\i said}.} \page lock the doors during the fire.\par"
        rf"{{\shp{{\*\shpinst{{\shptxt {RESCUE}}}}}}}}}{{\rtf1 Nobody died.}}"
    )
    assert sentences("a.rtf", rtf) == [[DENIAL, "Nobody died.", "So they said.", RESCUE]]


def test_lines_like_an_exports_cost_no_text(sentences):
    lines = [DENIAL, "Body", "Subject: the rescue", RESCUE, "End of Document"]
    assert sentences("a.txt", "\n\n".join(lines)) == [lines]
    assert sentences("a.txt", "\n\n".join(nexis("Fire", "\n\n".join(lines[:-1])))) == [lines[:-1]]


def test_an_abstract_stands_in_for_a_missing_full_text(sentences):
    records = [f"Abstract: Short.\nFull text: {DENIAL}", f"Abstract: {RESCUE}\nFull text: Not available."]
    export = "".join(f"{'_' * 60}\nFire\nAuthor: Staff\n{each}\nSubject: Hotels\n" for each in records)
    assert sentences("a.txt", export) == [[DENIAL], [RESCUE]]


@pytest.mark.parametrize("charset", ["utf-8", "unknown-8bit"])
def test_a_message_with_a_careless_label(charset, sentences):
    saved = f"Content-Type: text/plain; charset={charset}\n\n{DENIAL}".replace("'", "’").encode("cp1252")
    assert sentences("a.eml", saved) == [[DENIAL]]


def test_a_sentence_that_begins_with_from_starts_no_message(sentences):
    line = "From Monday at 10:30 the doors stayed shut."
    assert sentences("a.mbox", f"From - Sun Mar 14 09:00:00 2021\nSubject: Fire\n\n{line}\n") == [[line]]


def test_timed_text(sentences):
    cues = "".join(f'<p begin="00:00:01.000" end="00:00:02.000">{each}</p>' for each in (DENIAL[:18], DENIAL[19:]))
    assert sentences("a.xml", f'<tt xmlns="http://www.w3.org/ns/ttml"><body><div>{cues}</div></body></tt>') == [
        [DENIAL]
    ]


def test_a_page_saved_as_mime_under_another_name(sentences):
    assert sentences("a.doc", f"MIME-Version: 1.0\nContent-Type: text/html\n\n<p>{DENIAL}</p>") == [[DENIAL]]


def test_a_press_pdfs_page_marks_cost_no_field(read, report):
    pages = [
        f"World|Hotel burns down|80 words|{day} March 2021|(c) 2021 The Post|{text}|"
        f"Document POST000020210314eh3e0000{day}|Page {day} of 3 (c) 2021 The Archive. All rights reserved.".split("|")
        for day, text in ((1, DENIAL), (2, RESCUE))
    ]
    documents = read("a.pdf", pdf(*pages, ["Search Summary", "Page 3 of 3"]))
    assert [(each.title, each.date, each.sentences) for each in documents] == [
        ("Hotel burns down", "2021-03-01", [DENIAL]),
        ("Hotel burns down", "2021-03-02", [RESCUE]),
    ]
    assert report.dropped == {"cover sheet": 1}


def test_a_messages_longer_version_is_read(sentences):
    newsletter = message("Your program cannot show this letter, so please open it in a browser. " * 6)
    newsletter.add_alternative(f"<p>{DENIAL}</p>" * 20, subtype="html")
    assert sentences("a.eml", newsletter.as_bytes()) == [[DENIAL] * 20]


def test_a_form_in_a_message_is_no_quoted_header(sentences):
    form = message(f"Date: Sunday\nSubject: {RESCUE}\n")
    assert sentences("a.eml", form.as_bytes()) == [["Date: Sunday", f"Subject: {RESCUE}"]]


def test_restructured_text_is_its_prose_and_includes_no_file(sentences, write):
    text = (
        "Fire\n====\n\nThe wardens *didn't* lock the :term:`doors <door>` during the `fire <https://example.org>`_.\n"
    )
    text += "\n.. seealso:: Neighbours carried the guests\n   out during the night.\n"
    text += f"\n.. include:: {write('other.txt', 'The safe was left open.')}\n"
    assert sentences("a.rst", text) == [["Fire", DENIAL, RESCUE]]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.srt", f"1\n00:00:01,000 --> 00:00:02,000\n[alarm rings] {DENIAL}\n", "caption in brackets"),
        ("a.html", f"<p>{DENIAL}</p><table><tr><td>Roof fell</td><td>3</td></tr></table>", "flattened table"),
        ("a.csv", f"text\n<p>{DENIAL}</p><pre>x = 1</pre>\n", "block of code"),
        ("a.md", f"{DENIAL}\n\n```c\nint x;\n```\n", "block of code"),
        ("a.md", f"{DENIAL}\n\n|a|b|\n|-|-|\n|Roof fell|3|\n", "flattened table"),
    ],
)
def test_what_is_no_prose_is_counted(name, content, reason, sentences, report):
    assert (sentences(name, content), report.dropped) == ([[DENIAL]], {reason: 1})
