"""Names of several words, such as "landing roll": the words before a trigger that belong inside its brackets."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from subevent import wordnet
from subevent.ingest.arguments import is_time
from subevent.ingest.tokens import Parse

MOST_MODIFIERS = 2

TURNING = frozenset(
    "near attempted failed aborted abortive rejected missed mock simulated fake false botched unsuccessful foiled "
    "thwarted inadequate insufficient".split()
)
"""Without one of these a name would say what the text does not, so they always stay."""
PHASES = frozenset({"initial", "final"})
"""With no article they name a phase: "on final approach"."""

# These tell which event, or how great a one, and never what kind.
_DESCRIPTIVE = frozenset(
    "first second third fourth fifth last next previous prior subsequent ensuing resulting following recent current "
    "new old early earlier late later same other another several many few more most further additional entire whole "
    "own such various numerous multiple single only major minor big small large great long short brief heavy severe "
    "serious substantial significant massive huge deadly fatal bad worst good successful total complete partial "
    "sudden immediate normal ongoing continued similar possible potential alleged planned proposed upcoming final "
    "initial two-day".split()
)
_LEAST_NOUN_USES, _LEAST_ADJECTIVE_USES = 3, 5
_LEAST_ADJECTIVE_LOYALTY = 0.3


def modifiers(parse: Parse, token: int) -> tuple[str, ...]:
    """Return the common nouns and adjectives that stand directly before a trigger and modify it."""
    start = token
    while start > max(0, token - MOST_MODIFIERS) and _modifies(parse, start - 1, token):
        start -= 1
    return tuple(word.lower() for word in parse.words[start:token])


def _modifies(parse: Parse, word: int, token: int) -> bool:
    attached = word < parse.heads[word] <= token and parse.deps[word] in ("compound", "amod")
    return attached and parse.words[word].replace("-", "").isalpha() and len(parse.words[word]) > 1


def candidates(parse: Parse, token: int, head: str) -> list[str]:
    """Return the names that a trigger may be the last word of, the longest first."""
    before = modifiers(parse, token)
    return [" ".join((*before[start:], head)) for start in range(len(before))]


@lru_cache(maxsize=1 << 16)
def is_in_wordnet(name: str) -> bool:
    """Whether WordNet has a name for a kind of event. One such as "Korean War" names a single event."""
    key = name.replace(" ", "_")
    kinds = (sense for sense in wordnet.senses(key, "n") if wordnet.linked(sense.synset, "@"))
    things = ("noun.artifact", "noun.person", "noun.location", "noun.animal", "noun.plant", "noun.food")
    return bool(wordnet.senses(key, "v")) or any(sense.supersense not in things for sense in kinds)


def can_classify(word: str) -> bool:
    """Whether a word before an event noun can tell what kind of event it is."""
    return word not in _DESCRIPTIVE and not is_time(wordnet.noun_lemma(word))


def attested(parse: Parse, token: int, head: str) -> tuple[str, str] | None:
    """Return the two-word name that a noun ends here, and whether its first word is a `noun` or an `adjective`."""
    before = modifiers(parse, token)
    if not before or not can_classify(before[-1]) or not parse.words[token - 1].islower():
        return None
    return f"{before[-1]} {head}", "noun" if parse.pos[token - 1] == "NOUN" else "adjective"


def learnt_names(uses: Mapping[tuple[str, str], int]) -> set[str]:
    """Return the names that the corpus repeats, given the number of times that `attested` returned each value.

    An adjective must also be loyal to its noun, as "precautionary" is to "landing" and "violent" is to none.
    """
    of_adjective = Counter[str]()
    for (name, kind), count in uses.items():
        of_adjective[name.partition(" ")[0]] += count * (kind == "adjective")

    def least(name: str, kind: str) -> float:
        loyal = _LEAST_ADJECTIVE_LOYALTY * of_adjective[name.partition(" ")[0]]
        return _LEAST_NOUN_USES if kind == "noun" else max(_LEAST_ADJECTIVE_USES, loyal)

    return {name for (name, kind), count in uses.items() if count >= least(name, kind)}
