"""What a parse says about event mentions and their pairs, as named cues."""

from collections.abc import Mapping
from dataclasses import dataclass

from subevent import wordnet
from subevent.ingest.tokens import Parse
from subevent.models.common.mentions import ancestry, head_token
from subevent.models.relations.document import EventDocument

_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "NUM"})
_LONGEST_PATH = 6


@dataclass(frozen=True, slots=True)
class Head:
    """The word that heads an event mention, in the parse of its sentence."""

    parse: Parse
    token: int

    @property
    def lemma(self) -> str:
        return self.parse.lemmas[self.token]

    @property
    def ancestry(self) -> list[int]:
        return ancestry(self.parse, self.token)

    def family(self) -> set[str]:
        """The lemma, with the verbs of a noun or the nouns of a verb: `kill` and `killing` are one event."""
        if self.parse.pos[self.token] == "VERB":
            return {self.lemma, *wordnet.derivations(self.lemma, "v", "n")}
        return {self.lemma, *wordnet.derivations(self.lemma, "n", "v")}

    def arguments(self) -> set[str]:
        """The content words within two arcs below."""
        near = self.parse.children(self.token)
        near += [below for child in near for below in self.parse.children(child)]
        return {self.parse.lemmas[token] for token in near if self.parse.pos[token] in _CONTENT}

    def sentence_words(self) -> set[str]:
        return {lemma for lemma, pos in zip(self.parse.lemmas, self.parse.pos, strict=True) if pos in _CONTENT}


def heads(document: EventDocument, parses: Mapping[int, Parse]) -> list[Head]:
    """The highest token of each mention. `parses` has each sentence that holds one, by index."""
    found = []
    for index, mention in enumerate(document.mentions):
        parse, (_, (start, end)) = parses[mention.sentence], document.in_sentence(index)
        found.append(Head(parse, head_token(parse, start, end)))
    return found


def mention_cues(head: Head) -> list[str]:
    parse, token = head.parse, head.token
    helpers = parse.children(token, "aux", "aux:pass", "det", "case", "mark")
    return [
        f"pos {parse.pos[token]}",
        f"dep {parse.deps[token]}",
        f"depth {min(len(head.ancestry), 5)}",
        *(f"with {parse.words[helper].lower()}" for helper in helpers),
        *(f"has {dep}" for dep in sorted({parse.deps[child] for child in parse.children(token)})),
    ]


def path_cues(first: Head, second: Head) -> list[str]:
    """The dependency path between two mentions of one sentence: its shape, its arcs and the words that mark them."""
    parse, rising, falling = first.parse, first.ancestry, second.ancestry
    up, down = [t for t in rising if t not in falling], [t for t in falling if t not in rising]
    cues = [f"shape {min(len(up), 3)} {min(len(down), 3)}", f"length {min(len(up) + len(down), _LONGEST_PATH + 1)}"]
    if len(up) + len(down) <= _LONGEST_PATH:
        for side, tokens in (("up", up), ("down", down)):
            cues += [f"{side} {parse.deps[token]}" for token in tokens]
            cues += [f"{side} by {parse.lemmas[m]}" for token in tokens for m in parse.children(token, "case", "mark")]
            cues += [f"{side} top {parse.deps[token]}" for token in tokens[-1:]]
    if second.token - first.token <= 8:
        between = range(first.token + 1, second.token)
        cues += [f"between {parse.lemmas[token]}" for token in between if parse.pos[token] not in _CONTENT]
    return cues
