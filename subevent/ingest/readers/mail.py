"""E-mail, as one message or an mbox of many. Each message is a document, and so is each attachment."""

import email
import email.policy
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage
from itertools import chain
from typing import Any

from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.formats import inner_entries
from subevent.ingest.readers.input_file import InputFile, reading_as
from subevent.ingest.readers.markup import QUOTE_MARKS, fragment_text
from subevent.ingest.readers.records import Entry, RawDocument, ReadOptions, Report

_MESSAGE_START = re.compile(rb"From \S* +(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .*\d\d:\d\d|From (?:-|\S+@\S+) .*\d\d:\d\d")
_QUOTED_HEADERS = re.compile(
    r"^(?:(?:Sent|To|Cc|Date|Subject):.*\n+){0,4}From:.*\n+(?:(?:Sent|To|Cc|Date|Subject):.*\n+)+"
    r"|^On\s.{5,200}(?:\s|\n.{0,80}>\s)wrote: *$|^ ?-{2,}.*(?:Original|Forwarded).*-{2,}$",
    re.MULTILINE,
)
_NOTICE_WORDS = 60
"""A text this short may only say how to read the other version."""
_NOT_DOCUMENTS = re.compile(r"(image|audio|video|font)/|text/(css|calendar|.*vcard)|.*(-signature|-status|javascript)$")


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """Yield each message's text and attachments. `options.keep` names headers, such as From."""
    for number, (line, content) in enumerate(_messages(file), 1):
        try:
            with reading_as("e-mail", file.name):
                message = email.message_from_bytes(content, policy=email.policy.default)
                columns = {name: _header(message, name) for name in options.keep if name in message}
                key = (_header(message, "Message-ID") or "").strip("<> ") or str(number)
                about = RawDocument(key, _header(message, "Subject"), _header(message, "Date"), "", columns)
                parts = list(_parts(message))
            if any("CloseBoundary" in type(defect).__name__ for defect in message.defects):
                report.skip(file.name, line, "the message is cut short")
            bodies = [_body(file, part, report) for part in parts if _is_body(part)]
        except InputError as error:
            report.skip(file.name, line, str(error).removeprefix(f"{file.name} ").removesuffix("."))
            continue
        yield Entry(line, replace(about, text="\n\n".join(bodies)))
        for part in parts:
            if _NOT_DOCUMENTS.match(part.get_content_type()):
                report.dropped["attachment without text"] += 1
            elif not _is_body(part):
                attached = file.inner(f"{key}/{part.get_filename() or 'attachment'}", _content(part))
                for _, raw, parses in inner_entries(attached, replace(options, keep=()), report):
                    yield Entry(line, replace(raw, date=raw.date or about.date, columns=columns), parses)


def _messages(file: InputFile) -> Iterator[tuple[int, bytes]]:
    """Yield each message after its first line's number. The mailbox module would need a plain file on disk."""
    if not file.sample.lstrip().startswith(b"From "):
        yield 1, file.whole_bytes().removeprefix(b"\xef\xbb\xbf").lstrip()
        return
    start, content = 1, bytearray()
    with file.binary() as stream:
        lines = iter(lambda: stream.readline(limits.WHOLE_FILE_BYTES), b"")
        for number, line in enumerate(chain(lines, [b""]), 1):
            if not line or _MESSAGE_START.match(line):
                if content.strip():
                    yield start, bytes(content)
                start, content = number, bytearray()
            elif len(content) > limits.WHOLE_FILE_BYTES:
                raise InputError(f"{file.name}, line {start}: a message is over {limits.WHOLE_FILE_BYTES:,} bytes.")
            else:
                content += line


def _header(message: EmailMessage, name: str) -> str | None:
    value = message[name]
    return None if value is None else str(value).encode(errors="replace").decode()


def _parts(part: Any) -> Iterator[EmailMessage]:
    """Yield the parts that hold content, with only one of any alternatives. A forwarded message is one part."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
    elif part.get_content_subtype() == "alternative":
        choices = [list(_parts(each)) for each in part.iter_parts()]
        # The plain version may be empty, cut short, or only say that the message is in HTML.
        sizes = [sum(map(_word_count, filter(_is_body, choice))) for choice in choices]
        is_whole = [size > _NOTICE_WORDS and size >= 0.9 * max(sizes) for size in sizes]
        yield from choices[is_whole.index(True) if any(is_whole) else -1]
    else:
        for each in part.iter_parts():
            yield from _parts(each)


def _word_count(part: EmailMessage) -> int:
    text = _content(part).decode("latin-1")
    return len((fragment_text(text, Counter()) if part.get_content_subtype() == "html" else text).split())


def _is_body(part: EmailMessage) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not part.get_filename()


def _content(part: Any) -> bytes:
    return bytes(part.get_payload(0).as_bytes() if part.is_multipart() else part.get_payload(decode=True) or b"")


def _body(file: InputFile, part: EmailMessage, report: Report) -> str:
    """Return the text of a part. What it quotes from earlier messages stays, without the marks and headers."""
    if not (content := _content(part)).strip():
        return ""
    text = file.inner("text", content, part.get_content_charset()).whole_text(limits.RECORD_CHARACTERS)
    text = fragment_text(text, report.dropped) if part.get_content_subtype() == "html" else re.sub(r"\r\n?", "\n", text)
    if part.get_param("format") == "flowed":
        text = re.sub(r" \n(?:> ?)*", "" if part.get_param("delsp") == "yes" else " ", text)
    return _QUOTED_HEADERS.sub("", QUOTE_MARKS.sub("", text))
