"""HTML reduced to paragraphs of text, with a blank line between them."""

import re
from collections import Counter
from typing import Any

from lxml import etree, html

from subevent.ingest.readers.prose import CODE, TABLE, is_clause, is_prose

BLOCKS = frozenset(
    "p div li dt dd tr td th blockquote h1 h2 h3 h4 h5 h6 article section header footer figcaption title hr".split()
)
_HTML_BLOCKS = BLOCKS.union("ul ol dl center address figure main aside nav form details summary body".split())
_HTML = re.compile(
    r"</(?:p|div|a|b|i|u|em|strong|span|font|li|td|h\d|sup|sub|pre|blockquote|html)>|<br ?/?>|<p>|<img ", re.IGNORECASE
)
# The parser gives up at the depth that old pages reach by never closing their styles, and after the first page's end.
_IN_THE_WAY = re.compile(r"</?(?:font|b|i|u|em|strong|small|big)(?:\s[^<>]*)?>|</(?:body|html)\s*>", re.IGNORECASE)
_NOTE_MARK = re.compile(
    r"<sup(?<=[a-z'’]{2}[a-z.,;:]<sup)[^<>]*>(?:</?(?:a|span)\b[^<>]*>|[\d\s,*†\[\]–-]){0,40}</sup>", re.IGNORECASE
)
_LESS_THAN = re.compile(r"<(?![/!?]|[a-z][\w:-]*+(?:\s++[\w:-]++){0,3}\s*+(?:=|/?>))", re.IGNORECASE)
QUOTE_MARKS = re.compile(r"^(?:> ?)++(?![\d=])", re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]\n]+)\]\(https?://[^\s)]{1,999}\)")
_EMPHASIS = re.compile(r"(?<![\w*/=@])(\*{1,3}|__?)([^\W_][^*_\n]*+)(?<! )\1(?![\w*])")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def field_text(field: str, dropped: Counter[str]) -> str:
    """Return a table's text field without the HTML that feeds and content systems leave in it."""
    return fragment_text(field, dropped) if _holds_html(field) else field


def without_markup(text: str, dropped: Counter[str]) -> str:
    """Return a plain text without any HTML, Markdown links, emphasis or `>` marks, and with its own line breaks."""
    if text.startswith(">") or "\n>" in text:
        text = QUOTE_MARKS.sub("", text)
    if "](" in text or "*" in text or "_" in text:
        text = _EMPHASIS.sub(r"\2", _LINK.sub(r"\1", text))
    return fragment_text(re.sub(r"\r\n?|\n", "<br>", text), dropped) if _holds_html(text) else text


def fragment_text(fragment: str, dropped: Counter[str]) -> str:
    """Return all the text of a piece of HTML, except for scripts, code and tables of data."""
    tree, _ = parse_html(_LESS_THAN.sub("&lt;", fragment), dropped)
    return "" if tree is None else paragraphs(tree)


def parse_html(text: str, dropped: Counter[str]) -> tuple[Any, int | None]:
    """Return the tree, or None if there is none, and the line at which the parser gave up, if it did.

    Scripts, styles, deleted words and the marks of notes are gone. Tables and preformatted blocks that hold prose have
    become ordinary blocks. Of the others, only cells with a clause are left, and the rest is counted in `dropped`.
    """
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    text = _NOT_IN_XML.sub(" ", _NOTE_MARK.sub("", _IN_THE_WAY.sub("", text)))
    tree: Any = etree.fromstring(text.encode(errors="replace"), parser)
    if tree is not None:
        for each in tree.xpath("//style | //del | //strike | //script[not(@type='application/ld+json')]"):
            each.drop_tree()
        for each in reversed(list(tree.iter("table", "pre"))):
            _unfold(each, dropped)
    return tree, next((error.line for error in parser.error_log.filter_from_fatals()), None)


def paragraphs(tree: Any, blocks: frozenset[str] = _HTML_BLOCKS, line_break: str = "br") -> str:
    """Return the text of an element."""
    pieces = []
    for event, element in etree.iterwalk(tree, events=("start", "end")):
        pieces.append("\n\n" if element.tag in blocks else "\n" * (event == "end" and element.tag == line_break))
        if event == "start" and element.tag != "script":
            pieces.append(re.sub(r"\s+", " ", element.text or ""))
        elif event == "end" and element is not tree:
            pieces.append(re.sub(r"\s+", " ", element.tail or ""))
    return "\n\n".join(filter(None, map(str.strip, re.split(r"\n\s*\n", "".join(pieces)))))


def _holds_html(text: str) -> bool:
    return "<" in text and bool(_HTML.search(text))


def _unfold(element: Any, dropped: Counter[str]) -> None:
    cells = list(element.iter("td", "th")) or [element]
    if not any(is_prose(text) for cell in cells for text in paragraphs(cell).split("\n\n")):
        texts = list(filter(None, map(paragraphs, cells)))
        clauses = list(filter(is_clause, texts)) if element.tag == "table" else []
        if len(clauses) < len(texts):
            dropped[TABLE if element.tag == "table" else CODE] += 1
        element.clear(keep_tail=True)
        element.tag = "div"
        for clause in clauses:
            etree.SubElement(element, "p").text = clause
    elif element.tag == "pre":
        lines = element.text_content().split("\n")
        element.clear(keep_tail=True)
        element.tag = "div"
        for line in lines:
            etree.SubElement(element, "br").tail = line
    else:
        for each in element.iter("table", "thead", "tbody", "tfoot", "tr", "td", "th", "caption"):
            is_paragraph = each.tag in ("td", "th") and BLOCKS.isdisjoint(inner.tag for inner in each)
            each.tag = "p" if is_paragraph else "div"
