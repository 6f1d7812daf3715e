"""A sentence as patterns see it: anchors, entity mentions, and the two kinds of path between them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from subevent import wordnet
from subevent.ingest.entity_types import name_type
from subevent.ingest.tokens import Parse
from subevent.models.detector.records import Entity, GoldEvent
from subevent.phrase import PERSONAL_PRONOUNS

MAX_ARCS = 4
MAX_CHUNKS = 4
CHUNKS = "…"
"""What a chunk path starts with."""
NOUNS = frozenset({"NOUN", "PROPN"})

Reach = dict[str, list[int]]
"""The head tokens of the mentions at the end of each path."""

_NOMINAL = NOUNS | {"PRON", "NUM"}
_INSIDE_A_NAME = frozenset({"compound", "flat", "nummod"})
_OUTSIDE_CHUNK_PATHS = frozenset({"DET", "ADV", "ADJ", "AUX", "NUM"})
_QUOTES = frozenset({'"', "'", "``", "''", "“", "”"})
_ACTIVE = {"nsubj:pass": "obj", "obl:agent": "nsubj"}
_ARGUMENT_ARCS = frozenset({"nsubj", "obj", "iobj", "obl", "nmod", "xcomp", "compound"})
_MODIFIER_ARCS = frozenset({"acl", "amod", "compound"})
_PEOPLE = PERSONAL_PRONOUNS | {"his", "their", "my", "our", "your", "who", "whom"}
_SUPERSENSE_TYPES = {
    "noun.person": "person",
    "noun.group": "organization",
    "noun.location": "location",
    "noun.time": "date",
    "noun.quantity": "number",
}


class EntityMention(NamedTuple):
    type: str
    subtype: str
    head: str


def anchor(lemma: str, pos: str) -> str:
    """The key of a trigger: its lemma, with `/n` for a noun."""
    return f"{lemma}/n" if pos in NOUNS else lemma


def lemma_and_pos(key: str) -> tuple[str, wordnet.Pos]:
    return (key[:-2], "n") if key.endswith("/n") else (key, "v")


class Context:
    """`entities` are a corpus's own; without them, every name, noun and pronoun of the parse is a mention.

    The parse's recognised names count only with `names`, so that a detector always sees what it was trained on.
    """

    def __init__(self, parse: Parse, entities: Sequence[Entity] | None = None, names: bool = False) -> None:
        self._names = parse.names if names else None
        self.parse = parse
        self.entities = entities
        self.anchors = [
            anchor(_singular(lemma) if pos == "PROPN" else lemma, pos)
            for lemma, pos in zip(parse.lemmas, parse.pos, strict=True)
        ]
        self._mentions: dict[int, EntityMention] | None = None
        self._reach: dict[tuple[int, int], Reach] = {}

    @property
    def mentions(self) -> dict[int, EntityMention]:
        """The entity mentions, by head token."""
        if self._mentions is None:
            parse = self.parse
            if self.entities is None:
                names = self._names or [""] * len(parse.pos)
                self._mentions = {
                    i: _mention(parse.lemmas[i], pos, names[i])
                    for i, pos in enumerate(parse.pos)
                    if pos in _NOMINAL and (pos == "NOUN" or parse.deps[i] not in _INSIDE_A_NAME)
                }
            else:
                heads = [(self.head(entity), entity) for entity in self.entities]
                self._mentions = {
                    i: EntityMention(name_type(entity.type), f"{entity.type}:{entity.subtype}", parse.lemmas[i])
                    for i, entity in heads
                }
        return self._mentions

    def head(self, span: Entity) -> int:
        inside = range(span.first, span.last + 1)
        return next((i for i in reversed(inside) if self.parse.heads[i] not in inside), span.last)

    def arguments(self, event: GoldEvent) -> dict[int, str]:
        """The role of each argument's head token: as annotated, or else its relation to the trigger in the parse."""
        if self.entities is not None:
            return {self.head(entity): role for role, entity in event.arguments}
        parse, trigger = self.parse, event.first
        roles = {i: role for i in parse.children(trigger) if (role := self.arc(i)).split(":")[0] in _ARGUMENT_ARCS}
        if parse.deps[trigger].split(":")[0] in _MODIFIER_ARCS:
            roles[parse.heads[trigger]] = "modified"
        return {i: role for i, role in roles.items() if i in self.mentions}

    def arc(self, token: int) -> str:
        """A token's relation to its head, with its preposition, and as in the active voice."""
        label = self.parse.deps[token]
        if label in ("obl", "nmod") and (case := self.parse.child(token, "case")) is not None:
            return f"{label}:{self.parse.lemmas[case]}"
        return _ACTIVE.get(label, label)

    def reach(self, token: int, arcs: int = MAX_ARCS) -> Reach:
        """The dependency paths from a token, and the chunk paths on its left and right."""
        if (token, arcs) not in self._reach:
            found: Reach = {}
            self._dependency_paths(token, -1, "", arcs, found)
            self._chunk_paths(token, range(token - 1, -1, -1), f"{CHUNKS}left", found)
            self._chunk_paths(token, range(token + 1, len(self.anchors)), f"{CHUNKS}right", found)
            self._reach[token, arcs] = found
        return self._reach[token, arcs]

    def _dependency_paths(self, token: int, before: int, path: str, arcs: int, found: Reach) -> None:
        """`>` goes down an arc and `<` up; a path names the words that it passes through."""
        parse, mentions = self.parse, self.mentions
        head = parse.heads[token]
        for step in (*parse.children(token), head):
            if step == before or step < 0:
                continue
            if step not in mentions and (arcs == 1 or not parse.children(step)):
                continue
            longer = f"{path}<{self.arc(token)}" if step == head else f"{path}>{self.arc(step)}"
            if step in mentions:
                found.setdefault(longer, []).append(step)
            if arcs > 1:
                self._dependency_paths(step, token, f"{longer} {parse.lemmas[step]} ", arcs - 1, found)

    def _chunk_paths(self, token: int, outward: range, path: str, found: Reach) -> None:
        """The chunk heads passed on the way, with `_` for another mention, so that a match stops where they differ."""
        parse, mentions, chunks = self.parse, self.mentions, 0
        for i in outward:
            if i in mentions:
                found[path] = [i]
                path += " _"
            elif parse.pos[i] in _OUTSIDE_CHUNK_PATHS or parse.deps[i] in _INSIDE_A_NAME or parse.words[i] in _QUOTES:
                continue
            else:
                path += f" {parse.lemmas[i]}"
            if (chunks := chunks + 1) > MAX_CHUNKS:
                return


class TrainingSentence(NamedTuple):
    context: Context
    events: tuple[GoldEvent, ...]
    document: str = ""


@lru_cache(maxsize=1 << 16)
def _singular(name: str) -> str:
    """Parsers leave "the Punic Wars" as it is."""
    return wordnet.noun_lemma(name) if name.endswith("s") else name


@lru_cache(maxsize=1 << 16)
def _mention(lemma: str, pos: str, name: str) -> EntityMention:
    if name or pos == "PROPN":
        return EntityMention(name or "name", "name", lemma)
    if pos == "NUM":
        return EntityMention("date" if len(lemma) == 4 and lemma.isdigit() else "number", "name", lemma)
    if pos == "PRON":
        return EntityMention("person" if lemma in _PEOPLE else "misc", "pronoun", lemma)
    supersense = next((sense.supersense for sense in wordnet.senses(lemma, "n")), "")
    return EntityMention(_SUPERSENSE_TYPES.get(supersense, "misc"), supersense, lemma)
