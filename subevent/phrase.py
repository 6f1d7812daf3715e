"""Event phrases (subevent paper, Appendix A) and their one canonical spelling."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from subevent import wordnet
from subevent.errors import InputError

MAX_WORDS = 12

NAME_TYPES = frozenset({"person", "organization", "location", "date", "number", "misc"})
"""What stands in a phrase in place of a name."""

PREPOSITIONS = frozenset(
    "about above across after against along amid among around as at before behind below beneath beside "
    "between beyond by despite during for from in inside into near of off on onto outside over per since "
    "through throughout to toward towards under until upon versus via with within without".split()
)
PARTICLES = frozenset("up down out off away back over in on around apart aside through along together forward".split())
PERSONAL_PRONOUNS = frozenset(
    "i me you he him she her we us they them myself yourself himself herself ourselves themselves".split()
)

TRIGGER_PATTERN = r"([^\[ ]*)\]"
"""A regular expression whose group is the trigger of a canonical phrase, for a whole column at once."""
NAME_PATTERN = r"\[[^\]]* "
"""One that matches a canonical phrase whose name has several words."""

_NO_ARGUMENTS = PREPOSITIONS | PARTICLES | {"not"}
_ARTICLES = frozenset({"a", "an", "the"})
_BE = frozenset({"be", "is", "are", "was", "were", "been", "being"})
_NEGATIONS = frozenset({"not", "never", "n't"})
_NOTATION = re.compile(r"([^\[\]]*)\[([^\[\]]+)\]([^\[\]]*)")


@dataclass(frozen=True, slots=True)
class Phrase:
    """A lemmatised trigger with the words on either side: `person [testify]`, `[blow] up bridge`.

    In a name of several words, such as `[landing roll]`, the trigger is the last word and the others are `modifiers`.
    """

    trigger: str
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    modifiers: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((*self.before, f"[{self.term}]", *self.after))

    @property
    def words(self) -> tuple[str, ...]:
        return (*self.before, *self.modifiers, self.trigger, *self.after)

    @property
    def position(self) -> int:
        """The trigger's index in `words`."""
        return len(self.before) + len(self.modifiers)

    @property
    def term(self) -> str:
        """All that is inside the brackets: `landing roll`."""
        return " ".join((*self.modifiers, self.trigger))

    @property
    def kind_of(self) -> "Phrase | None":
        """The phrase without its modifiers, if it has any: `[landing]` for `[forced landing]`."""
        return Phrase(self.trigger, self.before, self.after) if self.modifiers else None

    @property
    def name(self) -> str:
        """The phrase without brackets, for captions."""
        return " ".join(self.words)

    @property
    def negated(self) -> bool:
        return "not" in self.before

    @property
    def argument(self) -> str | None:
        """The head word of the patient, agent or prepositional phrase."""
        return next((w for w in reversed((*self.before, *self.after)) if w not in _NO_ARGUMENTS), None)

    @classmethod
    def split(cls, canonical: str) -> "Phrase":
        """Take apart a phrase that is already canonical, such as one from the graph. Needs no dictionary."""
        before, _, rest = canonical.partition("[")
        term, _, after = rest.partition("]")
        *modifiers, trigger = term.split(" ")
        return cls(trigger, tuple(before.split()), tuple(after.split()), tuple(modifiers))

    @classmethod
    def parse(cls, text: str) -> "Phrase":
        """The canonical phrase for bracket notation (`people be [killed]`) or plain wording (`killing people`)."""
        return readings(text)[0]


@lru_cache(maxsize=1 << 16)
def readings(text: str) -> tuple[Phrase, ...]:
    """The phrases that `text` can mean, likeliest first. Only plain wording has more than one."""
    clean = unicodedata.normalize("NFKC", text).lower().replace("’", "'").replace("_", " ").replace("n't", " not")
    if len(clean.split()) > MAX_WORDS:
        raise InputError(f"{text[:60]!r}… is too long for an event phrase, which has at most {MAX_WORDS} words.")
    if "[" in clean or "]" in clean:
        parts = _NOTATION.fullmatch(clean)
        if not parts or not parts[2].split():
            raise InputError(f"{text!r} must have exactly one trigger in brackets, as in '[burn] tyre'.")
        term = parts[2].split()
        end = next((i for i, word in enumerate(term) if i and word in PARTICLES | PREPOSITIONS), len(term))
        phrase = _canonical(parts[1].split(), term[end - 1], term[end:] + parts[3].split())
        return (replace(phrase, modifiers=tuple(word for word in term[: end - 1] if word not in _ARTICLES)),)
    words = [word for word in (word.strip('.,;:!?"()') for word in clean.split()) if word]
    words = [word for word in words if word not in _ARTICLES] or words
    if not any(letter.isalnum() for letter in clean):
        raise InputError(f"{text!r} is not an event phrase; write one such as 'election' or '[burn] tyre'.")
    if words[0] == "to" and len(words) > 1:
        words = words[1:]
    plain, named = _plain_readings(words), _named_readings(words)
    listed = [phrase for phrase in named if _is_listed(phrase)]
    return tuple(dict.fromkeys([*listed, *plain, *named]))


