"""Ordinary letter case for a sentence in capitals, in Title Case or in lower case, which parsers read badly."""

import re
from functools import lru_cache

from subevent import wordnet
from subevent.ingest.sentences import TITLES
from subevent.phrase import PERSONAL_PRONOUNS, PREPOSITIONS

_WORD = re.compile(r"(?<![^\W_])(?<!\w')[A-Za-z]+(?![^\W_])|(?<=\w')[A-Za-z]{1,2}\b")
_DETERMINERS = frozenset("a an the his her its their my our your this that these those any each no".split())
_MINOR_WORDS = PREPOSITIONS | frozenset("a an the and or but nor not is s t".split())
# WordNet has only nouns, verbs, adjectives and adverbs.
_FUNCTION_WORDS = (_DETERMINERS | _MINOR_WORDS | PERSONAL_PRONOUNS).union(
    "it itself who whom whose which what when where whether if unless because although though than could would should "
    "shall cannot might ought whilst amidst whereas whereupon whenever else others someone something anyone anything "
    "everyone everything anybody everybody ours yours hers theirs re ve ll don didn doesn wasn weren isn aren hasn "
    "haven hadn couldn wouldn shouldn how".split()
)
_CALENDAR = frozenset(
    "monday tuesday wednesday thursday friday saturday sunday january february april june july august september "
    "october november december".split()
)
_COMMON_ENDING = re.compile(r"..(?:ing|ed|tions?|sions?|ly|ments?|ness|ities|ity|able|ive|ous|ures?|ers|est)$")
_UNSPEAKABLE = re.compile(r"^[^aeiouy]+$|[^aeiouy]{3}$")  # "rwy" is no name, and nor is "acft"
_CAPITALS_SHARE = 0.8


def ordinary_case(sentence: str) -> str:
    """Return the sentence with capitals only at its start and on what are probably names. Its length is kept."""
    keeps_acronyms = False
    if not (sentence.islower() or sentence.isupper()):
        words = _WORD.findall(sentence)
        if not _is_in_capitals(words):
            if not _is_title_case(words):
                return sentence
            keeps_acronyms = True
    previous = ""

    def recased(found: re.Match[str]) -> str:
        nonlocal previous
        word, before = found[0].lower(), previous
        previous = word
        if keeps_acronyms and len(word) > 1 and found[0].isupper():
            return found[0]
        if sentence.startswith(".", found.end()) and len(word) == 1:  # an initial
            return word.upper()
        dated = word in ("may", "march") and (before == "in" or sentence[found.end() + 1 :][:1].isdigit())
        return word.title() if not before or dated or _is_name(word, before) else word

    return _WORD.sub(recased, sentence)


def _is_in_capitals(words: list[str]) -> bool:
    return len(words) > 2 and sum(map(str.isupper, words)) >= _CAPITALS_SHARE * len(words)


def _is_title_case(words: list[str]) -> bool:
    return len(words) > 2 and all(word[0].isupper() or word in _MINOR_WORDS for word in words)


def _is_name(word: str, before: str) -> bool:
    if word == "i" or word in _CALENDAR or word in TITLES:
        return True
    if word in _FUNCTION_WORDS:
        return False
    if before in TITLES:
        return True
    if is_known(word):
        return _names_an_individual(word)
    return not (
        before in _DETERMINERS or before == "during" or _COMMON_ENDING.search(word) or _UNSPEAKABLE.search(word)
    )


@lru_cache(maxsize=1 << 16)
def is_known(word: str) -> bool:
    """Whether WordNet has a lower-case word, or a word of which it is an inflection."""
    lemma = wordnet.senses(word, "n") or wordnet.senses(word, "v") or wordnet.senses(word, "a")
    return bool(lemma or wordnet.senses(word, "r") or wordnet.bases(word, "n") or wordnet.bases(word, "v"))


@lru_cache(maxsize=1 << 16)
def _names_an_individual(word: str) -> bool:
    """Whether a word's main use is as the name of one person or place. In WordNet those are kinds of nothing."""
    senses = wordnet.senses(word, "n")
    if not senses or len(word) < 3 or wordnet.bases(word, "n") or wordnet.bases(word, "v"):
        return False
    if wordnet.senses(word, "v") or wordnet.senses(word, "a") or wordnet.senses(word, "r"):
        return False
    return senses[0].supersense != "noun.Tops" and not wordnet.linked(senses[0].synset, "@")
