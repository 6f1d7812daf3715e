"""An event phrase as a small parse, so that patterns can give the graph's events their types."""

from collections.abc import Iterator
from itertools import accumulate

from subevent import wordnet
from subevent.ingest.tokens import Parse
from subevent.phrase import PARTICLES, PREPOSITIONS, Phrase


def phrase_parses(phrase: Phrase) -> Iterator[Parse]:
    """The phrase with its trigger as a verb and as a noun, where it can be either; the likelier first.

    A negated phrase has none: "not [attack]" is no attack.
    """
    if phrase.negated:
        return
    as_verb, as_noun = wordnet.uses(phrase.trigger, "v"), wordnet.uses(phrase.trigger, "n")
    nominal = not phrase.before and (not phrase.after or phrase.after[0] in PREPOSITIONS)
    if nominal and (not as_verb or (as_noun and phrase.after[:1] in ((), ("of",)))):
        yield _parse(phrase, "NOUN")
        if as_verb:
            yield _parse(phrase, "VERB")
    else:
        yield _parse(phrase, "VERB")
        if nominal and as_noun:
            yield _parse(phrase, "NOUN")


def _parse(phrase: Phrase, kind: str) -> Parse:
    words, trigger = list(phrase.words), phrase.position
    last = len(words) - 1
    oblique = bool(PREPOSITIONS.intersection(phrase.after[:-1]))
    tokens = []
    for i, word in enumerate(words):
        if i == trigger:
            tokens.append((kind, -1, "root"))
        elif i < trigger:
            subject = len(phrase.before) - 1
            head = subject if i < subject else trigger
            tokens.append(("NOUN", head, "nsubj" if i == subject else "compound"))
        elif word in PREPOSITIONS and i < last:
            tokens.append(("ADP", last, "case"))
        elif word in PARTICLES:
            tokens.append(("ADP", trigger, "compound:prt"))
        elif i < last:
            tokens.append(("NOUN", last, "compound"))
        else:
            tokens.append(("NOUN", trigger, "obj" if not oblique else "obl" if kind == "VERB" else "nmod"))
    pos, heads, deps = zip(*tokens, strict=True)
    starts = [0, *accumulate(len(word) + 1 for word in words[:-1])]
    return Parse(phrase.name, starts, words, words, list(pos), list(heads), list(deps))
