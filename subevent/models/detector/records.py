"""What the detector learns from and what it finds. Token indices are inclusive."""

from typing import NamedTuple

# Where a pattern comes from, beside the spaces in which a new trigger can be found.
TRAINING, DICTIONARY, REVIEW, ENCODER = "training", "dictionary", "review", "encoder"


class Detection(NamedTuple):
    first: int
    last: int
    type: str
    pattern: str
    """The pattern that fired: its anchor, and the path to each argument that was found."""
    origin: str
    """`training`, `dictionary`, `wordnet`, `vectors`, `embeddings`, `review` or `encoder`; several joined by `+`."""


class Entity(NamedTuple):
    first: int
    last: int
    type: str
    subtype: str = ""


class GoldEvent(NamedTuple):
    first: int
    last: int
    type: str
    arguments: tuple[tuple[str, Entity], ...] = ()
    """Each argument's role and mention."""
    extent: tuple[int, int] | None = None
    """The words that tell of the event, where the corpus marks them."""


class Annotated(NamedTuple):
    """A sentence of an annotated corpus."""

    document: str
    id: str
    words: tuple[str, ...]
    events: tuple[GoldEvent, ...] = ()
    entities: tuple[Entity, ...] | None = None
    """None where the corpus marks no entities."""
