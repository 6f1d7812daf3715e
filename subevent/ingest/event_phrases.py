"""Verb and noun event phrases from a parse (subevent paper, Appendix A).

These raise `arguments.NamesNeeded` if a phrase holds a name and the parse's names have not been recognised.
"""

import re
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from subevent import wordnet
from subevent.ingest import adverbs, commitment, compounds
from subevent.ingest.arguments import (
    argument_word,
    is_name,
    is_time,
    of_object,
    patient_and_agent,
    preposition,
    whole_word,
)
from subevent.ingest.factuality import STATED, fact, is_forgone, is_infinitive
from subevent.ingest.lexicon import Lexicon, event_nouns, eventness
from subevent.ingest.repairs import repaired
from subevent.ingest.tokens import Parse
from subevent.phrase import PREPOSITIONS, Phrase

POSSESSION_VERBS = frozenset("be have own contain possess belong include comprise consist lack".split())
LIGHT_VERBS = frozenset("do make take give get put keep let".split())

_RELATING = frozenset("during amid throughout within before after since until despite as upon".split())
# In a name such as "Hurricane Katrina" or "World War II" these are the event, although they are not the head.
_NAMING = frozenset("war hurricane typhoon cyclone storm operation".split())
_CAPITALISED_SHARE = 0.55
_BEINGS = ("noun.person", "noun.animal", "noun.body", "noun.Tops", "noun.quantity", "noun.location")
_NO_OCCASIONS = frozenset(
    "part portion half rest remainder course middle height end beginning one condition weather darkness".split()
)
_CAUSES = ("noun.state", "noun.event", "noun.act", "noun.process", "noun.phenomenon")
# The dependents of these verbs can only be events, if they are abstract: "suffered damage", "resulted in a stall".
_EVENT_SLOTS: dict[str, tuple[str, ...]] = dict.fromkeys(
    "experience suffer sustain undergo perform conduct execute".split(), ("obj", "nsubj:pass")
)
_EVENT_SLOTS |= {"cause": ("nsubj", "nsubj:pass", "obj", "obl:agent"), "result": ("nsubj", "obl")}
_EVENT_SLOTS |= dict.fromkeys(("occur", "happen", "begin", "ensue"), ("nsubj",))
_LEAST_SHARE_IN_SLOT = 0.1
_WORD_IN_FULL = re.compile(r"(?=.*[aeiouy])[a-z][a-z-]{3,}[a-z]")  # not "svc" or "tkof"


class Event(NamedTuple):
    token: int
    """The trigger; for a name of several words, the last."""
    phrase: Phrase
    status: str = STATED
    """`stated`, `expected` or `not asserted`. An event that is said not to happen has `not` in its phrase."""


def events(parse: Parse, nouns: Lexicon) -> list[Event]:
    """Return every event of a sentence, in text order."""
    parse = tree_for(parse, nouns)
    return [event_at(parse, trigger, nouns) for trigger in triggers(parse, nouns)]


def triggers(tree: Parse, nouns: Lexicon) -> list[int]:
    """Return the trigger of every event in a tree from `tree_for`, in text order."""
    found = {trigger_at(tree, token, nouns) for token in range(len(tree.words))}
    return sorted(each for each in found if each is not None)


def tree_for(parse: Parse, nouns: Lexicon) -> Parse:
    """Return the tree that the rules read: the parser's own, or in the default preset its repair."""
    return repaired(parse) if nouns.refined else parse


def trigger_at(parse: Parse, token: int, nouns: Lexicon) -> int | None:
    """Return the trigger of the event that a token heads, if it heads one. This needs no names."""
    pos, dep, lemma = parse.pos[token], parse.deps[token], parse.lemmas[token]
    if pos == "VERB":
        if dep in ("amod", "case", "mark", "compound", "fixed") or lemma in POSSESSION_VERBS:
            return None
        if lemma in LIGHT_VERBS and patient_and_agent(parse, token)[0] is None and not _particles(parse, token):
            return None
        return token if lemma.replace("-", "").isalpha() and (len(lemma) > 4 or wordnet.senses(lemma, "v")) else None
    if nouns.refined and adverbs.setting(parse, token):
        return token
    if dep in ("compound", "flat", "amod", "fixed"):
        return None
    if pos in ("NOUN", "PROPN"):
        noun = whole_word(parse, token)
        capitalised = pos == "PROPN" and bool(wordnet.senses(noun, "n")) and not parse.words[token].islower()
        if noun in nouns and (not capitalised or eventness(noun) >= _CAPITALISED_SHARE):
            return token
        if nouns.refined and noun not in nouns.blocked and _is_event_here(parse, token, noun, nouns):
            return token
    if pos in ("PROPN", "NUM"):
        parts = parse.children(token, "compound")
        return next((i for i in parts if parse.lemmas[i] in _NAMING and parse.lemmas[i] in nouns), None)
    return None


