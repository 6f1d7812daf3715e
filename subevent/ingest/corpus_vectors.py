"""Word vectors trained on a project's own sentences."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from subevent import progress, vectors
from subevent.files import discard, fingerprint, replacing
from subevent.ingest.corpus import Corpus


class _Words:
    """Each sentence's lower-case words, in the order of the sentences' ids, which ingestion cannot affect."""

    def __init__(self, corpus: Corpus) -> None:
        self._texts = corpus.sentences().sort("id").collect()["text"]

    def __iter__(self) -> Iterator[list[str]]:
        return (re.findall(r"[^\W\d_]+", text.lower()) for text in self._texts)


def corpus_vectors(corpus: Corpus, cache: Path, seed: int) -> vectors.WordVectors:
    """Return the vectors that are kept in `cache`. They are trained if they are missing, damaged or of other text."""
    folder = cache / fingerprint(corpus.text_fingerprint, seed)
    with suppress(FileNotFoundError, ValueError, EOFError):
        stored = vectors.WordVectors.open(folder)
        if len(stored.words) == len(stored.matrix):
            return stored
    discard(cache)
    with progress.task("Training word vectors"), replacing(folder) as scratch:
        vectors.train(_Words(corpus), seed).save(scratch)
    return vectors.WordVectors.open(folder)
