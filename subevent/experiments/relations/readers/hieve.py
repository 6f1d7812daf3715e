"""HiEve (Glavaš et al., 2014), with the closure of the subevent paper's footnote 12."""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import connected_components, shortest_path

from subevent.experiments.corpus_files import child_text, find, known, parse_xml, reading
from subevent.ingest.sentences import sentence_spans
from subevent.models.common.types import Span
from subevent.models.relations.document import EventDocument

SUBEVENT, COREFERENCE = "SuperSub", "Coref"

# A line is a paragraph, except in the few articles whose lines are wrapped.
_PARAGRAPH = re.compile(r"(?:.|(?<=[\w,] )\n|\n(?=[a-z]))+")


def read_hieve(path: Path) -> list[EventDocument]:
    original = path / "hievents"
    return [_read(file) for file in find(original if original.is_dir() else path, "*.xml", "HiEve's articles")]


def _read(file: Path) -> EventDocument:
    with reading(file, "HiEve"):
        root = parse_xml(file.read_bytes())
        text = child_text(root, "Text")
        events = {
            child_text(event, "ID"): _nearest(text, child_text(event, "AnchorText"), int(child_text(event, "Position")))
            for event in root.iter("EventMentionInfo")
        }
        links = [
            (
                child_text(link, "SuperEventID"),
                child_text(link, "SubEventID"),
                known(child_text(link, "Type"), (SUBEVENT, COREFERENCE)),
            )
            for link in root.iter("HierarchyRelationInfo")
        ]
        return EventDocument.of(file.stem, text, _sentences(text), events, closure(list(events), links))


def _nearest(text: str, anchor: str, position: int) -> Span:
    """A few positions are a character out."""
    found = [match.span() for match in re.finditer(re.escape(anchor), text)]
    if not anchor or not found:
        raise ValueError(f"the event {anchor!r} is not in the text")
    return min(found, key=lambda span: abs(span[0] - position))


def _sentences(text: str) -> Iterator[Span]:
    for line in _PARAGRAPH.finditer(text):
        yield from ((line.start() + start, line.start() + end) for start, end in sentence_spans(line[0]))


def closure(events: list[str], links: Iterable[tuple[str, str, str]]) -> Iterator[tuple[str, str, str]]:
    """Every pair that is coreferent, or a subevent pair through any chain of links and coreferent mentions."""
    index = {event: number for number, event in enumerate(events)}
    same, above = np.zeros((2, len(events), len(events)), dtype=bool)
    for source, target, label in links:
        (same if label == COREFERENCE else above)[index[source], index[target]] = True
    _, clusters = connected_components(same, directed=False)
    reaches = np.isfinite(shortest_path(above | same | same.T))
    for one, other in combinations(range(len(events)), 2):
        if clusters[one] == clusters[other]:
            yield events[one], events[other], COREFERENCE
        elif reaches[one, other]:
            yield events[one], events[other], SUBEVENT
        elif reaches[other, one]:
            yield events[other], events[one], SUBEVENT
