"""Which nouns name events (subevent paper, Appendix A). `noun_learning` adds those of a corpus to WordNet's.

The paper prunes its list by hand. Here WordNet's supersenses do that.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from subevent import assets, wordnet
from subevent.files import read_json, write_json

_SUPERSENSES = {
    "noun.act": 1.0,
    "noun.event": 1.0,
    "noun.process": 0.7,
    "noun.phenomenon": 0.2,
    "noun.communication": 0.15,
    "noun.state": 0.15,
    "noun.time": 0.1,
}
# Kinds of thing that WordNet files under another supersense than their meaning suggests.
_KINDS = {
    "meeting.n.01": 1.0,
    "social_gathering.n.01": 1.0,
    "speech_act.n.01": 0.6,
    "discussion.n.02": 1.0,
    "show.n.03": 0.5,
    "storm.n.01": 1.0,
    "geological_phenomenon.n.01": 1.0,
    "precipitation.n.03": 0.6,
    "crisis.n.01": 1.0,
    "disorder.n.03": 1.0,
    "calamity.n.01": 1.0,
    "occupation.n.01": 0.1,
    "position.n.06": 0.1,
}
# Common names of events whose event sense WordNet lacks, or counts as rare.
_UNDERCOUNTED = frozenset(
    "festival summit season match talk recession testimony drought reign landing surgery airstrike ceasefire "
    "lockdown shutdown cyberattack wildfire bushfire overtime inning semifinal playoff runoff caucus rally "
    "showdown takeoff famine pandemic heatwave spacewalk sortie mission voyage lecture presentation "
    "championship conversation firefight cyclone interrogation probe patrol hunt drill vigil stabbing bout round "
    "broadcast spill cleanup crossfire event appearance address prayer remark announcement dinner luncheon lunch "
    "parade procession sentencing taping landfall impeachment arraignment telecast exam fundraiser chat vacation "
    "flyby outage airshow lap hostility gale torture finale rollout bankruptcy keynote newscast midterm".split()
)
_UNDERCOUNTED_SHARE = 0.7
_DEVERBAL_SHARE = 0.3
_OTHER_SHARE = 0.5


@lru_cache(maxsize=1 << 16)
def eventness(noun: str) -> float:
    """The share of a noun's uses, by WordNet's counts and sense order, in which it names an event."""
    senses = wordnet.senses(noun, "n")
    weights = [sense.uses + 2 / rank for rank, sense in enumerate(senses, 1)]
    scores = [
        _SUPERSENSES.get(sense.supersense, 0.0) if (kind := _kind(sense.synset)) is None else kind for sense in senses
    ]
    share = sum(w * s for w, s in zip(weights, scores, strict=True)) / sum(weights) if senses else 0.0
    return max(share, _UNDERCOUNTED_SHARE) if noun in _UNDERCOUNTED else share


@cache
def _kind(synset: str) -> float | None:
    if synset in _KINDS:
        return _KINDS[synset]
    return next((kind for above in wordnet.linked(synset, "@") if (kind := _kind(above)) is not None), None)


def _is_event_noun(noun: str) -> bool:
    is_verb = bool(wordnet.senses(noun, "v"))
    derived = bool(wordnet.derivations(noun, "n", "v"))
    if noun.endswith(("er", "or")) and derived and not is_verb and eventness(noun) < 1:
        return False
    return eventness(noun) >= (_DEVERBAL_SHARE if is_verb or derived else _OTHER_SHARE)


@cache
def wordnet_event_nouns() -> frozenset[str]:
    """The first route: nouns whose root is a verb. Nouns that are mostly events join them, for small corpora."""

    def select(folder: Path) -> None:
        nouns = (noun for noun in wordnet.lemmas("n") if len(noun) > 2 and noun.replace("-", "").isalpha())
        write_json(folder / "nouns.json", [noun for noun in nouns if _is_event_noun(noun)])

    return frozenset(read_json(assets.cached("event-nouns-v1", select) / "nouns.json")) | _UNDERCOUNTED


@dataclass(frozen=True)
class Lexicon:
    """The nouns, and the names of several words, that are events."""

    nouns: frozenset[str]
    blocked: frozenset[str] = frozenset()
    refined: bool = True
    """Whether our refinements apply. Without them, events and their phrases are those of Appendix A alone."""

    def __contains__(self, noun: str) -> bool:
        return noun in self.nouns


def event_nouns(
    learnt: Iterable[str] = (), add: Iterable[str] = (), block: Iterable[str] = (), refined: bool = True
) -> Lexicon:
    """Return WordNet's and the corpus's event nouns, with the user's additions and without what the user blocks."""
    added, blocked = (frozenset(_spelt(name) for name in names if name.strip()) for names in (add, block))
    return Lexicon((wordnet_event_nouns() | set(learnt) | added) - blocked, blocked, refined)


def _spelt(name: str) -> str:
    *modifiers, head = name.lower().replace("_", " ").split() or [name]
    return " ".join((*modifiers, wordnet.noun_lemma(head)))
