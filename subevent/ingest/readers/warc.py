"""A web archive (WARC, or Common Crawl's WET) as a document for each page."""

from collections.abc import Iterator
from dataclasses import replace
from email.message import Message
from typing import Any

from warcio.archiveiterator import WARCIterator

from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.formats import file_entries
from subevent.ingest.readers.input_file import InputFile, OversizedError, reading_as
from subevent.ingest.readers.records import Entry, ReadOptions, Report

_SUFFIXES = {"text/html": ".html", "application/xhtml+xml": ".html", "text/plain": ".txt", "application/pdf": ".pdf"}


class _Records(WARCIterator):
    INC_RECORD = ""  # a warning that it would print


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """Yield the pages, each with its address as its key. Requests, redirects, errors and media are not pages."""
    with file.binary() as stream, reading_as("WARC", file.name):
        records = _Records(stream)
        for number, record in enumerate(records, 1):
            if record.rec_type not in ("response", "resource", "conversion"):
                continue
            media = Message()
            media["Content-Type"] = (record.http_headers or record.rec_headers).get_header("Content-Type", "text/html")
            suffix = _SUFFIXES.get(media.get_content_type())
            if not suffix or (record.http_headers and record.http_headers.get_statuscode() != "200"):
                report.dropped["web record without text"] += 1
                continue
            content = record.content_stream().read(limits.RECORD_CHARACTERS + 1)
            file.limit.spend(max(0, len(content) - record.length))
            faults = records.err_count
            records.read_to_end()
            if len(content) > limits.RECORD_CHARACTERS:
                report.skip(file.name, number, f"longer than the limit of {limits.RECORD_CHARACTERS:,} bytes")
            elif record.raw_stream.limit or records.err_count > faults:
                report.skip(file.name, number, "the record is cut short, or its Content-Length is wrong")
            else:
                page = file.inner(f"{number}{suffix}", content, media.get_content_charset())
                yield from _page(page, number, record.rec_headers, report)


def _page(page: InputFile, number: int, headers: Any, report: Report) -> Iterator[Entry]:
    address, fetched = headers.get_header("WARC-Target-URI", ""), headers.get_header("WARC-Date")
    try:
        for _, raw, parses in file_entries(page, ReadOptions(), report):
            yield Entry(number, replace(raw, key=address, date=raw.date or fetched), parses)
    except OversizedError:
        raise
    except InputError as error:
        if str(error).endswith((" holds no text.", " is empty.")):
            report.dropped["web record without text"] += 1
        else:
            report.skip_file(page.name, error)
