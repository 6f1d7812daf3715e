"""Distance, document structure and syntax as numbers."""

import re
import zlib
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from subevent.ingest.event_phrases import mention_phrase
from subevent.ingest.tokens import Parse
from subevent.models.common.types import Floats, Indices
from subevent.models.relations import syntax
from subevent.models.relations.document import EventDocument
from subevent.models.relations.example import Cues

PATH_BUCKETS = 1024
_MENTION_BUCKETS = 256
_WORD = re.compile(r"\w+|[^\w\s]")


def document_cues(document: EventDocument, pairs: Indices, parses: Mapping[int, Parse]) -> Cues:
    """`parses` has each sentence that holds a mention, by index, with its names recognised."""
    heads = syntax.heads(document, parses)
    count, (first, second) = len(heads), pairs.T
    order = np.arange(count)
    # Sentences are counted among those with events, since ESC annotates only some.
    _, sentence = np.unique([mention.sentence for mention in document.mentions], return_inverse=True)
    starts = [mention.start for mention in document.mentions]
    word = np.searchsorted([word.start() for word in _WORD.finditer(document.text, starts[0], starts[-1])], starts)
    cross = sentence[first] != sentence[second]
    same = _overlaps([{head.lemma} for head in heads])
    related = _overlaps([head.family() for head in heads]) > 0

    named = np.zeros((count, _MENTION_BUCKETS))
    for row, head in zip(named, heads, strict=True):
        row[_hashed(syntax.mention_cues(head), _MENTION_BUCKETS)] = 1
    position = [_bins(sentence, [1, 2, 3, 4]), order / count, np.log1p(order) / 2, np.diff(sentence, prepend=-1) > 0]
    repeats = [np.log(related.sum(1)), np.log(same.sum(1)), ~np.tril(related, -1).any(1)]
    distances = [
        _bins(sentence[second] - sentence[first], [1, 2, 3, 5, 9]),
        _bins(second - first, [2, 3, 4, 6, 10, 20]),
        _bins(word[second] - word[first], [2, 3, 5, 8, 13, 21, 40]),
    ]
    shared = [
        2 * _overlaps([head.arguments() for head in heads])[first, second],
        3 * _overlaps([head.sentence_words() for head in heads])[first, second] * cross,
    ]
    paths = [
        [] if apart else _hashed(syntax.path_cues(heads[one], heads[other]), PATH_BUCKETS)
        for (one, other), apart in zip(pairs.tolist(), cross, strict=True)
    ]
    return Cues(
        mentions=_columns(named, *position, *repeats, np.full(count, np.log(count) - 3)),
        pairs=_columns(*distances, *shared),
        likeness=_columns(same[first, second], related[first, second]),
        paths=np.array([cue for path in paths for cue in path], dtype=np.int64),
        path_lengths=np.array(list(map(len, paths)), dtype=np.int64),
        phrases=np.array([str(mention_phrase(head.parse, head.token)) for head in heads]),
    )


def _columns(*parts: ArrayLike) -> Floats:
    return np.column_stack(parts).astype(np.float16)


def _hashed(cues: Sequence[str], buckets: int) -> list[int]:
    return [zlib.crc32(cue.encode(errors="replace")) % buckets for cue in cues]


def _bins(values: Indices, edges: Sequence[int]) -> Floats:
    return np.eye(len(edges) + 1)[np.digitize(values, edges)]


def _overlaps(sets: Sequence[set[str]]) -> Floats:
    """The cosine of every two sets of words."""
    vocabulary = {word: column for column, word in enumerate(sorted(set[str]().union(*sets)))}
    rows = np.zeros((len(sets), len(vocabulary)))
    for row, words in zip(rows, sets, strict=True):
        row[[vocabulary[word] for word in words]] = 1 / np.sqrt(max(len(words), 1))
    return rows @ rows.T
