"""A document in Rich Text Format."""

import re
from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from subevent.ingest.readers.input_file import InputFile, reading_as
from subevent.ingest.readers.press import articles
from subevent.ingest.readers.records import Entry, ReadOptions, Report

# striprtf would write a link's address into the sentence, join cells with bars, and keep tracked deletions.
_REWRITES = {r'HYPERLINK(?= +["\\])': "", r"\\(?:nest)?cell\b": r"\\par\\par", r"\\deleted\b": r"\\*\\deleted"}


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    rtf = file.whole_bytes().decode("latin-1")  # the format is ASCII, and names its own code page for the rest
    for written, plainer in _REWRITES.items():
        rtf = re.sub(written, plainer, rtf)
    with reading_as("RTF", file.name):
        if not rtf.rstrip("\0\r\n\t ").endswith("}"):
            raise EOFError("it is cut short")
        # A character beyond the first 65,536 is spelt as two halves.
        text = rtf_to_text(rtf, errors="replace").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if "\\footnote" in rtf:
        report.notice(file.name, "its footnotes are left out; save it as .docx to have them read.")
    yield from articles(text, file.name, report)