def _is_event_here(parse: Parse, token: int, noun: str, nouns: Lexicon) -> bool:
    """Whether its name or its place makes an event of a noun that is none by itself."""
    if any(name in nouns for name in compounds.candidates(parse, token, noun)):
        return True
    if is_name(parse, token):
        return False
    first, _, last = noun.rpartition("-")
    if first in ("near", "re", "counter") and last in nouns:
        return True
    if follows_during(parse, token):
        return bool(wordnet.senses(noun, "n") or _WORD_IN_FULL.fullmatch(noun))
    if noun in ("loss", "end") and of_object(parse, token) is not None:
        return True
    head = parse.heads[token]
    slot = parse.pos[head] == "VERB" and parse.deps[token] in _EVENT_SLOTS.get(parse.lemmas[head], ())
    if slot or preposition(parse, token) in ("due to", "because of"):
        if not (senses := wordnet.senses(noun, "n")):  # "the blasting caused…"
            return noun.endswith("ing") and bool(wordnet.bases(noun, "v"))
        abstract = senses[0].supersense in _CAUSES
        return abstract or (slot and eventness(noun) >= _LEAST_SHARE_IN_SLOT)
    return False


def follows_during(parse: Parse, token: int) -> bool:
    """Whether a noun is the object of "during", and names neither a time nor a person."""
    noun = whole_word(parse, token)
    if preposition(parse, token) != "during" or is_time(noun) or noun in _NO_OCCASIONS:
        return False
    is_being = any(sense.supersense in _BEINGS for sense in wordnet.senses(noun, "n")[:1])
    return not is_being and noun.replace("-", "").isalpha()


def possible_nouns(parse: Parse) -> list[str]:
    """Return the last word of every noun and name that `trigger_at` or a phrase may look for in the lexicon."""
    found = set(_NAMING.intersection(parse.lemmas))
    for token, pos in enumerate(parse.pos):
        if pos in ("NOUN", "PROPN"):
            found.add(whole_word(parse, token))
        elif pos in ("ADJ", "VERB"):  # a repair may make a noun of these
            found.update((parse.lemmas[token], wordnet.noun_lemma(parse.words[token].lower())))
    return sorted(found.union([noun.rpartition("-")[2] for noun in found if "-" in noun]))


def event_at(parse: Parse, trigger: int, nouns: Lexicon) -> Event:
    """Return the event at a trigger of a tree from `tree_for`."""
    said = fact(parse, trigger)
    negation = ("not",) if said.negated else ()
    if parse.pos[trigger] in ("VERB", "AUX"):
        phrase = _verb_phrase(parse, trigger, negation, nouns)
    elif nouns.refined and (setting := adverbs.setting(parse, trigger)):
        return Event(trigger, Phrase.split(f"[{setting.noun}]"), said.status)
    else:
        noun = whole_word(parse, trigger)
        modifiers = _name_modifiers(parse, trigger, noun, nouns) if nouns.refined else ()
        undone = nouns.refined and (noun in commitment.NEGATING or noun == "attempt")  # "failure to brake"
        after = (undone and _complement(parse, trigger, None)) or _prepositional_phrase(parse, trigger, nouns)
        phrase = Phrase(noun, negation, after, modifiers)
    word = "".join(c for c in phrase.trigger if c.isalnum() or c == "-") or "misc"
    # Spelt as an imported or typed phrase would be, whatever lemmas the parser gave.
    return Event(trigger, Phrase.parse(str(replace(phrase, trigger=word))), said.status)


def mention_phrase(parse: Parse, token: int, nouns: Lexicon | None = None) -> Phrase:
    """Return the phrase of a token that is known to be a trigger, whatever its part of speech."""
    nouns = nouns or _wordnet_lexicon()
    return event_at(tree_for(parse, nouns), token, nouns).phrase


@cache
def _wordnet_lexicon() -> Lexicon:
    return event_nouns()


def _name_modifiers(parse: Parse, token: int, noun: str, nouns: Lexicon) -> tuple[str, ...]:
    """The words before a noun with which it makes a name, and any that turn its meaning."""
    before = compounds.modifiers(parse, token)
    names = (name for name in compounds.candidates(parse, token, noun) if name not in nouns.blocked)
    name = next((name for name in names if _is_name_of_event(parse, token, name, nouns)), noun)
    kept = tuple(name.split()[:-1])
    adjectives = (parse.words[i].lower() for i in parse.children(token, "amod", "compound"))
    turning = [word for word in (*adjectives, *before) if word in compounds.TURNING and word not in kept]
    if turning == ["near"] and parse.lemmas[token - len(kept) - 1] != "near":  # "a near vertical descent"
        return kept
    return (*turning[:1], *kept)


