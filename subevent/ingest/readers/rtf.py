"""A document in Rich Text Format."""

import re
from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from subevent.ingest.readers.input_file import InputFile, reading_as
from subevent.ingest.readers.press import articles
from subevent.ingest.readers.records import Entry, ReadOptions, Report

_REWRITES = {  # each with what striprtf would do
    r'HYPERLINK(?= +["\\])': "",  # write a link's address into the sentence
    r"\\(?:nest)?cell\b": r"\\par\\par",  # join cells with bars
    r"\\deleted\b": r"\\*\\deleted",  # keep tracked deletions
    r"\\page\b": r"\\line",  # end the sentence
    r"\{(?=[^{}]*\\super\b)(?:\\[a-z]+-?\d*\s*)++[\d,]+\}": "",  # join a note's number to its word
}
_BRACE = re.compile(r"\\[\\{}]|\{\s*(?:\\\*)?(\\(?:footnote|shptxt)\b)|[{}]")


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    rtf = file.whole_bytes().decode("latin-1")  # the format is ASCII, and names its own code page for the rest
    for written, plainer in _REWRITES.items():
        rtf = re.sub(written, plainer, rtf)
    with reading_as("RTF", file.name):
        if not rtf.rstrip("\0\r\n\t ").endswith("}"):
            raise EOFError("it is cut short")
        # One group around it all, or only the first of several concatenated files would be read.
        text = rtf_to_text("".join(["{", rtf, *_asides(rtf), "}"]), errors="replace")
    # A character beyond the first 65,536 is spelt as two halves.
    yield from articles(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), file.name, report)


def _asides(rtf: str) -> Iterator[str]:
    """Yield each footnote and text box as a paragraph. striprtf passes over them where they stand."""
    start = depth = 0
    for brace in _BRACE.finditer(rtf):
        if depth:
            depth += (brace[0][0] == "{") - (brace[0] == "}")
            if not depth:
                yield r"\par\par{" + rtf[start : brace.end()]
        elif brace[1]:
            start, depth = brace.end(), 1
