"""From documents to examples. What is slow to compute is computed once and may be kept on disk."""

import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from subevent.files import fingerprint, replacing
from subevent.ingest.parser import load_parser
from subevent.models.relations import knowledge
from subevent.models.relations.context import FrozenEncoder
from subevent.models.relations.cues import document_cues
from subevent.models.relations.document import Document, one_line
from subevent.models.relations.example import Context, Cues, Example, Indices
from subevent.phrase import Phrase

METHOD = 1
"""Raised when the same document would give other features."""

Arrays = TypeVar("Arrays", bound=tuple[np.ndarray, ...])


def cached_arrays(file: Path | None, kind: Callable[..., Arrays], compute: Callable[[], Arrays]) -> Arrays:
    """The arrays in `file`. If it is missing or damaged, they are computed and kept there."""
    if file is None:
        return compute()
    unusable = suppress(OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile)
    with unusable, file.open("rb") as opened, np.load(opened) as stored:
        return kind(*stored.values())
    arrays = compute()
    with replacing(file) as scratch:
        np.savez(scratch, *arrays)
    return arrays


def source_stamp(name: str | Path) -> object:
    """What tells one model from another: its name, and for a folder the size and age of each file."""
    files = sorted(file for file in Path(name).rglob("*") if file.is_file()) if Path(name).is_dir() else []
    return str(name), [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]


def lasting_name(encoder: str) -> str:
    """A hub name as it is, and a folder in full: a kept model names its encoder, and is applied from any directory."""
    return str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder


class Preparer:
    """The parser and the encoder are loaded when a document first needs them."""

    def __init__(self, encoder: str, parser: str, cache: Path | None = None) -> None:
        self.encoder, self.parser, self.cache = encoder, parser, cache
        self.stamps = {"context": source_stamp(encoder), "cues": source_stamp(parser)}

    def example(
        self, document: Document, pairs: Indices, labels: Indices, recipe: str, cues: Cues | None = None
    ) -> Example:
        """With no knowledge. A caller that has parsed the document passes its `cues`."""
        example = Example(document, pairs, labels, knowledge.no_knowledge(len(document.mentions), len(pairs)), cues)
        if recipe == "pair":
            return example
        file = self._file("context", document, pairs)
        context = cached_arrays(file, Context, lambda: self.frozen.read(document, pairs))
        return replace(example, cues=cues or self._cues(document, pairs), context=context)

    def informed(self, example: Example, system: str, source: knowledge.Source | None) -> Example:
        """With the knowledge that a system uses."""
        if system == knowledge.BASE or source is None:
            return example
        scores = example.context is not None
        known = knowledge.system_knowledge(system, source.encoder, self.phrases(example), example.pairs, scores)
        return replace(example, knowledge=known)

    def phrases(self, example: Example) -> list[Phrase]:
        cues = example.cues or self._cues(example.document, example.pairs)
        return [Phrase.split(phrase) for phrase in cues.phrases.tolist()]

    @cached_property
    def frozen(self) -> FrozenEncoder:
        return FrozenEncoder(self.encoder)

    def _cues(self, document: Document, pairs: Indices) -> Cues:
        def compute() -> Cues:
            parser, sentences = load_parser(self.parser), document.mentions_by_sentence()
            parses = parser.parse([one_line(document.sentence(index)) for index in sentences])
            parser.recognise_names(parses)
            return document_cues(document, pairs, dict(zip(sentences, parses, strict=True)))

        return cached_arrays(self._file("cues", document, pairs), Cues, compute)

    def _file(self, kind: str, document: Document, pairs: Indices) -> Path | None:
        if self.cache is None:
            return None
        key = fingerprint(
            METHOD, self.stamps[kind], document.text, document.sentences, document.mentions, pairs.tolist()
        )
        return self.cache / kind / f"{key}.npz"
