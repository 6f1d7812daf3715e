"""A cheap test of a sentence's words, which spares most sentences their parse."""

import re
from functools import lru_cache

import polars as pl

from subevent import wordnet
from subevent.ingest import adverbs, event_kinds, refinements
from subevent.ingest.arguments import is_time
from subevent.ingest.fragments import is_past
from subevent.ingest.lexicon import Lexicon, wordnet_event_nouns

_PAPER_CUES = (
    "during|amid(?:st)?|throughout|following|before|after|due to|because of|caus(?:e(?! of)|es(?! of)|ed|ing)",
    r"(?:lead|leads|leading|led) (?:\w+ )?to|result(?:s|ed|ing)? (?:\w+ )?(?:in|from)",
)
_ADDED_CUES = (
    "when|upon|(?:prior|subsequent|owing) to|followed by|as (?:a )?(?:part|result) of|at the time of|in which",
    r"whil(?:e|st) (?:he|she|they|we|i|on|in|at|[^,;]{0,60}ing)",
    r"(?:and|but) (?:\w+ )?(?:then|later|subsequently|eventually|finally)",
    r"by \w+ing|(?:minutes?|hours?|days?|seconds?|weeks?|way) into",
    r"(?:was|were) (?:\w+ly )?\w+ing [^.;]* (?:and|but|\w+ing)",
    r"(?<!such )(?<!well )(?<!known )as (?:he|she|they|we|i|it|(?:[\w#'-]+ ){1,4}(?:\w+ed|was|were|began))",
    adverbs.CUE,
)
_SURE = {
    False: re.compile(rf"\b(?:{'|'.join(_PAPER_CUES)})\b"),
    True: re.compile(rf"\b(?:{'|'.join(_PAPER_CUES + _ADDED_CUES)})\b"),
}
_CHAIN = re.compile(r", (?:then |\w+ed\b[^.;]* and \w+ed\b)|ed, (?:\w+ed, |[^.;]*, and \w+ed\b)")
_HEADLINE_CLAUSE = re.compile(r".{,40} as \w+ \w+s\b[^.]*")
_PARTICIPLE = re.compile(r"(?:^|, (?:\w+ly )?)([a-z]+ing) |\b([a-z]+ing) (?:him|her|them|his)\b")
_WEAK = re.compile(r"\b(in|within|including|on|at) (?=(.{1,90}))")
_PHRASE_END = re.compile(r"[;:]| (?:in|on|at|to|for|with|by|from|that|which|who|where|as|was|were|is|are|has|had) ")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_WORD_OR_COMMA = re.compile(f"{_WORD.pattern}|,")
_PARENT_VERB = re.compile(r"featur(?:ed|es|ing)|involved|included|consisted|comprised|saw|began|started|opened|ended")
_BEFORE_VERB = frozenset({"that", "which", "has", "had", "have", "also", "then"})
_PHRASE_LENGTH = 7


def may_match(text: str, nouns: Lexicon) -> bool:
    """Whether a sentence has a pattern's word and, after a common one such as "in", a noun of the right kind."""
    text = text.lower()
    if _SURE[nouns.refined].search(text):
        return True
    for preposition, window in _WEAK.findall(text):
        if nouns.refined or preposition not in ("on", "at"):
            words = _WORD_OR_COMMA.findall(_PHRASE_END.split(window, 1)[0])
            if _may_be_setting(preposition, words, text.startswith(preposition), nouns):
                return True
    if not nouns.refined:
        return False
    participles = (first or second for first, second in _PARTICIPLE.findall(text))
    if any(map(_is_action, participles)) or _CHAIN.search(text) or _HEADLINE_CLAUSE.fullmatch(text):
        return True
    return _may_have_event_as_subject(_WORD.findall(text), nouns)


@lru_cache(maxsize=16)
def may_have(nouns: frozenset[str]) -> pl.Expr:
    """Return a test that a sentence's `text` passes if its `may_match` depends on whether these nouns are events.

    It looks for their stems. A regular ending changes at most a noun's last two letters.
    """
    irregular = (form for form, _ in wordnet.irregular_forms("n") if _noun(form) in nouns)
    stems = [word.replace("-", "")[:-2] for word in (*nouns, *irregular) if " " not in word]
    plain = pl.col("text").str.to_lowercase().str.replace_all("-", "", literal=True)
    return plain.str.contains_any(stems) if stems else pl.lit(False)


@lru_cache(maxsize=1 << 17)
def _noun(word: str) -> str:
    """The lemma that a word has if it is a noun."""
    lemmas = (wordnet.noun_lemma(spelling) for spelling in (word.replace("-", ""), word))
    return next((lemma for lemma in lemmas if wordnet.senses(lemma, "n")), word.removesuffix("s"))


def _may_be_setting(preposition: str, words: list[str], opens: bool, nouns: Lexicon) -> bool:
    """Whether the words after a preposition have an event noun that the patterns would take there."""
    for place, noun in enumerate(map(_noun, words[:_PHRASE_LENGTH])):
        if noun not in nouns or any(map(_continues_noun, words[place + 1 : place + 2])):
            continue
        if not nouns.refined or preposition == "including" or noun not in wordnet_event_nouns():
            return True
        if preposition in ("on", "at"):
            bare = place == 0 and (opens or event_kinds.is_process(noun))
            if bare or event_kinds.is_movement(noun) or event_kinds.is_occasion(noun):
                return True
        elif not refinements.is_never_parent(noun, bare=place == 0):
            return True
    return False


@lru_cache(maxsize=1 << 16)
def _continues_noun(word: str) -> bool:
    """Whether a word is nearly always a common noun, so that a noun before it heads no phrase: "in election law"."""
    noun = _noun(word)
    others = wordnet.uses(wordnet.verb_lemma(word, inflected=True), "v") + wordnet.uses(word, "a")
    return (
        len(word) > 3
        and wordnet.uses(noun, "n") > 2 * others + 1
        and not wordnet.senses(word, "r")
        and not is_time(noun)
    )


def _may_have_event_as_subject(words: list[str], nouns: Lexicon) -> bool:
    for i, noun in enumerate(map(_noun, words)):
        if noun in nouns:
            verb = next((word for word in words[i + 1 : i + 4] if word not in _BEFORE_VERB), "")
            if _PARENT_VERB.fullmatch(verb):
                return True
            placed = verb in ("in", "on", "at", "near") and any(map(is_past, words[i + 3 : i + 7]))
            if event_kinds.is_force(noun) and (placed or _is_action(verb) or "by" in words[max(0, i - 3) : i]):
                return True
    return False


@lru_cache(maxsize=1 << 16)
def _is_action(word: str) -> bool:
    """Whether a word can be an inflected form of a verb that tells of something done."""
    verb = wordnet.verb_lemma(word, inflected=True)
    return (word == "hit" or verb != word) and event_kinds.is_dynamic(verb)
