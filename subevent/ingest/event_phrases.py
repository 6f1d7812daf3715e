"""Verb and noun event phrases from a parse (subevent paper, Appendix A).

These raise `arguments.NamesNeeded` if a phrase holds a name and the parse's names have not been recognised.
"""

from dataclasses import replace
from typing import NamedTuple

from subevent import wordnet
from subevent.ingest.arguments import argument_word, is_denied, patient_and_agent, preposition, whole_word
from subevent.ingest.lexicon import eventness, wordnet_event_nouns
from subevent.ingest.tokens import Parse
from subevent.phrase import PREPOSITIONS, Phrase

POSSESSION_VERBS = frozenset("be have own contain possess belong include comprise consist lack".split())
LIGHT_VERBS = frozenset("do make take give get put keep let".split())

_RELATING = frozenset("during amid throughout within before after since until despite as".split())
_TIMES = frozenset("date day week month year night morning afternoon evening weekend hour time".split())
# In a name such as "Hurricane Katrina" or "World War II" these are the event, although they are not the head.
_NAMING = frozenset("war hurricane typhoon cyclone storm operation".split())
_CAPITALISED_SHARE = 0.55


class Event(NamedTuple):
    token: int
    phrase: Phrase


def events(parse: Parse, nouns: frozenset[str]) -> list[Event]:
    """Every event of a sentence, in text order."""
    found = (event_at(parse, token, nouns) for token in range(len(parse.words)))
    return sorted({event.token: event for event in found if event}.values())


def trigger_at(parse: Parse, token: int, nouns: frozenset[str]) -> int | None:
    """The trigger of the event that a token heads, if it heads one. Needs no names."""
    pos, dep, lemma = parse.pos[token], parse.deps[token], parse.lemmas[token]
    if pos == "VERB":
        if dep in ("amod", "case", "mark", "compound", "fixed") or lemma in POSSESSION_VERBS:
            return None
        if lemma in LIGHT_VERBS and patient_and_agent(parse, token)[0] is None and not _particles(parse, token):
            return None
        return token if lemma.isalpha() and (len(lemma) > 4 or wordnet.senses(lemma, "v")) else None
    if dep in ("compound", "flat", "amod", "fixed"):
        return None
    if pos in ("NOUN", "PROPN") and (noun := whole_word(parse, token)) in nouns:
        capitalised = pos == "PROPN" and bool(wordnet.senses(noun, "n"))
        if not capitalised or eventness(noun) >= _CAPITALISED_SHARE:
            return token
    if pos in ("PROPN", "NUM"):
        parts = parse.children(token, "compound")
        return next((i for i in parts if parse.lemmas[i] in _NAMING and parse.lemmas[i] in nouns), None)
    return None


def possible_nouns(parse: Parse) -> list[str]:
    """Every word that `trigger_at` may look for among the event nouns."""
    nouns = {whole_word(parse, token) for token, pos in enumerate(parse.pos) if pos in ("NOUN", "PROPN")}
    return sorted(nouns.union(_NAMING.intersection(parse.lemmas)))


def event_at(parse: Parse, token: int, nouns: frozenset[str]) -> Event | None:
    trigger = trigger_at(parse, token, nouns)
    return None if trigger is None else Event(trigger, mention_phrase(parse, trigger, nouns))


def mention_phrase(parse: Parse, token: int, nouns: frozenset[str] | None = None) -> Phrase:
    """The phrase of a token that is known to be a trigger, whatever its part of speech."""
    nouns = wordnet_event_nouns() if nouns is None else nouns
    if parse.pos[token] in ("VERB", "AUX"):
        phrase = _verb_phrase(parse, token, nouns)
    else:
        negation = ("not",) if is_denied(parse, token) else ()
        phrase = Phrase(whole_word(parse, token), negation, _prepositional_phrase(parse, token, nouns))
    trigger = "".join(c for c in phrase.trigger if c.isalnum() or c == "-") or "misc"
    # Spelt as an imported or typed phrase would be, whatever lemmas the parser gave.
    return Phrase.parse(str(replace(phrase, trigger=trigger)))


def _verb_phrase(parse: Parse, verb: int, nouns: frozenset[str]) -> Phrase:
    """With the patient, else the agent, else a prepositional phrase."""
    patient, agent = patient_and_agent(parse, verb)
    negated = _is_negated(parse, verb) or any(i is not None and is_denied(parse, i) for i in (patient, agent))
    trigger, negation, particles = parse.lemmas[verb], ("not",) if negated else (), _particles(parse, verb)
    if patient is not None and (word := argument_word(parse, patient)):
        return Phrase(trigger, negation, (*particles, word))
    if agent is not None and (word := argument_word(parse, agent)):
        return Phrase(trigger, (word, *negation), particles)
    return Phrase(trigger, negation, particles + _prepositional_phrase(parse, verb, nouns))


def _particles(parse: Parse, verb: int) -> tuple[str, ...]:
    return tuple(parse.lemmas[i] for i in parse.children(verb, "compound:prt")[:1] if parse.lemmas[i].isalpha())


def _is_negated(parse: Parse, verb: int) -> bool:
    if any(
        parse.lemmas[i] in ("not", "never") and parse.lemmas[i + 1 : i + 2] != ["only"] for i in parse.children(verb)
    ):
        return True
    # "were not killed or injured"
    head = parse.heads[verb]
    joiners = [parse.lemmas[i] for i in (*parse.children(verb, "cc"), *parse.children(head, "cc"))]
    shares = parse.deps[verb] == "conj" and not parse.children(verb, "nsubj", "nsubj:pass", "aux", "aux:pass")
    return shares and ("or" in joiners or "nor" in joiners) and _is_negated(parse, head)


def _prepositional_phrase(parse: Parse, token: int, nouns: frozenset[str]) -> tuple[str, ...]:
    """The one headed by "of", else "by", else any other. A time, or a link to another event, is no argument."""
    options = [(preposition(parse, i), i) for i in parse.children(token, "nmod", "obl", "obl:agent")]
    for word, noun in sorted(options, key=lambda option: (option[0] != "of", option[0] != "by")):
        if (
            word not in PREPOSITIONS
            or word in _RELATING
            or (word == "in" and trigger_at(parse, noun, nouns) is not None)
        ):
            continue
        argument = argument_word(parse, noun)
        if argument and argument not in _TIMES:
            return word, argument
    return ()
