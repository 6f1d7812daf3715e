"""Settings of implicit discourse relation classification."""

from typing import Any, ClassVar

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from subevent.settings.section import Precision, Section

WORD_VECTORS = "vectors"


class DiscourseSettings(Section):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    """What gives each word its vector: a frozen text encoder, or `vectors` for the project's word vectors."""
    hidden_size: PositiveInt = 48
    """The size of each direction of both BiLSTMs."""
    epochs: PositiveInt = 6
    learning_rate: PositiveFloat = 3e-3
    regulariser: NonNegativeFloat = 0.01
    """The weight of the subevent regulariser in the loss."""
    balance: NonNegativeFloat = 0.7
    """How far to offset the senses' frequencies: 0 favours accuracy, and 1 the rare senses."""
    seeds: PositiveInt = 3
    precision: Precision = "auto"

    PAPER: ClassVar[dict[str, Any]] = {
        "encoder": WORD_VECTORS,
        "hidden_size": 300,
        "epochs": 20,
        "learning_rate": 5e-4,
        "balance": 0.0,
        "precision": "float32",
    }
