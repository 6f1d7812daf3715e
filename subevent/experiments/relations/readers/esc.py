"""The Event StoryLine Corpus (Caselli and Vossen, 2017): events from CAT-XML, links from the evaluation files."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from subevent.errors import InputError
from subevent.experiments.corpus_files import find, known, parse_xml, reading, table_rows
from subevent.models.common.types import Span
from subevent.models.relations.document import EventDocument

_LABELS = ("PRECONDITION", "RISING_ACTION", "FALLING_ACTION", "NULL")


def read_esc(path: Path, version: str) -> list[EventDocument]:
    """`path` is the release, or a folder of it such as `annotated_data/v1.5`."""
    what = "the Event StoryLine Corpus, with annotated_data and evaluation_format"
    find(path, "*.xml", what)
    here = path.resolve()
    root = next((folder for folder in (here, *here.parents[:2]) if (folder / "annotated_data").is_dir()), None)
    if root is None:
        raise InputError(f"{path} has no annotated_data; give the folder that holds {what}.")
    if here.parent.name == "annotated_data" and here.name != version:
        raise InputError(f"{path} is not ESC {version}; --dataset is esc for v1.5 and esc-0.9 for v0.9.")
    extended = root / "evaluation_format" / "full_corpus" / version / "event_mentions_extended"
    tables = {file.stem: file for file in find(extended, "*.tab", what)}
    files = {file.name.partition(".")[0]: file for file in find(root / "annotated_data" / version, "*.xml", what)}
    return [_read(name, file, tables.get(name)) for name, file in files.items()]


def _read(name: str, file: Path, table: Path | None) -> EventDocument:
    with reading(file, "CAT-XML"):
        root = parse_xml(file.read_bytes())
        text, sentences, tokens = "", [], dict[str, Span]()
        for _, sentence in groupby(root.iter("token"), lambda token: token.attrib["sentence"]):
            start = len(text)
            for token in sentence:
                word = (token.text or "").strip()
                tokens[token.attrib["t_id"]] = (len(text), len(text) + len(word))
                text += f"{word} "
            sentences.append((start, len(text) - 1))
        events = {}
        for markable in root.iterfind("Markables/*"):
            anchors = sorted((anchor.attrib["t_id"] for anchor in markable.iter("token_anchor")), key=int)
            if anchors and markable.tag.startswith(("ACTION_", "NEG_ACTION_")):
                events["_".join(anchors)] = (tokens[anchors[0]][0], tokens[anchors[-1]][1])
    return EventDocument.of(name, text.rstrip(), sentences, events, _links(table) if table else ())


def _links(table: Path) -> Iterator[tuple[str, str, str]]:
    with reading(table, "a table of ESC links"):
        for first, second, cell in table_rows(table, 3):
            label = known(cell.upper(), _LABELS)
            yield (second, first, "PRECONDITION") if label == "FALLING_ACTION" else (first, second, label)
