"""Which concept a user's words name, and which event of that kind: "Hurricane Katrina" is a hurricane."""

import re
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

from subevent import wordnet
from subevent.ingest.event_terms import terms_of, verb_of
from subevent.kg.connection import Rows
from subevent.phrase import PREPOSITIONS, Phrase, readings

_ARTICLES = {"the", "a", "an"}
_LINKING_WORDS = PREPOSITIONS | _ARTICLES
_MOST_WORDS = 3
_COMMONEST_WORDS = 5


class Subject(NamedTuple):
    """What a summary is of."""

    concept: str
    documents: int
    about: str | None
    """The words that name one particular event: "Katrina" in "Hurricane Katrina"."""
    synonyms: list[str]
    """The commonest other words that are counted as this event: "quake" for `[earthquake]`."""
    is_general: bool = False
    """Whether the text has a more specific term than the one that was found: "take office" for `[take]`."""


class _Option(NamedTuple):
    """A term that a text may name, without its brackets."""

    term: str
    fit: float
    """How many of the text's words it accounts for, less a fraction if it is a less likely reading of them."""
    about: str = ""
    is_head: bool = False
    """Whether it is the last noun of a compound and no part of a name, as in "murder trial"."""
    is_general: bool = False


def find_subject(text: str, concepts_with: Callable[[list[str]], Rows]) -> Subject | None:
    """Return the concept that the most of a text's words name. The others say which event of that kind is meant.

    `concepts_with` returns the concepts that have any of some `words`.
    """
    likeliest = readings(text)[0]
    options = list(_bracketed_options(text, likeliest) if "[" in text else _plain_options(text))
    found = concepts_with(sorted({option.term for option in options}))
    matches = [(option, concept) for option in options for concept in found if option.term in concept["words"]]
    if not matches:
        return None
    written = " ".join(text.lower().split())
    for _, concept in matches:
        if written in (concept["name"], Phrase.split(concept["name"]).name):  # it is copied from a summary
            return Subject(concept["name"], concept["documents"], None, _synonyms(concept))
    option, concept = max(matches, key=lambda match: _merit(*match))
    return Subject(concept["name"], concept["documents"], option.about or None, _synonyms(concept), option.is_general)


def _synonyms(concept: dict[str, Any]) -> list[str]:
    """Return a concept's commonest dictionary word for each root but that of its name."""
    roots, found = {verb_of(Phrase.split(concept["name"]).trigger).split()[0]}, []
    for word in concept["words"][:_COMMONEST_WORDS]:
        own = {verb_of(part).split()[0] for part in word.split()}
        if roots.isdisjoint(own) and any(wordnet.senses(word.replace(" ", "_"), pos) for pos in ("n", "v")):
            roots |= own
            found.append(word)
    return found


def _merit(option: _Option, concept: dict[str, Any]) -> tuple[float, ...]:
    """Rank a match. Of two parts of a text, the event is one that has steps: "typhoon" in "typhoon tip"."""
    if not option.about:
        return (option.fit,)
    return option.fit, concept["prominence"] > 0, option.is_head, concept["prominence"], concept["documents"]


def _bracketed_options(text: str, phrase: Phrase) -> Iterator[_Option]:
    """Yield a phrase's terms, from the most specific, and then the phrase as it is written."""
    terms = terms_of(phrase)
    for rank, term in enumerate(terms):
        yield _Option(term.name, -rank, "" if term.modifiers else " ".join(phrase.modifiers), is_general=rank > 0)
    yield _Option(Phrase.split(text.strip().lower()).name, -len(terms))


def _plain_options(text: str) -> Iterator[_Option]:
    """Yield the terms of each run of a text's words, and those of the whole text as one wording."""
    words = [word.strip("'‘’.") for word in re.findall(r'[^\s,;:!?"“”()_]+', re.sub(r"['’][sS]\b", "", text))]
    words = _without_links([word for word in words if any(map(str.isalnum, word))], _ARTICLES)
    lower = [word.lower() for word in words]
    head = next((place for place, word in enumerate(lower) if place and word in PREPOSITIONS), len(words))
    for start, end in combinations(range(len(words) + 1), 2):
        has_object = lower[end - 1] in PREPOSITIONS and not PREPOSITIONS.issuperset(lower[end : end + 1])
        if end - start > _MOST_WORDS or has_object:  # "landing in Alaska" has no `[land] in`
            continue
        if lower[start] in _LINKING_WORDS or lower[end - 1] in _ARTICLES:
            continue
        sides = [side for side in map(_without_links, (words[:start], words[end:])) if side]
        about = " ".join(sides[0] if len(sides) == 1 else words * bool(sides))  # "Second Battle of Ypres" stays whole
        for term in _exact_terms(lower[start:end]):
            yield _Option(term, end - start, about, end == head and words[end - 1].islower())
    if not words or " ".join(words)[1:] != " ".join(lower)[1:]:  # a capital within the text marks a name
        return
    phrase = readings(" ".join(lower))[0]
    if phrase.after[:1] == ("of",) and len(phrase.after) > 2:  # "loss of engine power" is `[loss] of power`
        yield _Option(Phrase(phrase.trigger, phrase.before, ("of", phrase.after[-1])).name, len(words) - 0.1)
    elif _is_verb_with_argument(phrase, lower):  # "killing people" is a wording of `[kill]`, and no particular killing
        for rank, each in enumerate(terms_of(phrase)):
            yield _Option(each.name, len(words) - (rank + 1) / 10, is_general=rank > 0)


def _exact_terms(words: list[str]) -> Iterator[str]:
    """Yield the terms that leave none of some words out, whether a space, a hyphen or nothing is between them."""
    parts = [part for word in words for part in word.split("-") if any(map(str.isalnum, part))][: 2 * _MOST_WORDS]
    for spelling in dict.fromkeys([" ".join(words), *(joint.join(parts) for joint in ("-", " ", ""))]):
        for phrase in readings(spelling):
            if len((term := terms_of(phrase)[0]).words) == len(phrase.words):
                yield term.name
        yield spelling


def _is_verb_with_argument(phrase: Phrase, words: list[str]) -> bool:
    """Return whether the words are like "throw stones" and "civilians die", and not like "bank robbery"."""
    if phrase.modifiers or not PREPOSITIONS.isdisjoint(set(phrase.words) - set(terms_of(phrase)[0].words)):
        return False
    is_clause = words[-1].endswith("ed") or wordnet.noun_lemma(words[0]) != words[0]  # "fatal crash" is none
    if (set(phrase.before) - {"not"} and not is_clause) or not wordnet.senses(phrase.argument or "", "n"):
        return False
    forms = (word for word in words if phrase.trigger in (word, wordnet.verb_lemma(word, inflected=True)))
    return any(wordnet.uses(phrase.trigger, "v") > wordnet.uses(wordnet.noun_lemma(form), "n") for form in forms)


def _without_links(words: list[str], links: frozenset[str] | set[str] = _LINKING_WORDS) -> list[str]:
    """Drop articles and prepositions from both ends, so that "of the Bay of Pigs" leaves "Bay of Pigs"."""
    places = [place for place, word in enumerate(words) if word.lower() not in links]
    return words[places[0] : places[-1] + 1] if places else []
