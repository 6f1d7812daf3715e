"""The term under which an event is counted: its phrase without the arguments that do not change what happened.

"Rebels killed a soldier" has the term `[kill]`. A verb of many meanings keeps its object, as in `[open] fire`.
"""

import re
from dataclasses import replace
from functools import lru_cache

from subevent import wordnet
from subevent.ingest.commitment import SUPPORTING
from subevent.ingest.event_phrases import LIGHT_VERBS
from subevent.ingest.lexicon import wordnet_event_nouns
from subevent.phrase import NAME_TYPES, PARTICLES, Phrase

_MANY_SENSES = 6
_DOMINANT_SHARE = 0.7
_LEAST_SHARE_OF_A_VERB = 0.25
_THINGS = ("noun.person", "noun.artifact")
_UNLINKED = {"loss": "lose", "sale": "sell", "flight": "fly", "speech": "speak", "theft": "steal", "choice": "choose"}
"""Irregular nouns that WordNet does not link to their verbs."""
_STANDING_FOR_THEIR_OBJECT = SUPPORTING | LIGHT_VERBS | {"hold", "launch", "cause"}


@lru_cache(maxsize=1 << 17)
def terms_of(phrase: Phrase) -> tuple[Phrase, ...]:
    """Return the terms that an event may be counted under, from the most specific to the most general."""
    after = phrase.after
    particle = after[:1] if after[:1] and after[0] in PARTICLES and (len(after) == 1 or _is_phrasal(phrase)) else ()
    rest, negation = after[len(particle) :], ("not",) * phrase.negated
    if (
        not particle
        and len(rest) == 1
        and phrase.trigger in _STANDING_FOR_THEIR_OBJECT
        and rest[0] in wordnet_event_nouns()
    ):
        return (Phrase(rest[0], negation),)
    named = Phrase(phrase.trigger, negation, particle, phrase.modifiers)
    terms = [named, replace(named, modifiers=())]
    is_object = len(rest) == 1 or (len(rest) == 2 and rest[0] == "of")
    if is_object and not (particle or phrase.modifiers or rest[-1] in NAME_TYPES) and is_vague(verb_of(phrase.trigger)):
        terms.insert(0, replace(named, after=rest))
    return tuple(dict.fromkeys(terms))


def meaning(term: Phrase) -> str:
    """Return what the noun and verb forms of a term share: `lose power` for `[loss] of power` and `[power loss]`."""
    words = (*term.before, verb_of(term.trigger), *term.modifiers, *(word for word in term.after if word != "of"))
    return " ".join(words)


@lru_cache(maxsize=1 << 16)
def verb_of(trigger: str) -> str:
    """Return the verb that says the same as a trigger: `die` for `death`, but not `try` for `trial`."""
    if trigger in _UNLINKED:
        return _UNLINKED[trigger]
    for particle in sorted(PARTICLES):
        verb = trigger.removesuffix(particle).removesuffix("-")
        if verb != trigger and (len(verb) > 2 or "-" in trigger) and wordnet.senses(f"{verb}_{particle}", "v"):
            return f"{verb} {particle}"
    if trigger.endswith("ing") and not wordnet.senses(trigger, "n"):
        return wordnet.verb_lemma(trigger, inflected=True)
    if wordnet.senses(trigger, "v"):
        american = re.sub("(?<=...)ise$", "ize", trigger)
        return american if wordnet.senses(american, "v") else trigger
    senses = [sense for sense in wordnet.senses(trigger, "n")[:3] if sense.supersense not in _THINGS]
    linked = {synset for sense in senses for synset in wordnet.linked(sense.synset, "+")}
    shares = {
        verb: sum(sense.uses + 1 for sense in wordnet.senses(verb, "v") if sense.synset in linked)
        / wordnet.uses(verb, "v")
        for verb in wordnet.derivations(trigger, "n", "v")
        if verb[0] == trigger[0] and wordnet.senses(verb, "v")
    }
    best = max(shares, key=shares.__getitem__, default=trigger)
    least = _LEAST_SHARE_OF_A_VERB / (3 if trigger.startswith(best[:-1]) and len(best) > 4 else 1)
    return verb_of(best) if shares.get(best, 0) >= least else trigger


def _is_phrasal(phrase: Phrase) -> bool:
    """Return whether the word after the trigger is a particle, as in `[blow] up bridge`, and no preposition."""
    return phrase.after[0] not in ("in", "on", "through", "around", "along", "over") or (
        phrase.after[0] == "over" and bool(wordnet.senses(f"{phrase.trigger}_over", "v"))
    )


@lru_cache(maxsize=1 << 14)
def is_vague(verb: str) -> bool:
    """Return whether a verb has many senses, of which none prevails."""
    senses = wordnet.senses(verb, "v")
    return len(senses) >= _MANY_SENSES and (senses[0].uses + 1) / wordnet.uses(verb, "v") < _DOMINANT_SHARE
