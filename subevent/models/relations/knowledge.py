"""The two ways of using subevent knowledge (subevent paper, 8.1): subevent links and event embeddings."""

from collections.abc import Sequence

import numpy as np

from subevent.models.common.knowledge import GraphEncoder
from subevent.models.common.types import Floats, Indices
from subevent.models.relations.example import KnowledgeFeatures
from subevent.phrase import Phrase

BASE, LINKS, EMBEDDINGS = SYSTEMS = ("base", "links", "embeddings")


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
