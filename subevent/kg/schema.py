"""The graph's labels and relationship types.

Namespaces, constraints, ownership checks, exports and withdrawal all follow these tables, so a new label or type needs
only a line here.
"""

import re
from typing import NamedTuple

from subevent.cypher import statement, statements

PUBLISH = "publish"
"""The stage that writes the events and their edges, to which the other stages add."""


class Label(NamedTuple):
    key: str
    """The unique property."""
    stage: str
    """The stage that writes these nodes."""
    content: tuple[str, ...] = ()
    """The properties that a retracted node loses if it has to stay, because a user has added something to it."""
    naming: tuple[str, ...] = ()
    """The properties that such a node keeps, beside its key."""


class Relationship(NamedTuple):
    start: str
    end: str
    stage: str
    """The stage that writes these edges."""

    @property
    def ends(self) -> tuple[str, str]:
        return self.start, self.end


LABELS = {
    "Event": Label("phrase", PUBLISH, ("mentions", "communities", "embedding"), naming=("name", "trigger")),
    "Definition": Label("synset", PUBLISH, ("gloss", "communities")),
    "EventType": Label("name", "types"),
    "Concept": Label("name", PUBLISH, ("words", "documents", "prominence")),
    "Sentence": Label("id", PUBLISH, ("text",)),
    "Document": Label("id", PUBLISH, ("title", "date")),
}
RELATIONSHIPS = {
    "CANDIDATE": Relationship("Event", "Event", PUBLISH),
    "HAS_SUBEVENT": Relationship("Event", "Event", PUBLISH),
    "SIMILAR_TO": Relationship("Event", "Event", PUBLISH),
    "BEFORE": Relationship("Event", "Event", PUBLISH),
    "CAUSES": Relationship("Event", "Event", PUBLISH),
    "KIND_OF": Relationship("Event", "Event", PUBLISH),
    "DEFINED_BY": Relationship("Event", "Definition", PUBLISH),
    "SUGGESTS": Relationship("Definition", "Event", PUBLISH),
    "OF_TYPE": Relationship("Event", "EventType", "types"),
    "WORDING_OF": Relationship("Event", "Concept", PUBLISH),
    "HAS_STEP": Relationship("Concept", "Concept", PUBLISH),
    "IN": Relationship("Sentence", "Document", PUBLISH),
}
ADDED_PROPERTIES = {"embedding": "embeddings"}
"""The properties that a stage sets on another stage's nodes, each with that stage."""

MARKER = "Project"
"""The label of the one node that says whose graph this is."""
KEYS = {name: label.key for name, label in LABELS.items()} | {MARKER: "id"}
STAGE_OF = {name: table[name].stage for table in (LABELS, RELATIONSHIPS) for name in table} | ADDED_PROPERTIES


def index_definitions() -> list[str]:
    """Return the statements that create every constraint and index but the vector index."""
    constraints = (
        statement("project/create_constraint", name=_snake_case(label), label=label, key=key).strip()
        for label, key in KEYS.items()
    )
    return [*constraints, *statements("indexes")]


def pattern(name: str) -> str:
    """Return the pattern that binds `x` to each node of a label or edge of a type."""
    return f"()-[x:{name}]->()" if name in RELATIONSHIPS else f"(x:{name})"


def _snake_case(label: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", label).lower()
