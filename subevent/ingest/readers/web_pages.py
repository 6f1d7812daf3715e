"""An HTML page as its main text, or as a document for each article if it has several."""

import copy
import re
import warnings
from collections.abc import Iterator
from typing import Any

from subevent.ingest.readers import limits
from subevent.ingest.readers.dates import is_date
from subevent.ingest.readers.input_file import InputFile
from subevent.ingest.readers.markup import paragraphs, parse_html
from subevent.ingest.readers.press import articles, is_export
from subevent.ingest.readers.prose import is_prose
from subevent.ingest.readers.records import Entry, RawDocument, ReadOptions, Report

with warnings.catch_warnings(action="ignore"):  # its unused downloader warns of a missing SOCKS library
    import trafilatura

_MAIN_TEXT_BLOCKS = frozenset(("p", "head", "item", "quote", "list"))
_FURNITURE_TAGS = frozenset("head nav footer aside button select noscript template svg textarea iframe".split())
_FURNITURE = re.compile(
    r"(?:^|\s)(?:\w+[-_])?(?:comments?|cookies?|consent|sidebar|related|footer|menu|nav|share|promo|newsletter)(?![a-z])"
)
_ARTICLE = re.compile(r"(?:^|[\s_-])(?:article|story|post|entry|item|document|record|report|incident|result)(?:\s|$)")
_LONGEST_TEASER = 300
_TOO_DEEP = "/*" * 250
"""What trafilatura loses, as on a page that never closes its tags."""


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """Yield a page's documents, without its menus, footers, comments and tables of data."""
    tree, unread_line = parse_html(file.whole_text(limits.RECORD_CHARACTERS), report.dropped)
    if unread_line:
        report.skip(file.name, unread_line, "the HTML is nested too deeply or damaged, and the rest is not read")
    if tree is None:
        return
    content = _without_furniture(tree)
    text = paragraphs(content)
    if is_export(text):
        yield from articles(text, file.name, report)
        return
    prose, everything = _prose(text), _prose(paragraphs(tree))
    _wrap_dated_sections(content)
    found = [_article(each) for each in _article_elements(content)]
    if len(found) < 2 or _mostly_missing(prose, found):
        found = [_main_text(tree)]
        if _mostly_missing(prose, found) or tree.xpath(_TOO_DEEP):
            found = [Entry(1, RawDocument("", found[0].document.title, found[0].document.date, text))]
    if _missing(everything, found):
        report.notice(file.name, "left out some prose beside the main text, such as a caption, a comment or a footer.")
    yield from found


def _without_furniture(tree: Any) -> Any:
    """Return a copy of a page without what its own markup calls menus, footers, comments and the like."""
    content = copy.deepcopy(tree)
    size = len(content.text_content())
    for each in list(content.iterdescendants()):
        if each.tag in _FURNITURE_TAGS or (_FURNITURE.search(_names(each)) and not _holds_the_text(each, size)):
            each.drop_tree()
    return content


def _holds_the_text(element: Any, page_size: int) -> bool:
    """Whether an element with a class such as "has-sidebar" or "comments-open" is around the text, not beside it."""
    if element.tag in ("body", "main", "article") or element.xpath(".//h1 | .//main"):
        return True
    return "comment" not in _names(element) and 2 * len(element.text_content()) > page_size


def _names(element: Any) -> str:
    return f"{element.get('class', '')} {element.get('id', '')}".lower()


def _wrap_dated_sections(content: Any) -> None:
    """Put each heading that has a date under it into one element with what follows, if nothing marks that off."""
    for heading in content.xpath("//h2[../h2[2]] | //h3[../h3[2]]"):
        following = list(iter(heading.itersiblings().__next__, next(heading.itersiblings(heading.tag), None)))
        if any(is_date(paragraphs(each)) for each in following[:2]):
            heading.addprevious(section := content.makeelement("div"))
            section.extend([heading, *following])


def _article_elements(content: Any) -> list[Any]:
    """Return the outermost of the elements that repeat and are marked as articles, or have a heading and a date.

    Teasers for other pages are not among them.
    """
    kinds: dict[tuple[int, str], list[Any]] = {}
    for each in content.iter("article", "div", "section", "li"):
        marked = _ARTICLE.search(each.get("class", "").lower())
        dated = not marked and each.xpath("h1 | h2 | h3 | h4") and _article(each).document.date
        if (each.tag == "article" or marked or dated) and _prose(paragraphs(each)):
            depth = sum(1 for _ in each.iterancestors())
            kind = (0, "") if each.tag == "article" else (depth, marked[0].strip() if marked else "")
            kinds.setdefault(kind, []).append(each)
    for _, elements in sorted(kinds.items()):
        holders = {parent for each in elements for parent in each.iterancestors()}
        sizes = {each: len(paragraphs(each)) for each in elements if each not in holders}
        has_story = max(sizes.values()) > 2 * _LONGEST_TEASER
        whole = [
            each for each, size in sizes.items() if not (has_story and size < _LONGEST_TEASER and each.xpath(".//a"))
        ]
        if len(whole) > 1:
            return whole
    return []


def _article(element: Any) -> Entry:
    text = paragraphs(element)
    headings = (each for each in element.iter() if re.fullmatch(r"h\d", each.tag) or "headline" in _names(each))
    dates = [*element.xpath(".//time/@datetime"), *filter(is_date, text.split("\n\n")[:8])]
    title = next(map(paragraphs, headings), None)
    return Entry(element.sourceline or 1, RawDocument("", title, str(dates[0]) if dates else None, text))


def _main_text(tree: Any) -> Entry:
    # Only a date that the page states, and none guessed from its text.
    dates: Any = {"extensive_search": False, "original_date": True, "max_date": "2100-01-01"}
    settings = trafilatura.settings.Extractor(comments=False, tables=False, with_metadata=True, date_params=dates)
    settings.min_extracted_size = 1  # or a short page is read whole, with its menus
    page: Any = trafilatura.bare_extraction(tree, options=settings)
    if not page:
        return Entry(1, RawDocument("", None, None, ""))
    return Entry(1, RawDocument("", page.title, page.date, paragraphs(page.body, _MAIN_TEXT_BLOCKS, "lb")))


def _prose(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if is_prose(line)]


def _missing(prose: list[str], found: list[Entry]) -> list[str]:
    """Return the paragraphs that are in none of the documents."""
    lines = [_letters(line) for entry in found for line in entry.document.text.splitlines()]
    whole, joined = set(lines), "".join(lines)
    return [each for each in prose if (letters := _letters(each)) not in whole and letters[:60] not in joined]


def _mostly_missing(prose: list[str], found: list[Entry]) -> bool:
    return 3 * sum(map(len, _missing(prose, found))) > sum(map(len, prose))


def _letters(text: str) -> str:
    return re.sub(r"[^a-zA-Z0-9]+", "", text)
