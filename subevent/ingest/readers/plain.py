"""Plain text: one document, or one a line."""

from collections.abc import Iterator

from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.input_file import InputFile
from subevent.ingest.readers.press import articles
from subevent.ingest.readers.records import Entry, RawDocument, ReadOptions, Report


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    if options.lines:
        for number, line in file.lines(report):
            if not line.isspace():
                yield Entry(number, RawDocument("", None, None, line.rstrip("\r\n")))
    else:
        for start, text in _parts(file, options, report):
            yield from articles(text, file.name, report, line=start)


def _parts(file: InputFile, options: ReadOptions, report: Report) -> Iterator[tuple[int, str]]:
    """Yield the file's text with its first line's number, in several parts if it is over the limit for a document."""
    start, size, part = 1, 0, list[str]()
    for number, line in file.lines(report):
        while part and size + len(line) > limits.DOCUMENT_CHARACTERS:
            if options.lines is False:
                raise InputError(
                    f"{file.name} is over {limits.DOCUMENT_CHARACTERS:,} characters, the limit for one document;"
                    " split it, or pass --lines if it holds a document a line."
                )
            cut = _last_pause(part)
            yield start, "".join(part[:cut])
            part = part[cut:]
            start, size = number - len(part), sum(map(len, part))
        part.append(line)
        size += len(line)
    if part:
        yield start, "".join(part)


def _last_pause(lines: list[str]) -> int:
    """Return where to end one part of a long file: after a nearby blank line, else after a sentence."""
    nearby = range(len(lines), max(0, len(lines) - 200), -1)
    blank = (i for i in nearby if lines[i - 1].isspace())
    stop = (i for i in nearby if lines[i - 1].rstrip().endswith((".", "!", "?")))
    return next(blank, None) or next(stop, len(lines))
