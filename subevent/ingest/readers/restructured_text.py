"""reStructuredText as paragraphs of prose, without directives, code and link targets."""

import re
from collections.abc import Iterator

from docutils.core import publish_parts

from subevent.ingest.readers import limits
from subevent.ingest.readers.input_file import InputFile, reading_as
from subevent.ingest.readers.markup import fragment_text
from subevent.ingest.readers.mending import mend_characters
from subevent.ingest.readers.records import Entry, RawDocument, ReadOptions, Report

# A document must not bring in another file, and nor must a docutils.conf beside it change these.
_SETTINGS = {
    **dict.fromkeys(["file_insertion_enabled", "raw_enabled", "warning_stream"], False),
    **{"_disable_config": True, "halt_level": 5, "report_level": 5, "syntax_highlight": "none"},
    **{"line_length_limit": limits.DOCUMENT_CHARACTERS, "footnote_references": "superscript", "doctitle_xform": False},
}
_SPHINX_ROLE = re.compile(r":[\w:-]{1,30}:`([^`<\n]+)[^`\n]*`")
_PROSE_DIRECTIVE = re.compile(
    r"(?<=\.\. )(?!code|sourcecode|math|meta|image|figure|toctree|raw|include|[\w-]*table)[\w:-]+(?=::)"
)


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """Yield one document. A directive's text is read as plain paragraphs, since docutils drops one that it lacks."""
    text = mend_characters(file.whole_text(limits.DOCUMENT_CHARACTERS))
    text = _PROSE_DIRECTIVE.sub("compound", _SPHINX_ROLE.sub(r"\1", text))
    with reading_as("reStructuredText", file.name):
        page = publish_parts(text, writer="html5", settings_overrides=_SETTINGS)["body"]
    yield Entry(1, RawDocument("", None, None, fragment_text(page, report.dropped)))
