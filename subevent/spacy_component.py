"""The spaCy component `subevent`. Importing this module registers it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from subevent.models.embeddings.encoder import load_encoder
from subevent.phrase import Phrase
from subevent.project import Project
from subevent.standalone import NO_PROJECT
from subevent.workspace import Rows, Workspace

_EXTENSIONS = ("event_phrases", "event_parents", "event_relations", "event_vectors")


@Language.factory("subevent", default_config={"encoder": None, "project": None}, assigns=["doc.spans"])
class EventComponent:
    """Puts the events of `annotate` in `doc.spans["events"]`, and the rest in extensions that follow their order.

    It parses `doc.text` itself, so it needs no other component. `project` is a folder, and `encoder` is a folder or
    `shipped`.
    """

    def __init__(self, nlp: Language, name: str, encoder: str | None, project: str | None) -> None:
        self._encoder = None if encoder is None else load_encoder(encoder)
        self._folder = NO_PROJECT if project is None else Path(project).expanduser().resolve()
        if project is not None:
            Workspace(self._folder).require_project()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            events: list[Rows] = [[] for _ in batch]
            with Project(self._folder) as project:
                for row in project.annotate(texts=[doc.text for doc in batch]).rows:
                    events[row["document"]].append(row)
            yield from map(self._annotated, batch, events)

    def _annotated(self, doc: Doc, events: Rows) -> Doc:
        """The extensions hold only plain values and arrays, so that a `Doc` can be stored or sent to a process."""
        spans = [
            doc.char_span(row["start"], row["end"], row["type"] or "EVENT", alignment_mode="expand") for row in events
        ]
        doc.spans["events"] = cast(list[Span], spans)  # a trigger always overlaps a token
        doc._.event_phrases = [row["phrase"] for row in events]
        doc._.event_parents = [None if row["parent"] is None else row["parent"] - 1 for row in events]
        doc._.event_relations = [
            {"source": source} | link | {"target": link["target"] - 1}
            for source, row in enumerate(events)
            for link in row["links"]
        ]
        if self._encoder:
            doc._.event_vectors = self._encoder.encode(map(Phrase.split, doc._.event_phrases))
        return doc


for _name in _EXTENSIONS:
    if not Doc.has_extension(_name):
        Doc.set_extension(_name, default=None)
