"""Any input file as a stream of documents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import compress
from pathlib import Path

from subevent.ingest.readers.dates import iso_date
from subevent.ingest.readers.formats import file_entries
from subevent.ingest.readers.input_file import InputFile
from subevent.ingest.readers.mending import label, mend, mend_characters
from subevent.ingest.readers.prose import drop_reasons
from subevent.ingest.readers.records import Document, Entry, RawDocument, ReadOptions, Report
from subevent.ingest.sentences import document_spans, normalise


def read_documents(path: Path, options: ReadOptions, report: Report) -> Iterator[Document]:
    """Yield the documents that have any English prose, with those sentences.

    A file that cannot be used raises `InputError`; one that is cut short does so after its earlier documents.
    """
    return prose_documents(_entries(Path(path), options, report), report)


def prose_documents(entries: Iterable[Entry], report: Report) -> Iterator[Document]:
    """Mend each entry's text and split it into sentences. Yield those that have any English prose."""
    for _, raw, parses in entries:
        if parses is None:
            text = mend(raw.text, report.dropped)
            written = [text[start:end] for start, end in document_spans(text)]
            sentences = list(map(normalise, written))
        else:
            written = sentences = [parse.text for parse in parses]
        reasons = drop_reasons(sentences, written)
        report.dropped.update(filter(None, reasons))
        kept = [bool(sentence) and not reason for sentence, reason in zip(sentences, reasons, strict=True)]
        if any(kept):
            kept_parses = parses and list(compress(parses, kept))
            yield Document(raw.key, raw.title, raw.date, list(compress(sentences, kept)), kept_parses, raw.columns)


def read_texts(path: Path, options: ReadOptions, report: Report) -> Iterator[RawDocument]:
    """Yield the documents before mending and sentence splitting, so that offsets into a plain file or a cell hold."""
    return (entry.document for entry in _entries(Path(path), options, report))


def _entries(path: Path, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """Yield a file's entries with unique keys, and tidy titles, dates and columns."""
    taken: dict[str, int] = {}
    for line, raw, parses in file_entries(InputFile.at(path, options.encoding), options, report):
        tidy = replace(
            raw,
            key=_unique(raw.key, taken),
            title=label(raw.title and mend_characters(raw.title)),
            date=iso_date(raw.date) if raw.date else None,
            columns={name: mend_characters(value) if value else None for name, value in raw.columns.items()},
        )
        yield Entry(line, tidy, parses)


def _unique(key: str, taken: dict[str, int]) -> str:
    """Return `key` the first time, then `key~2`, `key~3` and so on."""
    unique = key
    while unique in taken:
        taken[key] += 1
        unique = f"{key}~{taken[key]}"
    taken[unique] = 1
    return unique
