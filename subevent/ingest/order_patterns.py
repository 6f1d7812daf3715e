"""The ways of saying that one event precedes or causes another which the default preset adds to the paper's."""

from collections.abc import Iterator
from itertools import pairwise

from subevent.ingest import event_kinds, refinements
from subevent.ingest.arguments import of_object, preposition
from subevent.ingest.factuality import UNCHANGING_VERBS
from subevent.ingest.fragments import is_past
from subevent.ingest.lexicon import Lexicon
from subevent.ingest.links import LATER, Link, conjuncts, introduced
from subevent.ingest.tokens import Parse

# The words that introduce the dependent event: its relation, and whether the dependent is the source.
_INTRODUCERS = {"prior to": ("before", False), "subsequent to": ("before", True), "owing to": ("causes", True)}
_SHORTEST_CHAIN = 3


def links(parse: Parse, nouns: Lexicon) -> Iterator[Link]:
    for token, dep in enumerate(parse.deps):
        if dep in ("obl", "nmod", "advcl", "acl"):
            word = preposition(parse, token)
            if word in _INTRODUCERS:
                yield from introduced(parse, token, _INTRODUCERS[word][0], word, _INTRODUCERS[word][1], nouns)
            elif (word, parse.lemmas[token]) == ("as", "result") and of_object(parse, token) is not None:
                yield from introduced(parse, token, "causes", "result of", True, nouns)
        if parse.pos[token] == "VERB":
            if dep != "conj" or parse.pos[parse.heads[token]] != "VERB":
                yield from _chain(parse, token, nouns)
            if parse.words[token] == "followed":
                yield from _followed_by(parse, token, nouns)


def _chain(parse: Parse, first: int, nouns: Lexicon) -> Iterator[Link]:
    """Link each conjoined verb to the next, if that has "then" or the like, or if they tell a story of three steps."""
    verbs = [first]
    for verb in verbs:
        verbs += [i for i in parse.children(verb, "conj") if parse.pos[i] == "VERB"]
    verbs.sort()
    steps = [verb for verb in verbs if _is_step(parse, verb)]
    for earlier, later in pairwise(verbs):
        between = set(parse.lemmas[earlier + 1 : later])
        marked = any(parse.lemmas[i] in LATER for i in parse.children(later, "advmod"))
        told = len(steps) >= _SHORTEST_CHAIN and earlier in steps and later in steps
        if between.isdisjoint(("or", "nor", "also", "simultaneously", "previously")) and (marked or told):
            ends = (refinements.meant_event(parse, verb, nouns) for verb in (earlier, later))
            yield Link("before", "then" if marked else "chain", next(ends), next(ends))


def _is_step(parse: Parse, verb: int) -> bool:
    """Whether a verb is a physical action in the simple past. Passives and new subjects mostly make a list."""
    word = parse.words[verb].lower()
    listed = parse.children(verb, "aux", "aux:pass") or parse.deps[verb] == "acl"
    return (is_past(word) or word in UNCHANGING_VERBS) and not listed and event_kinds.is_physical(parse.lemmas[verb])


def _followed_by(parse: Parse, verb: int, nouns: Lexicon) -> Iterator[Link]:
    subject, agent = parse.child(verb, "nsubj:pass"), parse.child(verb, "obl:agent")
    earlier = parse.heads[verb] if subject is None or parse.pos[subject] == "PRON" else subject
    if agent is not None and earlier >= 0:
        for later in conjuncts(parse, agent, nouns):
            yield Link("before", "followed by", refinements.meant_event(parse, earlier, nouns), later, verb)
