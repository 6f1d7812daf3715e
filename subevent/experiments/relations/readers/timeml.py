"""TimeML documents: TimeBank, and the labels that MATRES, TimeBank-Dense and Causal-TimeBank put on its text."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from subevent.errors import InputError
from subevent.experiments.corpus_files import find, known, parse_xml, reading, table_rows
from subevent.ingest.sentences import sentence_spans
from subevent.models.common.types import Span
from subevent.models.relations.document import EventDocument

_Links = list[tuple[str, str, str]]

_INVERSES = {
    "AFTER": "BEFORE",
    "IAFTER": "IBEFORE",
    "IS_INCLUDED": "INCLUDES",
    "BEGUN_BY": "BEGINS",
    "ENDED_BY": "ENDS",
    "DURING_INV": "DURING",
}
_DENSE_LABELS = {"b": "BEFORE", "a": "AFTER", "i": "INCLUDES", "ii": "IS_INCLUDED", "s": "SIMULTANEOUS", "v": "VAGUE"}
_MATRES_LABELS = ("BEFORE", "AFTER", "EQUAL", "VAGUE")
_CLEANED = "TBAQ-cleaned"


@dataclass
class _TimeML:
    name: str
    text: str
    events: dict[str, Span]
    instances: dict[str, str]
    """The event id of each instance id."""
    links: _Links

    def document(self, links: Iterable[tuple[str, str, str]]) -> EventDocument:
        sentences = sentence_spans(self.text.replace("``", ' "').replace("''", '" '))
        turned = [(b, a, _INVERSES[label]) if label in _INVERSES else (a, b, label) for a, b, label in links]
        return EventDocument.of(self.name, self.text, sentences, self.events, turned)

    def is_word(self, event: str, word: str) -> bool:
        return event in self.events and self.text[slice(*self.events[event])].lower() == word.lower()


def read_timebank(path: Path) -> list[EventDocument]:
    """The TimeBank part of TempEval-3, or any folder of TimeML files."""
    folder = next((part for part in (path / _CLEANED / "TimeBank", path / "TimeBank") if part.is_dir()), path)
    return _with_own_links(_parse(file, file.read_bytes()) for file in find(folder, "*.tml", "TimeML documents"))


def read_causal_timebank(path: Path) -> list[EventDocument]:
    """The TimeML release of Causal-TimeBank, zipped or not."""
    archive = path if path.suffix == ".zip" else next(iter(sorted(path.glob("*TimeML.zip"))), None)
    if archive is None:
        return read_timebank(path)
    try:
        with zipfile.ZipFile(archive) as packed:
            members = [name for name in packed.namelist() if name.endswith(".tml") and "/." not in f"/{name}"]
            return _with_own_links(_parse(archive / name, packed.read(name)) for name in members)
    except zipfile.BadZipFile as error:
        raise InputError(f"{archive} is not a whole zip file; download it again.") from error


def read_matres(path: Path, texts: Path | None) -> list[EventDocument]:
    """A row whose ids do not lead to its two verbs is left out."""
    rows = defaultdict(list)
    for file in find(path, "*.txt", "MATRES's label files"):
        if file == path or file.stem in ("timebank", "aquaint", "platinum"):
            with reading(file, "MATRES"):
                for name, *cells, label in table_rows(file, 6):
                    rows[name].append((*cells, known(label.upper(), _MATRES_LABELS)))
    documents = []
    for source in _labelled_texts(rows, path, texts):
        links = []
        for first_word, second_word, first_id, second_id, label in rows[source.name]:
            first, second = (source.instances.get(f"ei{number}", "") for number in (first_id, second_id))
            if source.is_word(first, first_word) and source.is_word(second, second_word):
                links.append((first, second, label))
        documents.append(source.document(links))
    return documents


def read_timebank_dense(path: Path, texts: Path | None) -> list[EventDocument]:
    file = find(path, "TimebankDense.T3.txt", "TimeBank-Dense's labels")[0]
    links: dict[str, _Links] = defaultdict(list)
    with reading(file, "TimeBank-Dense"):
        for name, first, second, label in table_rows(file, 4):
            links[name].append((first, second, _DENSE_LABELS[known(label.lower(), _DENSE_LABELS)]))
    return [source.document(links[source.name]) for source in _labelled_texts(links, path, texts)]


def _with_own_links(sources: Iterable[_TimeML]) -> list[EventDocument]:
    return [source.document(source.links) for source in sources]


def _labelled_texts(names: Iterable[str], labels: Path, texts: Path | None) -> Iterator[_TimeML]:
    """The documents that a label file names. Without `texts`, TempEval-3 is sought in and beside the labels' folder."""
    if texts is None:
        folder = (labels if labels.is_dir() else labels.parent).resolve()
        near = (found for place in (folder, folder.parent) for found in sorted(place.glob(f"*/{_CLEANED}")))
        texts = folder if (folder / _CLEANED).is_dir() else next((found.parent for found in near), None)
    if texts is None:
        raise InputError(f"{labels} holds labels but no text; name the TempEval-3 folder with --texts.")
    files = {file.stem: file for file in reversed(find(texts, "*.tml", "TempEval-3's documents"))}
    for name in names:
        if name not in files:
            raise InputError(f"{texts} has no {name}.tml, which {labels} labels; name TempEval-3 with --texts.")
        yield _parse(files[name], files[name].read_bytes())


def _parse(file: Path, content: bytes) -> _TimeML:
    with reading(file, "TimeML"):
        root = parse_xml(content)
        if root.tag != "TimeML":
            raise KeyError("<TimeML>")
        events: dict[str, Span] = {}
        # TimeBank 1.2 has no <TEXT> in some files; elsewhere a few events are in a title outside it.
        parts = [part for part in root if part.tag == "TEXT" or part.find(".//EVENT") is not None]
        text = ""
        for part in [root] if root.find("EVENT") is not None else parts:
            text = _appended(text, part, events) + "\n\n"
        instances = {made.attrib["eiid"]: made.attrib["eventID"] for made in root.iter("MAKEINSTANCE")}
        links = [
            (instances[first], instances[second], "CAUSES" if link.tag == "CLINK" else link.attrib["relType"].upper())
            for link in (*root.iter("TLINK"), *root.iter("CLINK"))
            if (first := link.get("eventInstanceID", "")) in instances
            and (second := link.get("relatedToEventInstance", "")) in instances
        ]
    return _TimeML(file.stem, text, events, instances, links)


def _appended(text: str, element: Element, events: dict[str, Span]) -> str:
    """`text` followed by the element's, noting where its events land."""
    start = len(text)
    text += element.text or ""
    for child in element:
        text = _appended(text, child, events) + (child.tail or "")
    if element.tag == "EVENT" and (words := text[start:]).strip():
        events[element.attrib["eid"]] = (len(text) - len(words.lstrip()), len(text.rstrip()))
    return text
