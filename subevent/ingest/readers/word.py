"""A Word document: its body, tables of prose, text boxes and notes, with tracked changes accepted."""

import io
import zipfile
from collections.abc import Iterator

import mammoth

from subevent.ingest.readers.input_file import InputFile, reading_as
from subevent.ingest.readers.markup import paragraphs, parse_html
from subevent.ingest.readers.press import articles
from subevent.ingest.readers.records import Entry, ReadOptions, Report

_NOTE_LINKS = "//a[starts-with(@href, '#footnote') or starts-with(@href, '#endnote')]"


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    content = io.BytesIO(file.whole_bytes())
    with reading_as("Word", file.name):
        file.count_members(zipfile.ZipFile(content))
        converted = mammoth.convert_to_html(
            content,
            style_map="p[style-name='Title'] => h1:fresh",
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        )
    if any("altChunk" in message.message for message in converted.messages):
        report.skip(file.name, 0, "it embeds another document, which is not read; open and save it in Word")
    tree, _ = parse_html(converted.value)
    if tree is not None:
        for link in tree.xpath(_NOTE_LINKS):
            link.drop_tree()
        yield from articles(paragraphs(tree), file.name, report, next(map(paragraphs, tree.iter("h1")), None))
