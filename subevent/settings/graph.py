"""Settings of the stages that build the graph."""

from typing import Annotated, Any, ClassVar

from pydantic import Field, NonNegativeInt, PositiveInt

from subevent.settings.section import Section

Share = Annotated[float, Field(ge=0, le=1)]
Memory = Annotated[str, Field(pattern=r"^\d+[mg]$")]


class DatabaseSettings(Section):
    heap: Memory = "1536m"
    page_cache: Memory = "512m"


class IngestSettings(Section):
    parser: str = "en_core_web_sm"
    add_nouns: tuple[str, ...] = ()
    block_nouns: tuple[str, ...] = ()
    refined: bool = True
    """Go beyond the paper: more patterns, names of several words, and the mending of trees and hits."""

    PAPER: ClassVar[dict[str, Any]] = {"parser": "stanza", "refined": False}


class CheckSettings(Section):
    seed_rule: bool = False
    """Take as candidates only the pairs that section 4.1 selects."""
    similarity: Share | None = None
    """The threshold of similarity edges. Unset, it is the value that links `density` of all phrase pairs."""
    density: Annotated[float, Field(gt=0, le=1)] = 0.01
    neighbours: NonNegativeInt | None = 10
    """Each phrase adds edges to at most this many others; 0 is no limit. None leaves it to the word vectors."""
    definitions: NonNegativeInt = 5
    rounds: Annotated[int, Field(ge=1, le=1000)] = 60
    runs: PositiveInt = 1
    label_share: Share = 0.3
    scorer: bool = True
    """Whether the shipped models judge statements and pairs. Without them, SLPA alone decides."""
    threshold: Share = 0.75
    relation_support: PositiveInt = 1
    """The believed statements that a `BEFORE` or `CAUSES` edge needs."""
    evidence: PositiveInt = 5
    """The most sentences that an edge lists."""

    PAPER: ClassVar[dict[str, Any]] = {
        "seed_rule": True,
        "neighbours": None,
        "scorer": False,
        "threshold": 0.5,
        "relation_support": 3,
    }
