"""Richer Event Description (O'Gorman et al., 2016): Anafora XML over plain source files."""

import re
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from xml.etree.ElementTree import Element

from subevent.errors import InputError
from subevent.experiments.corpus_files import child_text, find, parse_xml, reading
from subevent.ingest.sentences import sentence_spans
from subevent.models.common.types import Span
from subevent.models.relations.document import EventDocument

_SUFFIX = ".RED-Relation.gold.completed.xml"
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_CAUSAL = re.compile(r"(?:(?:BEFORE|OVERLAP)/)?(CAUSE|PRECONDITION)S?")


def read_red(path: Path) -> list[EventDocument]:
    annotations = find(path, f"*{_SUFFIX}", "RED, with data/source and data/annotation")
    return [_read(file) for file in annotations]


def _source(annotation: Path) -> Path:
    """`source/FOLDER/NAME` for `annotation/FOLDER/NAME…`, or a file beside it as Anafora keeps them."""
    name, folder = annotation.name.removesuffix(_SUFFIX), annotation.resolve().parent
    released = folder.parent.parent / "source" / folder.name / name
    for source in (released, folder.parent / "source" / name, folder / name):
        if source.is_file():
            return source
    raise InputError(f"The text of {annotation} should be in {released}; give the whole RED release.")


def _read(file: Path) -> EventDocument:
    source = _source(file)
    with reading(source, "UTF-8 text"):
        # Offsets count markup and carriage returns, so tags are blanked and line ends are left alone.
        text = _TAG.sub(lambda tag: "\n" * len(tag[0]), source.read_bytes().decode("utf-8"))
    with reading(file, "Anafora XML"):
        root = parse_xml(file.read_bytes())
        events = {
            child_text(entity, "id").strip(): _span(child_text(entity, "span"), text)
            for entity in root.iterfind("annotations/entity")
            if child_text(entity, "type").strip().upper() == "EVENT"
        }
        links = [link for relation in root.iterfind("annotations/relation") for link in _links(relation)]
    return EventDocument.of(source.name, text, sentence_spans(text), events, links)


def _span(written: str, text: str) -> Span:
    offsets = [int(offset) for offset in re.split("[,;]", written)]
    start, end = min(offsets), max(offsets)
    words = text[start:end]
    if start < 0 or end > len(text) or not words.strip():
        raise ValueError(f"the span {written} is not on a word of the source text")
    return end - len(words.lstrip()), start + len(words.rstrip())


def _links(relation: Element) -> Iterator[tuple[str, str, str]]:
    """Any kind of relation, since those between two events that are not the one sought are the negatives."""
    kind = child_text(relation, "type").strip().upper()
    values = [(item.tag.lower(), (item.text or "").strip()) for item in relation.iterfind("properties/*")]
    if kind in ("TLINK", "ALINK"):
        sources, targets, labels = (
            [value for name, value in values if name == wanted] for wanted in ("source", "target", "type")
        )
        for source, target, label in product(sources, targets, map(str.upper, labels)):
            if causal := _CAUSAL.fullmatch(label):
                label = "CAUSES" if causal[1] == "CAUSE" else "PRECONDITION"
            yield source, target, label
        return
    ends = [(name, value) for name, value in values if "@e@" in value]
    for (role, one), (other_role, other) in combinations(ends, 2):
        if kind == "IDENTICAL" or role != other_role:
            yield one, other, kind
