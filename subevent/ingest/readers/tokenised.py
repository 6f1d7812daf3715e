"""Text that comes as tokens or as bracketed parse trees, written out as sentences again."""

import re
from collections.abc import Iterator, Sequence

from subevent.ingest.readers import limits
from subevent.ingest.readers.input_file import InputFile
from subevent.ingest.readers.records import Entry, RawDocument, ReadOptions, Report

TREE_START = re.compile(r"\((?:ROOT|TOP|S)?\s*\([A-Z][A-Z$\d=-]*\s+\(")

_TREE_PIECE = re.compile(r"\(([^\s()]+) ([^\s()]+)\)|[()]")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_NEEDLESS_SPACE = re.compile(
    r" (?=(?:[.,;:!?%)\]}]+|''|”|n['’]t|['’](?:s|re|ve|ll|d|m))(?: |$))|(?:(?<=[(\[{$“])|(?<=``)) ", re.IGNORECASE
)


def detokenise(tokens: Sequence[str]) -> str:
    """Return tokens as a sentence, with punctuation and clitics such as "n't" joined to their words."""
    text = " ".join(_ESCAPES.get(token, token) for token in tokens).replace("\\/", "/")
    return _NEEDLESS_SPACE.sub("", text)


def without_trees(text: str) -> str:
    """Return the sentences of Penn Treebank trees, a paragraph for each. Any other text comes back as it is."""
    if not TREE_START.match(text):
        return text
    sentences, words, depth = [], list[str](), 0
    for piece in _TREE_PIECE.finditer(text):
        if piece[1] and piece[1] != "-NONE-":
            words.append(piece[2])
        depth += (piece[0] == "(") - (piece[0] == ")")
        if depth <= 0:
            sentences.append(detokenise(words))
            words, depth = [], 0
    return "\n\n".join(filter(None, [*sentences, detokenise(words)]))


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """Yield a file of trees as one document."""
    yield Entry(1, RawDocument("", None, None, without_trees(file.whole_text(limits.WHOLE_FILE_BYTES).lstrip())))
