"""A Word document: its body, tables of prose, text boxes and notes, with tracked changes accepted."""

import io
import re
import zipfile
from collections.abc import Iterator

import mammoth

from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.input_file import InputFile, reading_as
from subevent.ingest.readers.markup import paragraphs, parse_html
from subevent.ingest.readers.press import articles
from subevent.ingest.readers.records import Entry, ReadOptions, Report

_NOTE_LINKS = "//a[starts-with(@href, '#footnote') or starts-with(@href, '#endnote')]"
_STYLES = "p[style-name='Title'] => h1:fresh\nstrike => del\nbr[type='page'] => br\nbr[type='column'] => br"
# mammoth would leave out the words inside these elements, and the gaps that the others stand for.
_REWRITES = {rb"</?w:(?:fldSimple|dir|bdo)\b[^<>]*>": b"", rb"<w:(?:cr|ptab)\b[^<>]*/>": b"<w:br/>"}


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    with reading_as("Word", file.name):
        converted = mammoth.convert_to_html(
            _plainer_copy(file), style_map=_STYLES, include_embedded_style_map=False, convert_image=lambda image: []
        )
    if any("altChunk" in message.message for message in converted.messages):
        report.skip(file.name, 0, "it embeds another document, which is not read; open and save it in Word")
    tree, _ = parse_html(converted.value, report.dropped)
    if tree is not None:
        for link in tree.xpath(_NOTE_LINKS):
            link.drop_tree()
        yield from articles(paragraphs(tree), file.name, report, next(map(paragraphs, tree.iter("h1")), None))


def _plainer_copy(file: InputFile) -> io.BytesIO:
    """Return the document's XML parts as a new zip, with the rewrites made."""
    copy = io.BytesIO()
    with file.seekable() as stream, zipfile.ZipFile(stream) as original, zipfile.ZipFile(copy, "w") as plainer:
        file.count_members(original)
        parts = {each.filename: each for each in original.infolist() if each.filename.endswith((".xml", ".rels"))}
        if sum(each.file_size for each in parts.values()) > limits.WHOLE_FILE_BYTES:
            raise InputError(f"{file.name} has over {limits.WHOLE_FILE_BYTES // 10**6} MB of XML; save it as text.")
        for name, part in parts.items():
            xml = original.read(part)
            if b"<!ENTITY" in xml:
                raise ValueError("it declares XML entities, which Word never does")
            for written, rewritten in _REWRITES.items():
                xml = re.sub(written, rewritten, xml)
            plainer.writestr(name, xml)
    return copy
