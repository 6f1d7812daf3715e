"""Which format a file has, and so which module reads it.

Each such module has a function `entries(file, options, report)`. It is imported when its format is first met, since
most of them load a large library.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module

from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.archives import members, package_kind
from subevent.ingest.readers.columns import starts_as_table
from subevent.ingest.readers.input_file import InputFile, OversizedError
from subevent.ingest.readers.mending import label
from subevent.ingest.readers.records import Entry, ReadOptions, Report
from subevent.ingest.readers.refusals import known_refusal
from subevent.ingest.readers.tables import table_format
from subevent.ingest.readers.tokenised import TREE_START

_BY_PACKAGE = {"zip": "archive", "tar": "archive", "word": "word", "xlsx": "columns"}
_BY_BYTES = {rb"\s*%PDF-": "pdf", rb"(\xef\xbb\xbf)?\s*\{\\rtf": "rtf", rb"WARC/\d\.\d+\r?\n": "warc"}
_BY_SUFFIX = {
    ".pdf": "pdf",
    ".rst": "restructured_text",
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "web_pages"),
    **dict.fromkeys([".conllu", ".conll"], "conllu"),
    **dict.fromkeys([".sgml", ".sgm"], "xml_records"),
    **dict.fromkeys([".eml", ".mbox", ".mht", ".mhtml"], "mail"),
    **dict.fromkeys([".srt", ".vtt", ".ass", ".ssa"], "subtitles"),
}
_PROLOGUE = r"(?:<!--.{0,5000}?-->\s*|<[?!][^<>]*>\s*){0,8}+"
_HEADERS = r"(?:(?:[!-9;-~]+:|[ \t])[^\r\n]*+\r?\n)*?"
_BY_START = {
    rf"(?s){_PROLOGUE}<tt\s[^<>]*xmlns": "subtitles",
    rf"(?is){_PROLOGUE}(?:<[^<>]*>\s*){{0,2}}<DOC[\s>]": "xml_records",
    rf"(?is)(?:<\?[^<>]*>\s*)?<!doctype html|{_PROLOGUE}<(?:html|head|body|meta|div|table|h\d)[\s>]": "web_pages",
    rf"(?is)<\?xml|<!doctype|{_PROLOGUE}<(?!(?:p|b|i|a|em|strong|span|font)[\s>])([a-z][\w:.-]*+)[\s>].*?</\1>": (
        "xml_records"
    ),
    r"(#[^\r\n]*[\r\n]+)*1(-\d+)?(\t[^\t\r\n]+){9}|-DOCSTART-": "conllu",
    r"(?:(?:\S++[ \t]){1,9}(?:O|[BI]-[\w-]+)[\r\n]+){4}": "conllu",
    rf"(?i)(?:From \S[^\r\n]*\r?\n)?(?={_HEADERS}(?:From:.*@|Sent:|Newsgroups:|MIME-Version:))"
    rf"(?={_HEADERS}(?:Subject|Message-ID|MIME-Version):)": "mail",
    r"WEBVTT|\[Script Info\]|\d+\s+\d+:\d\d:\d\d[,.]\d+ --> ": "subtitles",
    TREE_START.pattern: "tokenised",
}


def file_entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """Yield a file's documents that have text and are within the limit, each with a key. There is at least one."""
    return report.at_least_one(file.name, "text", partial(_entries, file, options, report))


def inner_entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """Yield the documents of a file inside another, under keys that begin with its name. A bad file is reported."""
    try:
        if file.depth > limits.NESTING:
            raise InputError(f"{file.name} lies inside more than {limits.NESTING} archives or messages; unpack it.")
        for entry in file_entries(file, options, report):
            yield entry._replace(document=replace(entry.document, key=f"{file.own_name}/{entry.document.key}"))
    except OversizedError:
        raise
    except InputError as error:
        report.skip_file(file.name, error)


def _entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    kind = _format(file, options)
    if kind == "archive":
        for member in members(file):
            yield from inner_entries(member, options, report)
        return
    entries = import_module(f"{__package__}.{kind}").entries(file, options, report)
    for number, (line, raw, parses) in enumerate(entries, 1):
        if lacking := [name for name in options.keep if name not in raw.columns]:
            report.notice(file.name, f"it has no column {lacking[0]!r} to keep, so that stays empty.")
            raw = replace(raw, columns=dict.fromkeys(options.keep) | raw.columns)
        if len(raw.text) > limits.DOCUMENT_CHARACTERS:
            reason = f"{len(raw.text):,} characters; the limit for a document is {limits.DOCUMENT_CHARACTERS:,}"
            report.skip(file.name, line, reason)
        elif not raw.text or raw.text.isspace():
            report.dropped["empty document"] += 1
        else:
            yield Entry(line, replace(raw, key=label(raw.key) or str(number)), parses)


def _format(file: InputFile, options: ReadOptions) -> str:
    """Return the name of the module that reads a file. A signature counts first, then the extension, then the text."""
    if refusal := known_refusal(file.suffix, file.sample):
        raise InputError(f"{file.name} {refusal}.")
    package = package_kind(file)
    if package == "slides":
        raise InputError(f"{file.name} {known_refusal('.pptx', b'')}.")
    signed = (kind for start, kind in _BY_BYTES.items() if re.match(start, file.sample))
    if kind := _BY_PACKAGE.get(package or "") or next(signed, None) or _BY_SUFFIX.get(file.suffix):
        return kind
    if table_format(file):
        return "columns"
    if refusal := known_refusal("", file.head[:2000].encode()):  # under a byte-order mark, or in UTF-16
        raise InputError(f"{file.name} {refusal}.")
    if kind := next((kind for start, kind in _BY_START.items() if re.match(start, file.head)), None):
        return kind
    if file.suffix == ".xml":
        return "xml_records"
    return "columns" if (options.text and not file.suffix) or starts_as_table(file, options) else "plain"
