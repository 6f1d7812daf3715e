"""The one token form that every parser is adapted to and every rule is written over."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Parse:
    """A sentence in basic Universal Dependencies, as parallel lists with an entry for each token."""

    text: str
    starts: list[int]
    """Character offsets into `text`."""
    words: list[str]
    """The tokens in ordinary case and spelling, which may not be those of `text`."""
    lemmas: list[str]
    """Lower case."""
    pos: list[str]
    """Universal tags: `NOUN`, `PROPN`, `VERB`, `AUX` and so on."""
    heads: list[int]
    """The index of each token's head; -1 for a root."""
    deps: list[str]
    """`nsubj`, `nsubj:pass`, `obj`, `obl`, `obl:agent`, `nmod`, `case`, `compound:prt` and so on."""
    names: list[str] | None = None
    """For a token inside a name, one of `phrase.NAME_TYPES`, else "". None until names have been recognised."""
    document_names: dict[str, str] = field(default_factory=dict, compare=False)
    """The types that the sentence's documents give to some capitalised words."""
    facts: dict[int, tuple[str, bool]] = field(default_factory=dict, init=False, repr=False, compare=False)
    """What `factuality.fact` has worked out so far, by token."""
    _children: list[list[int]] | None = field(default=None, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        """Make a root of any token that closes a cycle. Adapting an odd parse can leave one, and no rule expects it."""
        reached_from = [-1] * len(self.heads)
        for start in range(len(self.heads)):
            token = start
            while token >= 0 and reached_from[token] < 0:
                reached_from[token], token = start, self.heads[token]
            if token >= 0 and reached_from[token] == start:
                self.heads[token], self.deps[token] = -1, "root"

    def children(self, head: int, *deps: str) -> list[int]:
        """The dependents of a token in text order; only those with one of `deps`, if any are given."""
        if self._children is None:
            self._children = [[] for _ in self.heads]
            for child, parent in enumerate(self.heads):
                if parent >= 0:
                    self._children[parent].append(child)
        children = self._children[head]
        if not (deps and children):
            return [*children]
        found, roles = [], self.deps
        for child in children:  # the rules' commonest call, so it is spared a comprehension's frame
            if roles[child] in deps:
                found.append(child)
        return found

    def child(self, head: int, *deps: str) -> int | None:
        found = self.children(head, *deps)
        return found[0] if found else None

    def attach(self, token: int, head: int, dep: str) -> None:
        """Give a token another head, unless that would close a cycle."""
        if not self.is_under(head, token):
            self.heads[token], self.deps[token], self._children = head, dep, None

    def is_under(self, token: int, ancestor: int) -> bool:
        """Whether a token is another one, or depends on it through any number of steps."""
        while token not in (ancestor, -1):
            token = self.heads[token]
        return token == ancestor

    def span(self, token: int) -> tuple[int, int]:
        """A token's character offsets in `text`, end exclusive."""
        start, word = self.starts[token], self.words[token]
        end = start + len(word)
        return start, end + ("-" in self.text[start:end] and "-" not in word)  # "take-off" is read as "takeoff"
