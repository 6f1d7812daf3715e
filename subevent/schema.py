"""The columns of the tables that the project folder stores and that stages pass to each other.

In a table of pairs, `source` and `target` are an edge's two phrases: the parent and child, the earlier and later event,
or the cause and effect. The columns of pattern hits are `ingest.mining.HITS`.
"""

from typing import Any, NamedTuple

import polars as pl

Schema = dict[str, Any]

SENTENCES: Schema = {"id": pl.UInt64, "text": pl.String}
DOCUMENTS: Schema = {
    "id": pl.String,
    "title": pl.String,
    "date": pl.String,
    "sentences": pl.List(pl.UInt64),  # their ids, in the order of the text
    "columns": pl.List(pl.Struct({"name": pl.String, "value": pl.String})),  # those of `--keep`
}

NOUNS: Schema = {"noun": pl.String, "learnt": pl.Boolean, "hits": pl.Int64, "reason": pl.String}

PAIR: Schema = {"source": pl.String, "target": pl.String}
EVIDENCE: Schema = {
    "evidence": pl.List(pl.UInt64),  # sentence ids, the best first
    "spans": pl.List(
        pl.List(pl.Int32)
    ),  # for each sentence, the start and end of the source's trigger, then the target's
}

STATEMENTS: Schema = {
    "sentence": pl.UInt64,
    "relation": pl.String,  # subevent, before or causes
    **PAIR,
    "status": pl.String,  # stated or expected
    "pattern": pl.String,  # null if no pattern joins the two events
    "wording": pl.UInt64,
    "spans": pl.List(pl.Int32),
    "confidence": pl.Float64,  # the classifier's, for this sentence; null if it was not asked
}
BELIEVED = 0.5
"""The confidence from which a statement counts."""

IMPORTED_PAIRS: Schema = {
    "kind": pl.String,  # candidates, subevents, before or causes
    **PAIR,
    "counts": pl.List(pl.Int64),  # the hits of each containment pattern
    "support": pl.Int64,
    "confidence": pl.Float64,
}
VERDICTS: Schema = {**PAIR, "verdict": pl.Boolean}
JUDGED: Schema = {**PAIR, "sentences": pl.List(pl.UInt64)}  # those that stated the pair when it got its verdict
ACQUIRED: Schema = {**PAIR, "confidence": pl.Float64, "support": pl.Int64, **EVIDENCE}
CONCEPTS: Schema = {
    "name": pl.String,
    "words": pl.List(pl.String),  # its terms without their brackets, by which users find it
    "documents": pl.Int64,  # those that tell of it
    "prominence": pl.Float64,  # how much the corpus says of its steps, by which the main events are ranked
}
STEPS: Schema = {
    **PAIR,  # the names of the event's concept and the step's
    "step": pl.String,  # the wording that names the step within this event
    "documents": pl.Int64,
    "share": pl.Float64,
    "confidence": pl.Float64,
    "position": pl.Int64,
    "rank": pl.Int64,
    "wordings": pl.List(pl.String),
    "evidence": pl.List(pl.UInt64),
    "example": pl.String,
    "document": pl.String,
    "precedes": pl.List(pl.String),  # the other steps that statements within the event put after it
    "precedes_documents": pl.List(pl.Int64),  # how many documents say so of each
}
ACCEPTED_EDGES: Schema = {"relation": pl.String, **PAIR, "confidence": pl.Float64}


class Concepts(NamedTuple):
    """What the graph holds of concepts."""

    nodes: pl.DataFrame
    """As `CONCEPTS`."""
    wordings: pl.DataFrame
    """An event's phrase as `source`, and its concept's name as `target`."""
    steps: pl.DataFrame
    """As `STEPS`."""
