"""Finding an event mention in its sentence."""

from bisect import bisect_right

from subevent.ingest.tokens import Parse

_EVENT_TAGS = ("VERB", "NOUN", "PROPN")


def head_token(parse: Parse, start: int, end: int) -> int:
    """Return the token that heads a span of characters. If several do, a verb or noun wins, then the highest."""
    first, last = (max(bisect_right(parse.starts, offset) - 1, 0) for offset in (start, end - 1))
    inside = range(first, last + 1)
    return min(
        inside, key=lambda i: (parse.heads[i] in inside, parse.pos[i] not in _EVENT_TAGS, len(ancestry(parse, i)))
    )


def ancestry(parse: Parse, token: int) -> list[int]:
    """Return a token and those above it, up to the root."""
    chain = [token]
    while parse.heads[chain[-1]] >= 0:
        chain.append(parse.heads[chain[-1]])
    return chain


def one_line(sentence: str) -> str:
    """Replace each line break or other gap with a space, so that offsets stay as they are."""
    return "".join(" " if character.isspace() else character for character in sentence)
