"""Pages as running text: without page numbers and running heads, and with footnotes out of the sentences' way."""

import re
from collections import Counter

from subevent.ingest.readers.prose import is_finished, is_prose

_NUMBER = r"[-–—=\[(]{0,5} ?(?:[Pp]age |PAGE |p\. ?)?\d{1,4}(?: ?(?:of|OF|/) ?\d{1,4})? ?[-–—=\])]{0,5}"
_PAGE_NUMBER = re.compile(rf"{_NUMBER}|[ivx]{{1,5}}")
# Text copied out of a viewer has no form feeds, but a page's number still stands apart in the middle of a sentence.
_NUMBER_IN_SENTENCE = re.compile(
    rf"\n(?<=[a-z,-]\n)(?:\s*\n|(?=\W*Page ))(?:[A-Z][^\n.]{{0,80}}\n+)?[ \t]*{_NUMBER}[ \t]*\n\s*"
    r"(?:[A-Z][^\n.]{0,80}\n\s*)?(?=[a-z](?:[^\n]|\n(?!\n)){0,600}?[.!?])"
)
# Double spacing, and converters that make a paragraph of each line, put a blank line inside a sentence.
_GAP_IN_SENTENCE = re.compile(r"\n(?<=[^\n]{50}[a-z]\n)[ \t]*\n\s*+(?=[a-z]+ [a-z][^A-Z.!?]{0,300}[A-Z.!?])")
_FOOTNOTE = re.compile(r"(?:\d{1,3}|[*†¹²³⁴⁵⁶⁷⁸⁹]+) ?[A-Z“\"]")
_EDGE_LINES = 4
_FOOTNOTE_LINES = 12
_LONGEST_HEAD = 120


def without_page_breaks(text: str) -> str:
    """Return a plain text whose pages, if it has any, run on."""
    if "\f" in text:
        return join_pages(text.split("\f"))
    text = _NUMBER_IN_SENTENCE.sub("\n", text.replace("\r\n", "\n") if "\r" in text else text)
    return _GAP_IN_SENTENCE.sub(_closed_gap, text)


def _closed_gap(gap: re.Match[str]) -> str:
    """Return one line break in place of a blank line, unless that follows a heading, whose last word has a capital."""
    last_word = gap.string[gap.start() - 50 : gap.start()].rpartition(" ")[2]
    return "\n" if last_word.islower() else gap[0]


def join_pages(pages: list[str]) -> str:
    """Return the pages as one text. Other lines that interrupt a sentence at a page break are moved to the end."""
    bodies = [page.strip().splitlines() for page in pages if page.strip()]
    seen = Counter(shape for lines in bodies for shape in {_shape(line) for line in _edges(lines)})
    heads = {shape for shape, count in seen.items() if count > 1 and _is_running_head(shape, count, len(bodies))}
    if wordy := {shape for shape in heads if _is_running_text(shape)}:  # text that repeats does so inside pages too
        heads -= wordy.intersection(
            _shape(line) for lines in bodies for line in _filled(lines)[_EDGE_LINES:-_EDGE_LINES]
        )
    text: list[str] = []
    moved: list[str] = []
    for lines in bodies:
        lines = _trimmed(_trimmed(lines, heads)[::-1], heads)[::-1]
        if text and lines:
            end, start = _interruption(text, lines)
            moved += ["", *text[end:], "", *lines[:start]]
            del text[end:], lines[:start]
        text += lines
    return "\n".join([*text, *moved]).rstrip()


def _filled(lines: list[str]) -> list[str]:
    return [line for line in lines if line.strip()]


def _edges(lines: list[str]) -> list[str]:
    filled = _filled(lines)
    return filled[:_EDGE_LINES] + filled[-_EDGE_LINES:]


def _shape(line: str) -> str:
    """Return a line without what differs between one page's running head and the next's."""
    # Reports of one form may all begin "On 3 May a worker was", so in such a line only a page's number may differ.
    return re.sub(r"^\d+ | \d+(?: of \d+)?$" if _is_running_text(line) else r"\d+", "0", " ".join(line.split()))


def _is_running_text(line: str) -> bool:
    return sum(map(str.islower, line.split())) > 3


def _is_running_head(shape: str, count: int, pages: int) -> bool:
    """Whether a line that is at the edge of `count` pages is a head or a foot, and not the text repeating itself."""
    if _is_running_text(shape) or is_prose(shape) or is_finished(shape) or shape[0].islower():
        return count >= max(3, 0.8 * pages) and shape.count(" ") < 25
    return len(shape) <= _LONGEST_HEAD and not shape.startswith(("End of Document", "Load-Date", "Body"))


def _trimmed(lines: list[str], heads: set[str]) -> list[str]:
    """Return the lines from the first that is not blank, a page number or a running head."""
    dropped = 0
    for i, line in enumerate(lines):
        if line.strip():
            if dropped == _EDGE_LINES or not (_shape(line) in heads or _PAGE_NUMBER.fullmatch(line.strip())):
                return lines[i:]
            dropped += 1
    return []


def _interruption(before: list[str], after: list[str]) -> tuple[int, int]:
    """Return where a sentence breaks off in `before`, and where it goes on in `after`."""
    width = max(len(line.strip()) for line in before[-30:] + after[:30])
    start = _resumption(after, width)
    for end in range(len(before), max(0, len(before) - _FOOTNOTE_LINES), -1):
        last, aside = before[end - 1].strip(), [line.strip() for line in before[end:] if line.strip()]
        if not last or is_finished(last) or _is_aside(last, width) or _FOOTNOTE.match(last):
            continue
        if aside and _FOOTNOTE.match(aside[0]):
            return end, start or 0
        noted = any(_FOOTNOTE.match(line.strip()) for line in before[-_FOOTNOTE_LINES:end])
        if start is not None and all(_is_aside(line, width) for line in aside) and not (noted and aside):
            return end, start
    return len(before), 0


def _resumption(lines: list[str], width: int) -> int | None:
    """Return the index of the line that goes on in lower case, if only a head stands above it."""
    for i, line in enumerate(lines[: 2 * _EDGE_LINES]):
        if line.strip()[:1].islower():
            return i
        stands_apart = i + 1 < len(lines) and not lines[i + 1].strip() and not is_finished(line)
        if line.strip() and not (stands_apart or _is_aside(line.strip(), width)):
            break
    return None


def _is_aside(line: str, width: int) -> bool:
    """Whether a line is like a head or a foot: short, with no stop, and not ending in the middle of a phrase."""
    ends_open = line.split()[-1].islower() and line.count(" ") > 3
    return len(line) < 0.7 * width and not (line[0].islower() or is_finished(line) or ends_open)
