"""The containment patterns of section 4.1, and the temporal and causal ones of footnote 9."""

from collections.abc import Iterator

from subevent.ingest.arguments import preposition
from subevent.ingest.lexicon import Lexicon
from subevent.ingest.links import Link, conjuncts, introduced, is_excluded
from subevent.ingest.tokens import Parse

CONTAINMENT = ("during", "in", "amid", "throughout", "including", "within")

# A word that introduces the dependent event: its relation, and whether the dependent is the source.
_INTRODUCERS = {word: ("subevent", word != "including") for word in CONTAINMENT} | {
    "following": ("before", True),
    "after": ("before", True),
    "before": ("before", False),
    "due to": ("causes", True),
    "because of": ("causes", True),
}
# A causal verb and the preposition of its complement: the pattern, and whether the subject is the cause.
_CAUSAL_VERBS = {
    ("lead", "to"): ("lead to", True),
    ("result", "in"): ("result in", True),
    ("result", "from"): ("result from", False),
    ("cause", ""): ("cause", True),
    ("cause", "by"): ("cause by", False),
}


def links(parse: Parse, nouns: Lexicon) -> Iterator[Link]:
    for token, dep in enumerate(parse.deps):
        if dep in ("obl", "nmod", "advcl", "acl", "conj"):
            word = preposition(parse, token).replace("amidst", "amid")
            in_verb = word == "in" and (parse.pos[token] == "VERB" or parse.lemmas[parse.heads[token]] == "result")
            if word in _INTRODUCERS and not in_verb:
                relation, dependent_is_source = _INTRODUCERS[word]
                yield from introduced(parse, token, relation, word, dependent_is_source, nouns)
        if parse.pos[token] == "VERB" and parse.lemmas[token] in ("lead", "result", "cause"):
            yield from _causal(parse, token, nouns)


def _causal(parse: Parse, verb: int, nouns: Lexicon) -> Iterator[Link]:
    subject = parse.child(verb, "nsubj", "nsubj:pass", "csubj")
    if (subject is None or parse.lemmas[subject] in ("which", "that")) and parse.deps[verb][:3] in ("acl", "adv"):
        subject = parse.heads[verb]
    if subject is None or (parse.lemmas[verb] == "lead" and parse.children(verb, "obj")):  # "led police to the theft"
        return
    subjects = [*conjuncts(parse, subject, nouns)][: 1 if parse.pos[subject] == "VERB" else None]
    complements = parse.children(verb, "obj", "obl", "obl:agent", "ccomp", "xcomp")
    complements += [i for each in complements for i in parse.children(each, "conj") if preposition(parse, i)]
    for complement in (i for i in complements if not is_excluded(parse, i)):
        word = "" if parse.deps[complement] in ("ccomp", "xcomp") else preposition(parse, complement)
        if found := _CAUSAL_VERBS.get((parse.lemmas[verb], word)):
            pattern, subject_is_cause = found
            for outer in subjects:
                for inner in conjuncts(parse, complement, nouns):
                    yield Link("causes", pattern, *((outer, inner) if subject_is_cause else (inner, outer)), verb)
