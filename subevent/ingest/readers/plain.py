"""Plain text: one document, or one a line."""

from collections.abc import Iterator

from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.records import Entry, RawDocument, ReadOptions, Report
from subevent.ingest.readers.sources import Source


def plain_entries(source: Source, options: ReadOptions, report: Report) -> Iterator[Entry]:
    if options.lines:
        for number, line in source.lines(report):
            if not line.isspace():
                yield Entry(number, RawDocument("", None, None, line.rstrip("\r\n")))
        return
    start, size, part = 1, 0, list[str]()
    for number, line in source.lines(report):
        while part and size + len(line) > limits.DOCUMENT_CHARACTERS:
            if options.lines is False:
                raise InputError(
                    f"{source.name} is over {limits.DOCUMENT_CHARACTERS:,} characters, the limit for one document;"
                    " split it, or pass --lines if it holds a document a line."
                )
            cut = _last_pause(part)
            yield Entry(start, RawDocument("", None, None, "".join(part[:cut])))
            part = part[cut:]
            start, size = number - len(part), sum(map(len, part))
        part.append(line)
        size += len(line)
    if part:
        yield Entry(start, RawDocument("", None, None, "".join(part)))


def _last_pause(lines: list[str]) -> int:
    """Where to end one part of a long file: after a nearby blank line, else after a line that ends a sentence."""
    nearby = range(len(lines), max(0, len(lines) - 200), -1)
    blank = (i for i in nearby if lines[i - 1].isspace())
    stop = (i for i in nearby if lines[i - 1].rstrip().endswith((".", "!", "?")))
    return next(blank, None) or next(stop, len(lines))
