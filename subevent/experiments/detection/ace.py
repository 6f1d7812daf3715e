"""ACE 2005 (LDC2006T06): `.sgm` text with stand-off `.apf.xml` annotation, and the 529/30/40 split."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from xml.etree.ElementTree import Element

from subevent.errors import InputError
from subevent.experiments.corpus_files import find, parse_xml, reading
from subevent.experiments.detection.segments import sentences
from subevent.files import fingerprint
from subevent.ingest.sentences import sentence_spans
from subevent.models.detector.records import Annotated, Entity, GoldEvent

SUFFIX = ".apf.xml"
DEVELOPMENT_DOCUMENTS = 30

_TAG = re.compile(r"<[^>]*>")
_TOKEN = re.compile(r"(?:[A-Za-z]\.){2,}|\d+(?:[.,:]\d+)+|&\w+;|\w+(?=n't\b)|n't\b|'(?:s|re|ve|ll|d|m)\b|\w+|\S")
_ESCAPES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"'}


def annotation_files(path: Path) -> list[Path]:
    """The `.apf.xml` files under a folder. Of the release's annotation passes, only the final English one."""
    if path.is_file():
        return [path.with_name(path.name.removesuffix(".sgm").removesuffix(SUFFIX) + SUFFIX)]
    files = find(path, f"*{SUFFIX}", "ACE 2005")
    return [file for file in files if file.parent.name == "timex2norm"] or files


def standard_split(documents: set[str]) -> dict[str, set[str]]:
    """The usual 40 newswire test documents, 30 others drawn for development, and the rest (pattern paper, "Data")."""
    test = {
        name
        for name in documents
        if "AFP_ENG_20030401" <= name < "AFP_ENG_200307" or "APW_ENG_200303" <= name < "APW_ENG_20030326"
    }
    others = sorted(documents - test, key=fingerprint)
    held_out = round(DEVELOPMENT_DOCUMENTS * len(others) / 559)
    return {"train": set(others[held_out:]), "dev": set(others[:held_out]), "test": test}


def read_ace(path: Path) -> list[Annotated]:
    """The sentences of one document, given its `.apf.xml` file."""
    name = path.name.removesuffix(SUFFIX)
    source = path.with_name(f"{name}.sgm")
    if not source.exists():
        raise InputError(f"{path} has no text beside it; put {source.name} in the same folder.")
    with reading(path, "ACE annotation"):
        return list(_Document(source.read_text(encoding="utf-8-sig"), parse_xml(path.read_bytes())).sentences(name))


class _Document:
    def __init__(self, sgm: str, root: Element) -> None:
        self.root = root
        pieces = _TAG.split(sgm)
        self.text = "".join(pieces)  # what offsets count
        self.breaks = [0, *accumulate(map(len, pieces))]
        # No token crosses a tag or the edge of a trigger, so that every trigger is whole tokens.
        edges = {edge for anchor in root.iter("anchor") for edge in self._characters(anchor)}
        cuts = sorted({*self.breaks, *edges})
        tokens = [m for start, end in pairwise(cuts) for m in _TOKEN.finditer(self.text, start, end)]
        self.words = tuple(_ESCAPES.get(token[0], token[0]) for token in tokens)
        self.starts = [token.start() for token in tokens]

    def sentences(self, name: str) -> Iterator[Annotated]:
        entities = dict(self._entities())
        events = tuple(
            GoldEvent(
                *self._tokens(mention.find("anchor")),
                f"{event.attrib['TYPE']}:{event.attrib['SUBTYPE']}",
                tuple(
                    (argument.attrib["ROLE"], entities[argument.attrib["REFID"]])
                    for argument in mention.iter("event_mention_argument")
                    if argument.attrib["REFID"] in entities
                ),
                self._tokens(mention.find("extent")),
            )
            for event in self.root.iter("event")
            for mention in event.iter("event_mention")
        )
        starts = [
            bisect_left(self.starts, start + offset)
            for start, end in pairwise(self.breaks)
            for offset, _ in sentence_spans(self.text[start:end])
        ]
        return sentences(Annotated(name, name, self.words, events, tuple(entities.values())), starts)

    def _entities(self) -> Iterator[tuple[str, Entity]]:
        for kind, part in (("entity", "head"), ("value", "extent"), ("timex2", "extent")):
            for entity in self.root.iter(kind):
                for mention in entity.iter(f"{kind}_mention"):
                    span = self._tokens(mention.find(part))
                    yield mention.attrib["ID"], Entity(*span, entity.get("TYPE", "TIME"), entity.get("SUBTYPE", ""))

    def _characters(self, element: Element | None) -> tuple[int, int]:
        sequence = None if element is None else element.find("charseq")
        if sequence is None:
            raise ValueError("a mention has no charseq")
        return int(sequence.attrib["START"]), int(sequence.attrib["END"]) + 1

    def _tokens(self, element: Element | None) -> tuple[int, int]:
        start, end = self._characters(element)
        if element is not None and element.tag == "anchor":
            written, found = (re.sub(r"&amp;|\W", "", t) for t in ("".join(element.itertext()), self.text[start:end]))
            if written != found:
                raise ValueError(f"the text at {start}-{end - 1} is {found!r}, not the trigger {written!r}")
        first = max(bisect_right(self.starts, start) - 1, 0)
        return first, max(bisect_left(self.starts, end) - 1, first)
