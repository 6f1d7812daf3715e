"""The articles in a download from a press database such as Nexis, Factiva or ProQuest, whatever its file format.

Such a download has a line of its own between articles. Each has a head of short fields, its text, and then indexing.
"""

import re
from collections.abc import Iterator

from subevent.ingest.readers.dates import is_date
from subevent.ingest.readers.pages import without_page_breaks
from subevent.ingest.readers.prose import has_function_word, is_finished, is_prose
from subevent.ingest.readers.records import Entry, RawDocument, Report

_SEPARATOR = re.compile(
    r"^[ \t\f]*+(?:End of Document|\d+ of \d+ DOCUMENTS?|Document \d+ of \d+"
    r"|(?:AN\s+)?Document ((?=\w*\d{8})\w{20,30}))[ \t]*$",
    re.MULTILINE,
)
_PAGE_MARK = re.compile(r"^(\f?) *Page \d+ of \d+(?: *(?:©|\([Cc]\)).*)? *$", re.MULTILINE)
"""It runs through the whole download, so an article of one page does not show it to be a running head."""
_RULE = re.compile(r"^_{20,}[ \t]*$", re.MULTILINE)
_TEXT_START = re.compile(r"(?:Body|BODY:?|LP)$|Full [Tt]ext:(?! ?Not available) ?")
_ABSTRACT = re.compile(r"Abstract: ?")
_HEAD_FIELD = re.compile(
    r"(?i:section|length|byline|dateline|highlight|author|publication info|edition):|[\d,]+ words$"
    r"|(?:Copyright|COPYRIGHT|\([Cc]\)|©)\s|All Rights Reserved"
)
_INDEXING = re.compile(r"(?i:load-date|publication-type|publication title):")
_PERHAPS_INDEXING = re.compile(r"(?i:language|subject|links|full text):|(?:Classification|CO|IN|NS|RE|IPD|PUB|AN)$")
_FIELD = re.compile(r"[\w /-]{1,25}:")
_DATABASE_FIELD = re.compile(r"(?im)^\s*(?:load-date:|length:|byline:|publication title:|[\d,]+ words\s*$)")
_FIELD_CODE = re.compile(r"[A-Z]{2,3}")
_LONGEST_HEAD = 40


def is_export(text: str) -> bool:
    """Whether a text has the lines that press databases put between articles. Any report may have one such line."""
    if "ocument" not in text and "OCUMENT" not in text:
        return False
    text = re.sub(r"\r\n?", "\n", text)
    ids = _SEPARATOR.findall(text)
    return len(ids) > 1 or any(ids) or bool(ids and _DATABASE_FIELD.search(text))


def articles(text: str, file: str, report: Report, title: str | None = None, line: int = 1) -> Iterator[Entry]:
    """Yield the articles of an export, or else the text as one document. It begins on `line` of its file."""
    ruled = "\nFull text:" in text and "_" * 20 in text
    if not (ruled or is_export(text)):
        yield Entry(line, RawDocument("", title, None, text))
        return
    report.notice(file, "read as a press database's export, without the fields above and below each article.")
    text = _PAGE_MARK.sub(r"\1", re.sub(r"\r\n?", "\n", text))
    start = 0
    for separator in [*(_RULE if ruled else _SEPARATOR).finditer(text), None]:
        piece = text[start : separator.start() if separator else None]
        key = separator[1] if separator and separator.lastindex else ""
        article = _article(key, without_page_breaks(piece).splitlines())
        if article.date or any(map(is_prose, article.text.split("\n\n"))):  # else a cover sheet or a search summary
            yield Entry(line, article)
        elif piece.strip():
            report.dropped["cover sheet"] += 1
        line += piece.count("\n")
        start = separator.end() if separator else 0


def _article(key: str, lines: list[str]) -> RawDocument:
    lines = [line.replace("\xa0", " ").strip() for line in lines]
    start = _text_start(lines)
    head = [line for line in lines[:start] if line and not _FIELD_CODE.fullmatch(line)]
    rest = lines[start:]
    if rest and (opening := _TEXT_START.match(rest[0]) or _ABSTRACT.match(rest[0])):
        rest[0] = rest[0][opening.end() :]
    end = _text_end(rest)
    text = "\n".join("" if line == "TD" else line for line in rest[:end]).strip()
    dated = max((i for i, line in enumerate(head) if is_date(line)), default=None)
    stated = (line.partition(":")[2] for line in rest[end:] if line.startswith("Publication date:"))
    return RawDocument(key, _title(head, dated), next(stated, None if dated is None else head[dated]), text)


def _text_start(lines: list[str]) -> int:
    """Return the index of the line that announces the text, or else of the one after the head's last field."""
    if announced := [i for mark in (_TEXT_START, _ABSTRACT) for i, line in enumerate(lines) if mark.match(line)]:
        return announced[0]
    start = 0
    for i, line in enumerate(lines[:_LONGEST_HEAD]):
        if _HEAD_FIELD.match(line):
            start = i + 1
        elif is_prose(line) and is_finished(line):
            break
    return start


def _text_end(lines: list[str]) -> int:
    """Return the index of the first line of indexing. A line such as "Subject: talks" is text if sentences follow."""
    end = next((i for i, line in enumerate(lines) if _INDEXING.match(line)), len(lines))
    for i in reversed(range(end)):
        if _PERHAPS_INDEXING.match(lines[i]):
            end = i
        elif is_prose(lines[i]) and has_function_word(lines[i]) and not _FIELD.match(lines[i]):
            break
    return end


def _title(head: list[str], dated: int | None) -> str | None:
    """Return the headline: under the date where that follows the paper's name, and otherwise above that name."""
    if dated is None:
        return head[0] if head else None
    if counted := [i for i, line in enumerate(head[:dated]) if line.endswith(" words")]:
        above = [line for line in head[: counted[0]][:2] if not line.lower().startswith("by ")]
        return max(above, key=len, default=head[0])  # the name of a section may come first
    if dated >= 2 and not any(line.startswith(("LENGTH:", "BYLINE:", "SECTION:")) for line in head):
        return head[dated - 2]
    under = (line for line in head[dated + 1 :] if not _HEAD_FIELD.match(line) and not line.endswith("Edition"))
    return next(under, head[0])
