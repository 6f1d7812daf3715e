"""Settings of the event detector."""

from typing import Any, ClassVar, Literal

from subevent.settings.graph import Share
from subevent.settings.section import Precision, Section


class DetectorSettings(Section):
    refined: bool = True
    """Train pass 3 on held-out matches, with features of the trigger's surroundings beside the anchor and score."""
    names: bool = False
    """Where a corpus marks no entities, type the names with the parser's recogniser, which doubles parsing time."""
    threshold: Share = 0.35
    """The probability at which a match is an event."""
    neighbours: tuple[Literal["wordnet", "vectors", "embeddings"], ...] = ("wordnet", "vectors", "embeddings")
    """Where to look for new triggers, beside the dictionary."""
    embeddings: str | None = None
    """A folder of exported event embeddings, or `shipped`. Unset, the project's own are used if it has them."""
    trigger_confidence: Share = 0.35
    """The confidence at which the automatic choice accepts a candidate trigger."""
    encoder: str = "FacebookAI/roberta-base"
    """The encoder whose features are used beside the patterns; empty for patterns alone."""
    precision: Precision = "auto"

    PAPER: ClassVar[dict[str, Any]] = {
        "refined": False,
        "names": True,
        "threshold": 0.5,
        "neighbours": (),
        "encoder": "",
        "precision": "float32",
    }
