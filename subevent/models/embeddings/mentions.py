"""From event mentions in a text to event phrases."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress

from subevent.errors import InputError
from subevent.ingest.event_phrases import mention_phrase
from subevent.ingest.parser import load_parser
from subevent.ingest.sentences import document_spans, normalise
from subevent.ingest.tokens import Parse
from subevent.models.common.mentions import head_token
from subevent.phrase import Phrase

Span = Sequence[int]


def span_phrases(text: str, spans: Sequence[Span], parser: str) -> list[Phrase]:
    """The phrase of each span's head word. Only sentences with a span are parsed, in the form that `ingest` gives."""
    trimmed = [_trimmed(text, span) for span in spans]
    sentences = list(document_spans(text))
    starts = [start for start, _ in sentences]
    homes = [sentences[bisect_right(starts, start) - 1] for start, _ in trimmed]
    distinct = sorted(set(homes))
    parsed = load_parser(parser).parse([normalise(text[start:end]) for start, end in distinct])
    parses = dict(zip(distinct, parsed, strict=True))
    mentions = []
    for home, (start, end) in zip(homes, trimmed, strict=True):
        reach, length = (len(normalise(text[first : min(end, home[1])])) for first in (home[0], start))
        mentions.append((parses[home], head_token(parses[home], reach - length, reach)))
    return token_phrases(mentions, parser)


def token_phrases(mentions: Sequence[tuple[Parse, int]], parser: str) -> list[Phrase]:
    """The phrase of each token. Names are recognised in the parses that lack them."""
    if unnamed := list({id(parse): parse for parse, _ in mentions if parse.names is None}.values()):
        load_parser(parser).recognise_names(unnamed)
    return [mention_phrase(parse, token) for parse, token in mentions]


def _trimmed(text: str, span: Span) -> tuple[int, int]:
    with suppress(TypeError, ValueError):  # not two whole numbers
        start, end = span
        if 0 <= start < end <= len(text) and normalise(text[start:end]):
            return next(at for at in range(start, end) if normalise(text[at])), end
    raise InputError(
        f"The span {span} marks no word in a text of {len(text)} characters; "
        "give a list of (start, end) character offsets, end exclusive."
    )
