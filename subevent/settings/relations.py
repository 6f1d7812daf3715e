"""Settings of relation identification."""

from typing import Any, ClassVar, Literal

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from subevent.settings.section import Precision, Section


class RelationSettings(Section):
    recipe: Literal["document", "pair"] = "document"
    """Encode each document once with a frozen encoder, or fine-tune the encoder pair by pair."""
    encoder: str = "FacebookAI/roberta-base"
    authors_labels: bool = False
    """Follow the authors' code: temporal containment is a subevent relation, and HiEve has no coreferent pairs."""
    epochs: PositiveInt = 10
    """The most that are tried."""
    final_epochs: NonNegativeInt = 3
    """Once epochs and thresholds are chosen, train this many more with the validation part included."""
    learning_rate: PositiveFloat = 3e-3
    consistent: bool = True
    """Decode each document's links together, so that they have no cycle and a subevent's subevent is one too."""
    seeds: PositiveInt = 3
    precision: Precision = "auto"

    PAPER: ClassVar[dict[str, Any]] = {
        "recipe": "pair",
        "encoder": "google-bert/bert-base-uncased",
        "authors_labels": True,
        "epochs": 4,
        "final_epochs": 0,
        "learning_rate": 2e-5,
        "consistent": False,
        "precision": "float32",
    }
