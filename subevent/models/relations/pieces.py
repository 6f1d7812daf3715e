"""Finding event mentions among an encoder's word pieces, for both recipes."""

from typing import NamedTuple

from subevent.models.common.encoder import TextEncoder
from subevent.models.common.types import Span
from subevent.models.relations.document import EventDocument


class Pieces(NamedTuple):
    """The sentences of a document that hold a mention, one after another."""

    ids: list[int]
    sentences: dict[int, Span]
    """Each sentence's range in `ids`, by its index in the document."""
    mentions: list[Span]


def split_document(document: EventDocument, encoder: TextEncoder) -> Pieces:
    pieces = Pieces([], {}, [])
    for sentence, mentions in document.mentions_by_sentence().items():
        spans = [document.in_sentence(mention)[1] for mention in mentions]
        ids, ranges = encoder.pieces(document.sentence(sentence), spans)
        offset = len(pieces.ids)
        pieces.ids.extend(ids)
        pieces.sentences[sentence] = (offset, len(pieces.ids))
        pieces.mentions.extend((offset + first, offset + last) for first, last in ranges)
    return pieces
