"""The two ways of using subevent knowledge (subevent paper, 8.1): subevent links and event embeddings."""

import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from subevent.files import file_fingerprint, fingerprint
from subevent.models.common.knowledge import GraphEncoder
from subevent.models.common.types import Floats, Indices
from subevent.models.embeddings.encoder import load_encoder
from subevent.models.embeddings.folder import FILES
from subevent.models.relations.example import KnowledgeFeatures
from subevent.phrase import Phrase

BASE, LINKS, EMBEDDINGS = SYSTEMS = ("base", "links", "embeddings")


class Source:
    """An encoder of the subevent graph, and what tells it from any other."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.encoder = folder, load_encoder(folder)
        self._parts = [part for part in sorted(folder.iterdir()) if part.name in FILES]  # a user may have added others

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint([file_fingerprint(file) for file in self._parts if file.is_file()])

    def copy_to(self, folder: Path) -> None:
        folder.mkdir()
        for part in self._parts:
            (shutil.copytree if part.is_dir() else shutil.copyfile)(part, folder / part.name)


def no_knowledge(mentions: int, pairs: int) -> KnowledgeFeatures:
    return KnowledgeFeatures(np.zeros((mentions, 0), np.float32), np.zeros((pairs, 0), np.float32))


def link_features(encoder: GraphEncoder, phrases: Sequence[Phrase], pairs: Indices) -> Floats:
    """Log counts of the edges from the first trigger down to the second, and from the second down to the first."""
    counts = encoder.link_counts((phrases[first], phrases[second]) for first, second in pairs.tolist())
    return np.log1p(counts).astype(np.float32)


def system_knowledge(
    system: str, encoder: GraphEncoder, phrases: Sequence[Phrase], pairs: Indices, scores: bool
) -> KnowledgeFeatures:
    """Return a system's features. With `scores`, embeddings come with each pair's score in both directions."""
    blank = no_knowledge(len(phrases), len(pairs))
    if system == LINKS:
        return blank._replace(pairs=link_features(encoder, phrases, pairs))
    vectors, (first, second) = encoder.encode(phrases), pairs.T
    if not scores:
        return blank._replace(mentions=vectors)
    scored = encoder.score(phrases, phrases)
    return KnowledgeFeatures(vectors, np.column_stack([scored[first, second], scored[second, first]]))
