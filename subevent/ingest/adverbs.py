"""Adverbs and adjectives that name the event in which something happens: "intraoperatively", "in-flight"."""

import re
from functools import lru_cache
from typing import NamedTuple

from subevent import wordnet
from subevent.ingest.lexicon import eventness
from subevent.ingest.tokens import Parse

CUE = (
    r"(?:intra|peri|mid|post|pre)-?[a-z]*(?:ative|ural|ical)ly|(?:intra|peri)-?[a-z]*(?:ative|ural|ical|op)"
    r"|(?:mid|in)-[a-z]{3,}|(?:mid|in)flight|en ?route"
)
_FORM = re.compile(r"(intra|peri|mid|post|pre|in(?=-|flight))-?([a-z]+?)(ly)?")
_NOUN_ENDINGS = (("ative", "ation"), ("ural", "ure"), ("ical", "ery"), ("al", ""), ("op", "operation"), ("", ""))
_LEAST_EVENTNESS = 0.25


class Setting(NamedTuple):
    noun: str
    place: str
    """Where what it modifies lies in time: `during`, `after` or `before` the noun's event."""


def setting(parse: Parse, token: int) -> Setting | None:
    """Return the event that a modifier names, if it names one."""
    if parse.lemmas[token] == "enroute" or parse.lemmas[max(token - 1, 0) : token + 1] == ["en", "route"]:
        return Setting("en route", "during") if parse.deps[token] not in ("amod", "compound") else None
    if parse.deps[token] not in ("advmod", "amod", "compound", "obl:unmarked"):
        return None
    found = _setting(parse.words[token].lower())
    # "A preflight inspection" is a name, and tells of no order.
    return found if found and (found.place == "during" or parse.deps[token] == "advmod") else None


@lru_cache(maxsize=1 << 16)
def _setting(word: str) -> Setting | None:
    form = _FORM.fullmatch(word)
    if form is None or not re.fullmatch(CUE, word):
        return None
    prefix, stem = form[1], form[2]
    nouns = (stem.removesuffix(old) + new for old, new in _NOUN_ENDINGS if stem.endswith(old))
    noun = next((noun for noun in nouns if wordnet.senses(noun, "n") and eventness(noun) >= _LEAST_EVENTNESS), None)
    return Setting(noun, {"post": "after", "pre": "before"}.get(prefix, "during")) if noun else None