def _is_name_of_event(parse: Parse, token: int, name: str, nouns: Lexicon) -> bool:
    if name in nouns or compounds.is_in_wordnet(name):
        return True
    first, *rest = name.split()
    if len(rest) > 1 or not (parse.words[token - 1].islower() or token == 1):
        return False
    if parse.children(token - 1, "compound"):  # "land use conflict"
        return False
    if first in compounds.PHASES:
        return bool(preposition(parse, token)) and not parse.children(token, "det", "nmod:poss")
    # One event names a phase or kind of another: "landing roll". And "exhaustion" alone is not "fuel exhaustion".
    is_noun = parse.pos[token - 1] == "NOUN" or (first.endswith("ing") and parse.deps[token - 1] == "compound")
    first_senses = [sense.supersense for sense in wordnet.senses(rest[0], "n")[:1]]
    alone = not first_senses or (rest[0] in nouns and first_senses != ["noun.state"])
    return is_noun and compounds.can_classify(first) and (eventness(first) >= _CAPITALISED_SHARE or not alone)


def _verb_phrase(parse: Parse, verb: int, negation: tuple[str, ...], nouns: Lexicon) -> Phrase:
    """The verb with its patient, else its agent, else a prepositional phrase."""
    patient, agent = patient_and_agent(parse, verb)
    trigger, particles = parse.lemmas[verb], _particles(parse, verb)
    modifiers: tuple[str, ...] = ()
    if nouns.refined:
        if complement := _complement(parse, verb, patient):
            return Phrase(trigger, negation, (*particles, *complement))
        if compounds.is_in_wordnet(name := trigger.replace("-", " ")) and name.split()[-1] not in PREPOSITIONS:
            *first, trigger = name.split()
            modifiers = tuple(first)
        if verb and parse.heads[verb - 1] == verb and parse.deps[verb - 1] == "compound":
            name = f"{parse.words[verb - 1].lower()} {trigger}"
            modifiers = tuple(name.split()[:1]) if compounds.is_in_wordnet(name) or name in nouns else ()
        if trigger in ("go", "come") and not particles and (path := _prepositional_phrase(parse, verb, nouns)):
            return Phrase(trigger, negation, path)
    if patient is not None and (word := argument_word(parse, patient, nouns.refined)):
        return Phrase(trigger, negation, (*particles, word), modifiers)
    if agent is not None and (word := argument_word(parse, agent, nouns.refined)):
        return Phrase(trigger, (word, *negation), particles, modifiers)
    return Phrase(trigger, negation, particles + _prepositional_phrase(parse, verb, nouns), modifiers)


def _complement(parse: Parse, verb: int, patient: int | None) -> tuple[str, ...]:
    """What was tried, promised, stopped or prevented: `[try] to land`, `[stop] firing`, `[prevent] from entering`."""
    for clause in parse.children(verb, "xcomp", "advcl", "acl"):
        if parse.pos[clause] != "VERB" or clause < verb or not parse.words[clause].isalpha():
            continue
        if preposition(parse, clause) == "from" and parse.lemmas[verb] in commitment.HINDERING:
            return "from", parse.words[clause].lower()
        if is_forgone(parse, clause):
            return tuple(parse.words[i].lower() for i in (*parse.children(clause, "aux:pass"), clause))
        if parse.deps[clause] != "advcl" and patient is None:
            if is_infinitive(parse, clause):
                return "to", parse.lemmas[clause]
            if fact(parse, clause) != fact(parse, verb):
                return (parse.words[clause].lower(),)
    return ()


def _particles(parse: Parse, verb: int) -> tuple[str, ...]:
    return tuple(parse.lemmas[i] for i in parse.children(verb, "compound:prt")[:1] if parse.lemmas[i].isalpha())


def _prepositional_phrase(parse: Parse, token: int, nouns: Lexicon) -> tuple[str, ...]:
    """The one headed by "of", else "by", else any other. A time, or a link to another event, is no argument."""
    options = [(preposition(parse, i), i) for i in parse.children(token, "nmod", "obl", "obl:agent")]
    for word, noun in sorted(options, key=lambda option: (option[0] != "of", option[0] != "by")):
        links = word in ("in", "on", "at") and parse.lemmas[token] not in CHANGES
        if word not in PREPOSITIONS or word in _RELATING or (links and trigger_at(parse, noun, nouns) is not None):
            continue
        argument = argument_word(parse, noun, nouns.refined)
        if argument and not is_time(argument):
            return word, argument
    return ()


CHANGES = frozenset(
    "reduction increase decrease rise fall drop decline surge spike growth change improvement delay cut lull pause "
    "halt interruption break slowdown upturn downturn jump gain shift difference progress".split()
)
"""After these nouns "in" says what changed, and not when: "a reduction in deaths"."""
