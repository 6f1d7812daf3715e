"""Settings of the contextual classifier and acquisition."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from subevent.settings.graph import Share
from subevent.settings.section import Precision, Section

SELECTING = {"acquire", "model", "selection", "threshold", "votes", "scoring_precision"}
"""The settings that training does not read."""


class ClassifierSettings(Section):
    acquire: bool = False
    """Whether `build` and `train classifier` train the paper's classifier, and `build` adds the pairs that it finds."""
    model: str | None = None
    """A trained classifier's folder, or another project's, to use in place of training one."""
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A hub name or a folder."""

    fewest_seeds: Annotated[int, Field(ge=10)] = 200
    """The number of seeds with a sentence below which nothing is trained."""
    contexts: PositiveInt = 20
    """The most sentences of one pair, in training and in its vote."""
    negatives: PositiveFloat = 5.0
    """Sentences of unrelated pairs for each positive one."""
    relation_hits: PositiveInt = 1
    """The pattern hits that make a temporal or causal pair a negative."""
    doubted: NonNegativeFloat = 0.5
    """Pattern hits that the scorer all but rules out, as further negatives for each positive."""
    plausible: Share = 0.5
    """A pair to which the scorer gives more confidence than this, either way round, is not used as a negative."""

    budget: NonNegativeInt = 60_000
    """Training stops after this many sentences, over all epochs; 0 is no limit."""
    epochs: PositiveInt = 3
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 2e-4
    decay: bool = True
    """Warm the learning rate up, then lower it to nothing."""
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.1
    encoder_dropout: bool = False
    """Whether the encoder's own dropout is on, beside the head's. It costs a quarter of the time on a CPU."""
    frozen_layers: NonNegativeInt = 2
    """The encoder's lowest layers, which are not trained. Nor are its embeddings, unless this is 0."""
    max_tokens: Annotated[int, Field(ge=8, le=512)] = 48
    margin: NonNegativeInt = 8
    """The most tokens kept before the first trigger and after the second."""
    fit_cut: bool = True
    """Label a sentence from the probability with the best held-out F1, not by the likeliest class."""
    training_precision: Precision = "auto"
    scoring_precision: Literal[Precision, "int8"] = "auto"

    pattern_hits: PositiveInt = 1
    """The hits that make a pair a candidate."""
    same_triggers: bool = True
    """Also take as candidates two events of one sentence that have a seed's triggers."""
    selection: Literal["confidence", "majority"] = "confidence"
    threshold: Share = 0.85
    """The confidence that a new pair needs, if selection is by confidence."""
    votes: PositiveInt = 1
    """The sentences that must be labelled as showing the relation."""

    @property
    def in_use(self) -> bool:
        return self.acquire or self.model is not None

    PAPER: ClassVar[dict[str, Any]] = {
        "acquire": True,
        "encoder": "google-bert/bert-base-uncased",
        "relation_hits": 3,
        "doubted": 0.0,
        "plausible": 1.0,
        "budget": 0,
        "batch_size": 16,
        "learning_rate": 1e-5,
        "decay": False,
        "dropout": 0.5,
        "encoder_dropout": True,
        "frozen_layers": 0,
        "max_tokens": 128,
        "margin": 128,
        "fit_cut": False,
        "training_precision": "float32",
        "scoring_precision": "float32",
        "pattern_hits": 2,
        "same_triggers": False,
        "selection": "majority",
        "votes": 3,
    }