def _canonical(before: list[str], trigger: str, after: list[str]) -> Phrase:
    """Lemmatise, and turn a passive into its active form."""
    negation = ["not"] if _NEGATIONS.intersection(before) else []
    passive = bool(_BE.intersection(before)) and not trigger.endswith("ing")
    if _BE.intersection(before):
        trigger = wordnet.verb_lemma(trigger, inflected=True)
    elif not wordnet.senses(trigger, "v"):
        noun = wordnet.noun_lemma(trigger)
        trigger = noun if wordnet.senses(noun, "n") else wordnet.verb_lemma(trigger, inflected=True)
    before = _arguments([word for word in before if word not in _BE | _NEGATIONS])
    after = _arguments(after)
    if passive:
        particles = after[:1] if after[:1] and after[0] in PARTICLES else []
        if before:
            before, after = [], particles + before
        elif after[len(particles) :][:1] == ["by"]:
            before, after = after[len(particles) + 1 :], particles
    return Phrase(trigger, (*before, *negation), tuple(after))


def _arguments(words: list[str]) -> list[str]:
    return [argument_lemma(word) for word in words if word not in _ARTICLES]


def argument_lemma(word: str) -> str:
    """How a lower-case word is spelt in a phrase, other than as its trigger."""
    if word in PERSONAL_PRONOUNS:
        return "person"
    return word if word in PREPOSITIONS else wordnet.noun_lemma(word)


def _named_readings(words: list[str]) -> list[Phrase]:
    """The readings in which two or three words are one name: `[landing roll]`, `airplane [ground loop]`."""
    end = next((i for i, word in enumerate(words) if i and word in PREPOSITIONS | PARTICLES), len(words))
    if not (_BE | _NEGATIONS).isdisjoint(words[max(0, end - 2) : end]):
        return []
    found = []
    for start in range(max(0, end - 3), end - 1):
        last = words[end - 1]
        triggers = [wordnet.verb_lemma(last, inflected=True)] * (start > 0) + [wordnet.noun_lemma(last)]
        if (_BE | _NEGATIONS).isdisjoint(modifiers := tuple(words[start : end - 1])):
            found += [replace(_canonical(words[:start], each, words[end:]), modifiers=modifiers) for each in triggers]
    return found


def _is_listed(phrase: Phrase) -> bool:
    """Whether WordNet has the name, and its first word is not as likely to be a verb, as in "fire alarm"."""
    first = phrase.modifiers[0]
    kinds = {sense.supersense for sense in wordnet.senses(phrase.term.replace(" ", "_"), "n")}
    is_event = bool(kinds & {"noun.act", "noun.event", "noun.state", "noun.process", "noun.communication"})
    return is_event and not phrase.before and wordnet.uses(first, "v") <= wordnet.uses(first, "n")


def _plain_readings(words: list[str]) -> list[Phrase]:
    """Try each word as the trigger, as a verb and as a noun, and rank the results by usage."""
    if _NEGATIONS.intersection(words):
        words = [word for word in words if word not in {"do", "does", "did"}]
    ranked: list[tuple[float, Phrase]] = []
    for i, word in enumerate(words):
        if word in _BE | _NEGATIONS | PREPOSITIONS or (i and word in PARTICLES):
            continue
        before, after = words[:i], words[i + 1 :]
        verb, noun = wordnet.verb_lemma(word, inflected=True), wordnet.noun_lemma(word)
        as_verb, as_noun = wordnet.uses(verb, "v"), wordnet.uses(noun, "n")
        verb_share = as_verb / (as_verb + as_noun) if as_verb else 0.0
        opens = not set(before) - _NEGATIONS
        inside_preposition = bool(PREPOSITIONS.intersection(before))
        if as_verb and not inside_preposition:
            participle = word.endswith("ed") and not after and not opens
            marked = bool((_BE | _NEGATIONS).intersection(before[-1:]))
            fit = verb_share + 0.35 * (opens and bool(after)) + marked
            passive = _BE.intersection(before)
            ranked.append((fit, _canonical(before, word if passive else verb, after)))
            if participle and not passive:
                ranked.append((fit - 0.01, _canonical([*before, "be"], word, after)))
            if word != verb and wordnet.senses(word, "v"):
                ranked.append((fit - 0.02, _canonical(before, word, after)))
        if not inside_preposition and (not after or after[0] in PREPOSITIONS):
            fit = (1.5 if after[:1] == ["of"] or (as_noun and not after) else 1 - verb_share) if opens else 0.1
            ranked.append((fit, _canonical(before, noun, after)))
    ranked.sort(key=lambda reading: -reading[0])
    return [phrase for _, phrase in ranked] or [_canonical([], words[0], words[1:])]
