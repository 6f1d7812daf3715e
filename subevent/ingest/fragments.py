"""Headlines and log entries. They leave out small words and commas, so a parser often misses their main verb."""

from typing import NamedTuple

from subevent import wordnet
from subevent.ingest.tokens import Parse

_MOST_WORDS = 16
_NOUNS = ("NOUN", "PROPN", "NUM")
PLURALS = frozenset({"police", "people", "troops", "crew", "staff"})
_OPENERS = frozenset("while as when after before during upon".split())
_SUBJECT_STARTS = frozenset("the a an he she it they we i his her their".split())
_LEAST_VERB_SHARE = 0.25


class Loan(NamedTuple):
    """A word for the parser's eyes only, to put before the token `at` or in its place."""

    at: int
    word: str
    replaces: bool = False


def is_headline(parse: Parse) -> bool:
    """Whether a sentence is short and has no article and no auxiliary, as in "Man robbed during festival"."""
    small_words = not {"a", "an", "the"}.isdisjoint(parse.lemmas) or "AUX" in parse.pos
    return len(parse.words) <= _MOST_WORDS and not small_words


def is_past(word: str) -> bool:
    """Whether a lower-case word can be a past tense or a past participle that differs from its verb."""
    return not word.endswith(("ing", "s")) and wordnet.verb_lemma(word, inflected=True) != word


def helpful_word(parse: Parse) -> Loan | None:
    """Return a word or comma that would lead the parser to a main verb that it missed."""
    for i in range(1, len(parse.words) - 1):  # "the forced landing" has no verb
        misread = parse.pos[i] == "VERB" and parse.deps[i] not in ("amod", "compound")
        if misread and parse.lemmas[i - 1] in ("the", "a", "an") and parse.words[i].endswith("ed"):
            return Loan(i, "new", replaces=True)
    if -1 not in parse.heads:
        return None
    words, root = [word.lower() for word in parse.words], parse.heads.index(-1)
    if words[0] in _OPENERS and "," not in words and (comma := _missing_comma(parse, root)):
        return Loan(comma, ",")
    if len(parse.words) > _MOST_WORDS or "AUX" in parse.pos:
        return None
    if parse.pos[0] == "ADP":  # "During inspection found crack"
        verb = next((i for i in range(2, len(words) - 1) if is_past(words[i])), None)
        subjectless = (
            verb is not None
            and (verb == 2 or words[verb - 1] == ",")
            and parse.pos[verb - 1] != "DET"
            and parse.pos[verb + 1] != "ADP"
        )
        return Loan(verb, "we") if verb is not None and subjectless else None
    if parse.pos[root] == "VERB" and not words[root].endswith("ing"):
        return None
    if len(words) > 2 and is_past(words[0]) and parse.pos[1] != "ADP":  # "Lost control during landing"
        return Loan(0, "We")
    opening = range(1, next((i for i, pos in enumerate(parse.pos) if pos in ("ADP", "PUNCT")), len(words)))
    shares = {i: _verb_share(words[i - 1], words[i]) for i in opening if parse.pos[i - 1] in _NOUNS}
    verb = max(shares, key=shares.__getitem__, default=None)
    if verb is None or shares[verb] < (_LEAST_VERB_SHARE if verb + 1 in opening else 1 - _LEAST_VERB_SHARE):
        return None
    return Loan(verb, "also")  # "Police arrest leader during raid"


def _missing_comma(parse: Parse, root: int) -> int | None:
    """Where the main clause may start, if the parser took an opening clause or phrase for the whole sentence."""
    if parse.heads[0] != root and parse.pos[root] in ("VERB", "AUX"):
        return None
    is_phrase = parse.lemmas[0] == "during"
    verb = 1 if is_phrase else next((i for i, pos in enumerate(parse.pos) if pos == "VERB"), len(parse.pos))
    starts = (i for i in range(verb + 1, len(parse.pos)) if parse.lemmas[i] in _SUBJECT_STARTS)
    ends = (*_NOUNS, "VERB") if is_phrase else (*_NOUNS, "PRON", "ADV")
    return next((i for i in starts if parse.pos[i - 1] in ends), None)


def _verb_share(subject: str, word: str) -> float:
    """The share of a word's uses in which it is a verb; 0 if it cannot agree with the subject."""
    if is_past(word):
        return 1.0
    verb, plural = (
        wordnet.verb_lemma(word, inflected=True),
        subject in PLURALS or wordnet.noun_lemma(subject) != subject,
    )
    if word.endswith("ing") or plural != (verb == word):
        return 0.0
    as_verb = wordnet.uses(verb, "v")
    return as_verb / (as_verb + wordnet.uses(verb, "n")) if as_verb else 0.0
