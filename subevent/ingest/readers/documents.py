"""Any input file as a stream of documents."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress
from pathlib import Path

from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.columns import starts_as_table, table_entries
from subevent.ingest.readers.conllu import conllu_entries
from subevent.ingest.readers.dates import iso_date
from subevent.ingest.readers.markup import html_entries, markdown_entries, sgml_entries
from subevent.ingest.readers.plain import plain_entries
from subevent.ingest.readers.prose import drop_reasons
from subevent.ingest.readers.records import Document, Entry, RawDocument, ReadOptions, Report
from subevent.ingest.readers.sources import Oversized, Source, open_sources, shown_name
from subevent.ingest.readers.tables import table_format
from subevent.ingest.sentences import document_spans, normalise

Reader = Callable[[Source, ReadOptions, Report], Iterator[Entry]]

_BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys([".md", ".markdown"], markdown_entries),
    **dict.fromkeys([".html", ".htm", ".xhtml"], html_entries),
    **dict.fromkeys([".conllu", ".conll"], conllu_entries),
    **dict.fromkeys([".sgml", ".sgm"], sgml_entries),
}
_BY_START: dict[str, Reader] = {
    r"(?i)(<[^<>]*>\s*){0,3}<DOC[\s>]": sgml_entries,
    r"(?i)(<[?!][^<>]*>\s*){0,3}<(!doctype html|html)": html_entries,
    r"(#[^\r\n]*[\r\n]+)*1(-\d+)?(\t[^\t\r\n]+){9}": conllu_entries,
}
_LONGEST_LABEL = 500


def read_documents(path: Path, options: ReadOptions, report: Report) -> Iterator[Document]:
    """The documents that have any English prose, with those sentences.

    A file that cannot be used raises `InputError`; one that is cut short does so after its earlier documents.
    """
    for _, raw, parses in _entries(Path(path), options, report):
        if parses is None:
            written = [raw.text[start:end] for start, end in document_spans(raw.text)]
            sentences = list(map(normalise, written))
        else:
            written = sentences = [parse.text for parse in parses]
        reasons = drop_reasons(sentences, written)
        report.dropped.update(filter(None, reasons))
        kept = [bool(sentence) and not reason for sentence, reason in zip(sentences, reasons, strict=True)]
        if any(kept):
            kept_parses = parses and list(compress(parses, kept))
            yield Document(raw.key, raw.title, raw.date, list(compress(sentences, kept)), kept_parses)


def read_texts(path: Path, options: ReadOptions, report: Report) -> Iterator[RawDocument]:
    """The documents before sentence splitting. The text of a plain file is as decoded, with its own line ends."""
    return (entry.document for entry in _entries(Path(path), options, report))


def _entries(path: Path, options: ReadOptions, report: Report) -> Iterator[Entry]:
    def read() -> Iterator[Entry]:
        taken: dict[str, int] = {}
        for source in open_sources(path, options.encoding):
            try:
                yield from report.at_least_one(source.name, "text", partial(_checked, source, options, report, taken))
            except InputError as error:
                if not source.member or isinstance(error, Oversized):
                    raise
                report.skip_file(source.name, error)

    return report.at_least_one(shown_name(path), "text", read)


def _checked(source: Source, options: ReadOptions, report: Report, taken: dict[str, int]) -> Iterator[Entry]:
    """Entries within the limits, with unique keys and tidy titles and dates."""
    prefix = f"{source.member}/" if source.member else ""
    for number, (line, raw, parses) in enumerate(_reader(source, options)(source, options, report), 1):
        if len(raw.text) > limits.DOCUMENT_CHARACTERS:
            reason = f"{len(raw.text):,} characters; the limit for a document is {limits.DOCUMENT_CHARACTERS:,}"
            report.skip(source.name, line, reason)
        elif not raw.text or raw.text.isspace():
            report.dropped["empty document"] += 1
        else:
            key = _unique(prefix + (_label(raw.key) or str(number)), taken)
            date = iso_date(raw.date) if raw.date else None
            yield Entry(line, RawDocument(key, _label(raw.title), date, raw.text), parses)


def _label(text: str | None) -> str | None:
    return normalise(text[:_LONGEST_LABEL]) or None if text else None


def _unique(key: str, taken: dict[str, int]) -> str:
    """`key`, then `key~2`, `key~3` and so on."""
    unique = key
    while unique in taken:
        taken[key] += 1
        unique = f"{key}~{taken[key]}"
    taken[unique] = 1
    return unique


def _reader(source: Source, options: ReadOptions) -> Reader:
    if source.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[source.suffix]
    if table_format(source) or (options.text and not source.suffix):
        return table_entries
    reader = next((reader for start, reader in _BY_START.items() if re.match(start, source.head)), None)
    if reader is None and source.head.startswith("<?xml"):
        raise InputError(f"{source.name} is XML, which is not read; convert it to JSON Lines or plain text.")
    return reader or (table_entries if starts_as_table(source, options) else plain_entries)
