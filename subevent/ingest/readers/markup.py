"""HTML reduced to paragraphs of text, with a blank line between them."""

import re
from typing import Any

from lxml import etree, html

from subevent.ingest.readers.prose import is_prose

BLOCKS = frozenset(
    "p div li dt dd tr td th blockquote h1 h2 h3 h4 h5 h6 article section header footer figcaption title hr".split()
)
_HTML = re.compile(
    r"</(?:p|div|a|b|i|u|em|strong|span|font|li|td|h\d|sup|sub|pre|blockquote|html)>|<br ?/?>|<p>|<img ", re.IGNORECASE
)
# Old pages open these without end, and the parser gives up at a certain depth.
_STYLING = re.compile(r"</?(?:font|b|i|u|em|strong|small|big)(?:\s[^<>]*)?>", re.IGNORECASE)
_MARKDOWN = re.compile(r"\[([^\[\]\n]+)\]\(https?://[^\s)]{1,999}\)|(?<![\w*])\*\*(\w[^*\n]*)\*\*(?![\w*])")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def field_text(field: str) -> str:
    """Return a table's text field without the HTML that feeds and content systems leave in it."""
    return fragment_text(field) if _holds_html(field) else field


def without_markup(text: str) -> str:
    """Return a plain text without any HTML, Markdown links or bold type, and with its own line breaks."""
    if "](" in text or "**" in text:
        text = _MARKDOWN.sub(r"\1\2", text)
    return fragment_text(re.sub(r"\r\n?|\n", "<br>", text)) if _holds_html(text) else text


def fragment_text(fragment: str) -> str:
    """Return all the text of a piece of HTML, except for scripts, code and tables of data."""
    tree, _ = parse_html(fragment)
    return "" if tree is None else paragraphs(tree)


def parse_html(text: str) -> tuple[Any, int | None]:
    """Return the tree, or None if there is none, and the line at which the parser gave up, if it did.

    Scripts and styles are gone. Tables and preformatted blocks that hold prose have become ordinary blocks, and the
    others are gone.
    """
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    tree: Any = etree.fromstring(_NOT_IN_XML.sub(" ", _STYLING.sub("", text)).encode(errors="replace"), parser)
    if tree is not None:
        for each in tree.xpath("//style | //script[not(@type='application/ld+json')]"):
            each.drop_tree()
        for each in reversed(list(tree.iter("table", "pre"))):
            _unfold(each)
    return tree, next((error.line for error in parser.error_log.filter_from_fatals()), None)


def paragraphs(tree: Any, blocks: frozenset[str] = BLOCKS, line_break: str = "br") -> str:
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


def _unfold(element: Any) -> None:
    cells = list(element.iter("td", "th")) or [element]
    if not any(is_prose(text) for cell in cells for text in paragraphs(cell).split("\n\n")):
        element.drop_tree()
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
