"""The kinds of event that some patterns need, by WordNet's hierarchy."""

from functools import lru_cache

from subevent import wordnet

_FORCES = frozenset(
    "calamity.n.01 storm.n.01 geological_phenomenon.n.01 accident.n.01 explosion.n.01 attack.n.01 attack.n.05 "
    "fire.n.01 battle.n.01 violence.n.01 cyclone.n.02 collision.n.01 impact.n.01 shooting.n.02 war.n.01 "
    "epidemic.n.01 outbreak.n.01 slide.n.02 stampede.n.01 eruption.n.01 volcanic_eruption.n.01 gust.n.01".split()
)
_OTHER_FORCES = frozenset("crash blaze wildfire bushfire airstrike drought collapse fall clash quake".split())
_OCCASIONS = frozenset(
    "social_event.n.01 meeting.n.01 social_gathering.n.01 ceremony.n.02 ceremony.n.03 proceeding.n.01 battle.n.01 "
    "demonstration.n.03 discussion.n.02 celebration.n.03 session.n.01 vote.n.02 conference.n.03 sale.n.03".split()
)
_OTHER_OCCASIONS = frozenset(
    "event rally summit trial hearing protest dinner lunch fundraiser vigil parade convention briefing game".split()
)
_MOVEMENTS = frozenset(
    "motion.n.06 travel.n.01 change_of_location.n.01 arrival.n.02 arrival.n.01 departure.n.01".split()
)
_OTHER_MOVEMENTS = frozenset(
    "approach climb descent takeoff touchdown rollout liftoff impact mission patrol visit vacation flight landing "
    "roll run lap tour".split()
)
_PHYSICAL = frozenset("verb.contact verb.change verb.motion verb.body verb.competition verb.weather".split())


def is_force(noun: str) -> bool:
    """Whether an event can do things, as a storm or an explosion does."""
    return noun in _OTHER_FORCES or _is_kind_of(noun, _FORCES)


def is_occasion(noun: str) -> bool:
    """Whether people can be "at" an event, as at a meeting."""
    return noun in _OTHER_OCCASIONS or _is_kind_of(noun, _OCCASIONS)


def is_movement(noun: str) -> bool:
    """Whether people can be "on" an event, as on a journey."""
    return noun in _OTHER_MOVEMENTS or _is_kind_of(noun, _MOVEMENTS)


def is_process(noun: str) -> bool:
    """Whether a noun's form says that it is the doing of something: "insertion", "removal"."""
    return noun.endswith(("tion", "sion", "val", "ment")) and any(
        is_physical(verb) for verb in wordnet.derivations(noun, "n", "v")
    )


def verb_class(verb: str) -> str:
    """Return the supersense of a verb's commonest sense; that of a change for a verb that WordNet lacks."""
    return next((sense.supersense for sense in wordnet.senses(verb, "v")), "verb.change")


def is_physical(verb: str) -> bool:
    return verb_class(verb) in _PHYSICAL


def is_dynamic(verb: str) -> bool:
    """Whether a verb tells of something done or undergone, and not of a state, a thought or speech."""
    return verb_class(verb) not in ("verb.stative", "verb.cognition", "verb.communication", "verb.emotion")


@lru_cache(maxsize=1 << 16)
def _is_kind_of(noun: str, kinds: frozenset[str]) -> bool:
    return any(not kinds.isdisjoint(_ancestors(sense.synset)) for sense in wordnet.senses(noun, "n")[:1])


@lru_cache(maxsize=1 << 14)
def _ancestors(synset: str) -> frozenset[str]:
    return frozenset({synset}.union(*map(_ancestors, wordnet.linked(synset, "@"))))
