"""The text layer of a PDF."""

import re
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import pypdfium2

from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.input_file import InputFile, UnpackingLimit, reading_as
from subevent.ingest.readers.mending import join_broken_words
from subevent.ingest.readers.pages import join_pages
from subevent.ingest.readers.press import articles, is_export
from subevent.ingest.readers.records import Entry, ReadOptions, Report

_LINE_END_HYPHEN = re.compile("[\x02\ufffe](?:\r\n)?")
_STREAM = re.compile(rb">>\s*stream\r?\n?")
_IMAGE = re.compile(rb"/Subtype\s*/Image\b")
_CHUNK_BYTES = 1 << 12
_STAMP_WORDS = 8
"""A scanned page may still have this much text, such as a number or an archive's stamp."""
_OCR = "run OCR on it first, with ocrmypdf for one"


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """Yield the PDF as one document, or as its articles if it is a press export. A scanned page is reported."""
    pages, scanned = [], []
    with reading_as("PDF", file.name), _opened(file) as pdf:
        title = pdf.get_metadata_value("Title")
        if pdf.get_formtype() == pypdfium2.raw.FORMTYPE_ACRO_FORM:
            pdf.init_forms()
        elif pdf.get_formtype() != pypdfium2.raw.FORMTYPE_NONE:
            report.skip(file.name, 0, "what was typed into its XFA form is not read; print it to a new PDF")
        if pdf.count_attachments():
            report.notice(file.name, "left out the files that are attached to it; save them beside it to read them.")
        for number in range(len(pdf)):
            if pdf.formenv:  # what was typed into a form is not in the text layer until then
                with closing(pdf[number]) as page:
                    page.flatten()
            with closing(pdf[number]) as page:
                pages.append(_LINE_END_HYPHEN.sub("-\n", page.get_textpage().get_text_range()))
                file.limit.spend(len(pages[-1]))
                if len(pages[-1].split()) <= _STAMP_WORDS and _is_an_image(page):
                    scanned.append(number + 1)
    if len(scanned) == len(pages) or not any(map(str.strip, pages)):
        raise InputError(f"{file.name} is a scanned PDF, with no text layer; {_OCR}.")
    if scanned:
        listed = ", ".join(map(str, scanned[:10])) + " and more" * (len(scanned) > 10)
        report.skip(file.name, 0, f"page {listed}: only a scan or a picture, with no text layer; {_OCR}")
    text = "\n\f".join(pages)
    # In an export, each article has running heads of its own.
    yield from articles(text if is_export(text) else join_broken_words(join_pages(pages)), file.name, report, title)


def _opened(file: InputFile) -> closing[pypdfium2.PdfDocument]:
    content = file.whole_bytes()
    _count_streams(content, file.limit)
    try:
        return closing(pypdfium2.PdfDocument(content))
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise InputError(f"{file.name} is a PDF with a password; save a copy without one.") from error
        raise


def _count_streams(content: bytes, limit: UnpackingLimit) -> None:
    """Count what the Deflate streams unpack to, since PDFium takes no limit. Pictures are never unpacked."""
    end = 0
    while stream := _STREAM.search(content, end):
        dictionary = content[end : stream.start()].rpartition(b" obj")[2]
        end = content.find(b"endstream", stream.end()) % (len(content) + 1)
        if not _IMAGE.search(dictionary):
            with suppress(zlib.error):
                _inflate(content[stream.end() : end], [zlib.decompressobj() for _ in range(limits.NESTING)], limit)


def _inflate(packed: bytes, layers: list[Any], limit: UnpackingLimit) -> None:
    """Unpack bytes a little at a time, and again as long as what comes out is packed too."""
    for start in range(0, len(packed), _CHUNK_BYTES):
        unpacked = layers[0].decompress(packed[start : start + _CHUNK_BYTES])
        limit.spend(len(unpacked))
        if layers[0].eof and not unpacked:
            return
        if layers[1:]:
            with suppress(zlib.error):
                _inflate(unpacked, layers[1:], limit)


def _is_an_image(page: pypdfium2.PdfPage) -> bool:
    """Whether pictures cover a good part of a page, as a logo does not."""
    bounds = [image.get_bounds() for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(3 * covered > page.get_width() * page.get_height())
