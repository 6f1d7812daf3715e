"""From documents to examples. What is slow to compute is computed once and may be kept on disk."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from subevent.files import fingerprint
from subevent.ingest.parser import load_parser
from subevent.models.common.hub import encoder_stamp
from subevent.models.common.knowledge import GraphEncoder
from subevent.models.common.mentions import one_line
from subevent.models.common.storage import cached_arrays
from subevent.models.common.types import Indices
from subevent.models.relations import knowledge
from subevent.models.relations.context import DocumentReader
from subevent.models.relations.cues import document_cues
from subevent.models.relations.document import EventDocument
from subevent.models.relations.example import Cues, EncoderFeatures, Example
from subevent.phrase import Phrase

FEATURES_VERSION = 2
"""Increase this when a code change alters a document's features."""


class Preparer:
    """The parser and the encoder are loaded when a document first needs them."""

    def __init__(self, encoder: str, parser: str, cache: Path | None = None, precision: str = "auto") -> None:
        self.encoder, self.parser, self.cache, self.precision = encoder, parser, cache, precision
        self.stamps = {"context": (encoder_stamp(encoder), precision), "cues": encoder_stamp(parser)}

    def example(
        self, document: EventDocument, pairs: Indices, labels: Indices, recipe: str, cues: Cues | None = None
    ) -> Example:
        """Return a document's example with no knowledge. A caller that has parsed the document passes its `cues`."""
        example = Example(document, pairs, labels, knowledge.no_knowledge(len(document.mentions), len(pairs)), cues)
        if recipe == "pair":
            return example
        file = self._file("context", document, pairs)
        context = cached_arrays(file, EncoderFeatures, lambda: self.reader.read(document, pairs))
        return replace(example, cues=cues or self._cues(document, pairs), context=context)

    def with_knowledge(self, example: Example, system: str, encoder: GraphEncoder | None) -> Example:
        """Add the knowledge features that a system uses."""
        if system == knowledge.BASE or encoder is None:
            return example
        scores = example.context is not None
        known = knowledge.system_knowledge(system, encoder, self.phrases(example), example.pairs, scores)
        return replace(example, knowledge=known)

    def phrases(self, example: Example) -> list[Phrase]:
        cues = example.cues or self._cues(example.document, example.pairs)
        return [Phrase.split(phrase) for phrase in cues.phrases.tolist()]

    @cached_property
    def reader(self) -> DocumentReader:
        return DocumentReader(self.encoder, self.precision)

    def _cues(self, document: EventDocument, pairs: Indices) -> Cues:
        def compute() -> Cues:
            parser, sentences = load_parser(self.parser), document.mentions_by_sentence()
            parses = parser.parse([one_line(document.sentence(index)) for index in sentences])
            parser.recognise_names(parses)
            return document_cues(document, pairs, dict(zip(sentences, parses, strict=True)))

        return cached_arrays(self._file("cues", document, pairs), Cues, compute)

    def _file(self, kind: str, document: EventDocument, pairs: Indices) -> Path | None:
        if self.cache is None:
            return None
        key = fingerprint(
            FEATURES_VERSION, self.stamps[kind], document.text, document.sentences, document.mentions, pairs.tolist()
        )
        return self.cache / kind / f"{key}.npz"
