"""Settings of the event embeddings."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from subevent.settings.section import Section

Interaction = Literal["transe", "transh", "pairre", "distmult", "rescal", "hole"]


class EmbeddingSettings(Section):
    start: Literal["shipped", "random"] = "shipped"
    """The weights that training starts from. The shipped ones fit only the default word vectors and sizes."""
    members: Annotated[int, Field(ge=1, le=16)] = 4
    """BiLSTMs that are trained apart; a phrase's vector is all of theirs in a row."""
    hidden_size: PositiveInt = 64
    """The size of each direction of a BiLSTM."""
    output_size: Annotated[int, Field(ge=1, le=256)] = 64
    """The length of each member's vector. Neo4j indexes at most 4,096 numbers."""
    epochs: PositiveInt = 10
    patience: NonNegativeInt = 3
    """Stop after this many epochs without a better validation MRR; 0 always runs `epochs`."""
    batch_size: PositiveInt = 512
    negatives: NonNegativeInt = 256
    """Phrases drawn for each side of a batch, as negatives beside the batch's own."""
    loss: Literal["softmax", "margin"] = "softmax"
    learning_rate: PositiveFloat = 0.008
    weight_decay: NonNegativeFloat = 0.7
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.1
    interaction: Interaction = "transe"
    relations: tuple[Literal["before", "causes"], ...] = ()
    """Further relations to train on, beside subevents."""
    test_edges: NonNegativeInt = 3000
    """Edges held out for the report, at most a ninth of all; 0 skips the report and its training run."""
    vocabulary: NonNegativeInt = 300_000
    """The encoder keeps the vectors of the first so many lower-case words, beside those of the graph's words."""

    PAPER: ClassVar[dict[str, Any]] = {
        "start": "random",
        "members": 1,
        "hidden_size": 50,
        "output_size": 100,
        "epochs": 20,
        "patience": 0,
        "loss": "margin",
        "weight_decay": 0.1,
    }
