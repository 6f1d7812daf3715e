"""Markdown, HTML and Gigaword's SGML, reduced to paragraphs of prose with a blank line between them."""

import html
import re
import warnings
from collections.abc import Iterator
from typing import Any

from subevent.ingest.readers import limits
from subevent.ingest.readers.records import Entry, RawDocument, ReadOptions, Report
from subevent.ingest.readers.sources import Source

_FRONT_MATTER = re.compile(r"---[ \t]*\n([\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_FOOTNOTE_MARK = re.compile(r"(?m)^\[\^[\w-]+\]: *|\[\^[\w-]+\]")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_HTML_IN_FIELD = re.compile(r"</(?:p|div|a|b|i|em|strong|span|li|h\d)>|<br ?/?>|<p>", re.IGNORECASE)
_BLOCKS = ("p", "div", "li", "dt", "dd", "tr", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6")
_MAIN_TEXT_BLOCKS = ("p", "head", "item", "quote", "list")
_DOC_TAG = re.compile(r"(<DOC(?:\s[^<>]*)?>|</DOC>)", re.IGNORECASE)
_DATE_IN_ID = re.compile(r"(?<!\d)((?:19|20)\d{6})\.\d")


def markdown_entries(source: Source, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """Headings, paragraphs and list items; no code, tables, images or link targets."""
    from markdown_it import MarkdownIt

    text = re.sub(r"\r\n?", "\n", source.whole_text(limits.DOCUMENT_CHARACTERS))
    fields = {}
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value.strip(" '\"") for name, value in re.findall(r"(?m)^(\w+):(.*)", front[1])}
        text = text[front.end() :]
    title, paragraphs = fields.get("title"), []
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(_FOOTNOTE_MARK.sub("", text))
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "html_block":
            paragraphs.append(_fragment_text(token.content))
        elif before and before.type in ("paragraph_open", "heading_open"):
            paragraphs.append("".join(map(_inline_text, token.children or [])))
            if before.tag == "h1":
                title = title or paragraphs[-1]
    yield Entry(1, RawDocument("", title, fields.get("date"), "\n\n".join(filter(None, paragraphs))))


def _inline_text(token: Any) -> str:
    if token.type in ("softbreak", "hardbreak") or (token.type == "html_inline" and token.content[:3].lower() == "<br"):
        return "\n"
    return token.content if token.type in ("text", "code_inline") else ""


def html_entries(source: Source, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """The main text of a page, without menus, footers, comments and tables."""
    with warnings.catch_warnings(action="ignore"):  # its unused downloader warns of a missing SOCKS library
        import trafilatura

    tree = _parse_html(source.whole_text(limits.RECORD_CHARACTERS))
    # Only a date that the page states, and none guessed from its text.
    dates: Any = {"extensive_search": False, "original_date": True, "max_date": "2100-01-01"}
    settings = trafilatura.settings.Extractor(comments=False, tables=False, with_metadata=True, date_params=dates)
    settings.min_extracted_size = 1  # or a short page is read whole, with its menus
    page: Any = tree is not None and trafilatura.bare_extraction(tree, options=settings)
    if page:
        yield Entry(1, RawDocument("", page.title, page.date, _paragraphs(page.body, _MAIN_TEXT_BLOCKS, "lb")))


def field_text(field: str) -> str:
    """A table's text field without the HTML that feeds and content systems leave in it."""
    return _fragment_text(field) if "<" in field and _HTML_IN_FIELD.search(field) else field


def _parse_html(text: str) -> Any:
    from lxml import etree
    from lxml import html as lxml_html

    parser = lxml_html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    return etree.fromstring(re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text).encode(), parser)


def _fragment_text(fragment: str) -> str:
    tree = _parse_html(fragment)
    if tree is None:
        return ""
    for unread in list(tree.iter("script", "style", "table", "pre")):
        unread.drop_tree()
    return _paragraphs(tree, _BLOCKS, "br")


def _paragraphs(tree: Any, blocks: tuple[str, ...], line_break: str) -> str:
    from lxml import etree

    pieces = []
    for event, element in etree.iterwalk(tree, events=("start", "end")):
        pieces.append("\n\n" if element.tag in blocks else "\n" * (event == "end" and element.tag == line_break))
        pieces.append(re.sub(r"\s+", " ", (element.text if event == "start" else element.tail) or ""))
    return "\n\n".join(filter(None, map(str.strip, re.split(r"\n\s*\n", "".join(pieces)))))


def sgml_entries(source: Source, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """The `<TEXT>` of each `<DOC>`. The format has no root element and bare ampersands, so it is not XML."""
    start, size, pieces = 0, 0, list[str]()
    for number, line in source.lines(report):
        for i, piece in enumerate(_DOC_TAG.split(line)):
            if i % 2 and piece[1] != "/":
                if start:
                    report.skip(source.name, start, "<DOC> is never closed")
                start, size, pieces = number, 0, [piece]
            elif i % 2 and start:
                if size > limits.RECORD_CHARACTERS:
                    report.skip(source.name, start, f"longer than the limit of {limits.RECORD_CHARACTERS:,} characters")
                elif document := _story("".join(pieces)):
                    yield Entry(start, document)
                else:
                    report.skip(source.name, start, "<DOC> has no <TEXT>")
                start = 0
            elif start and (size := size + len(piece)) <= limits.RECORD_CHARACTERS:
                pieces.append(piece)
    if start:
        report.skip(source.name, start, "<DOC> is never closed")


def _story(sgml: str) -> RawDocument | None:
    text = _element(sgml, "TEXT")
    if text is None:
        return None
    named = re.search(r"""\bid\s*=\s*["']?([^"'\s>]+)""", sgml[: sgml.index(">")], re.IGNORECASE)
    key = named[1] if named else _element(sgml, "DOCNO") or _element(sgml, "DOCID") or ""
    date = _DATE_IN_ID.search(key)
    return RawDocument(key, _element(sgml, "HEADLINE"), date[1] if date else _element(sgml, "DATE"), text)


def _element(sgml: str, name: str) -> str | None:
    opening = re.search(f"<{name}>", sgml, re.IGNORECASE)
    closing = opening and re.compile(f"</{name}>", re.IGNORECASE).search(sgml, opening.end())
    if not (opening and closing):
        return None
    paragraphs = re.split(r"(?i)</?P>", sgml[opening.end() : closing.start()])
    return html.unescape("\n\n".join(filter(None, (_TAG.sub("", each).strip() for each in paragraphs))))
