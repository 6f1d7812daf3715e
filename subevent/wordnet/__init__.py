"""WordNet 3.0 (Miller, 1995): senses, definitions and lemmas.

Its files ship with the package. They are compiled once into SQLite, so that looking a word up costs no loading time.
"""

import os
import sqlite3
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from subevent import assets
from subevent.wordnet import database

Pos = Literal["n", "v", "a", "r"]

_ENDINGS = {
    "n": [("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh"), ("men", "man"),
          ("ies", "y"), ("oes", "o")],
    "v": [("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
}  # fmt: skip
# Words that look like the plural of another noun.
_NOT_PLURALS = frozenset(
    "news series species means politics economics physics ethics athletics headquarters gas bus lens troops "
    "data media arms goods customs its his has was us as yes olympics".split()
)


class Sense(NamedTuple):
    synset: str
    """The synset's name in NLTK's form: `election.n.01`."""
    supersense: str
    """The lexicographer file: `noun.act`."""
    uses: int
    """How often the word has this sense in WordNet's tagged texts."""
    gloss: str
    """The definition, without its examples."""


@lru_cache(maxsize=1 << 17)
def senses(lemma: str, pos: Pos) -> tuple[Sense, ...]:
    """The senses of a lower-case lemma, commonest first."""
    sql = "SELECT synset, supersense, uses, gloss FROM sense JOIN synset USING (synset) WHERE lemma = ? AND pos = ?"
    return tuple(map(Sense._make, _database().execute(f"{sql} ORDER BY rank", (lemma, pos))))


def uses(lemma: str, pos: Pos) -> int:
    """How common a lemma is in this part of speech; 0 only if WordNet lacks it."""
    return sum(sense.uses + 1 for sense in senses(lemma, pos))


def lemmas(pos: Pos) -> list[str]:
    """Every one-word lemma of a part of speech, sorted."""
    sql = "SELECT DISTINCT lemma FROM sense WHERE pos = ? AND instr(lemma, '_') = 0 ORDER BY lemma"
    return [lemma for (lemma,) in _database().execute(sql, (pos,))]


def members(synset: str) -> list[str]:
    """The lemmas that share a sense. Those of several words are joined by `_`."""
    return [lemma for (lemma,) in _database().execute("SELECT lemma FROM sense WHERE synset = ? ORDER BY 1", (synset,))]


def linked(synset: str, pointer: str) -> list[str]:
    """Return the synsets that a pointer leads to.

    The pointers are `@` hypernym, `~` hyponym, `+` derivation, `*` entailment, `>` result and `!` antonym.
    """
    sql = "SELECT DISTINCT target FROM link WHERE synset = ? AND pointer = ? ORDER BY 1"
    return [target for (target,) in _database().execute(sql, (synset, pointer))]


@lru_cache(maxsize=1 << 16)
def derivations(lemma: str, pos: Pos, target_pos: Pos) -> tuple[str, ...]:
    """Words of the same root in another part of speech: the noun `election` gives the verb `elect`."""
    sql = "SELECT DISTINCT target FROM derivation WHERE lemma = ? AND pos = ? AND target_pos = ? ORDER BY 1"
    return tuple(target for (target,) in _database().execute(sql, (lemma, pos, target_pos)))


def irregular_forms(pos: Pos) -> list[tuple[str, str]]:
    """Every (inflected form, lemma) pair that no spelling rule gives."""
    return _database().execute("SELECT form, lemma FROM irregular WHERE pos = ? ORDER BY 1, 2", (pos,)).fetchall()


@lru_cache(maxsize=1 << 17)
def bases(word: str, pos: Literal["n", "v"]) -> tuple[str, ...]:
    """The other lemmas of which a lower-case word can be an inflection, likeliest first."""
    rows = _database().execute("SELECT lemma FROM irregular WHERE form = ? AND pos = ?", (word, pos))
    found = [lemma for (lemma,) in rows]
    if not found and not word.endswith("ss"):
        found = [word.removesuffix(ending) + stem for ending, stem in _ENDINGS[pos] if word.endswith(ending)]
    known = [base for base in dict.fromkeys(found) if base != word and senses(base, pos)]
    if word.endswith(("ed", "ing")) and len(known) == 2 and _would_double(known[1]):
        return tuple(known)
    return tuple(sorted(known, key=lambda base: -uses(base, pos)))


def _would_double(stem: str) -> bool:
    """Whether a short verb doubles its last letter, so that `hoped` and `staring` cannot be `hop` and `star`."""
    vowels = [letter in "aeiou" for letter in stem]
    return sum(vowels) == 1 and vowels[-2:] == [True, False] and stem[-1] not in "wxy"


def verb_lemma(word: str, inflected: bool) -> str:
    """The lemma of a lower-case verb. `inflected` tells `found` (past of find) from `found` (to establish)."""
    if senses(word, "v") and (not inflected or word.endswith("eed")):
        return word
    return next(iter(bases(word, "v")), word)


@lru_cache(maxsize=1 << 17)
def noun_lemma(word: str) -> str:
    """The singular of a lower-case noun. Applying it twice changes nothing more."""
    if word in _NOT_PLURALS:
        return word
    base = next(iter(bases(word, "n")), None)
    if base is None or len(base) < 3 or (not word.endswith("s") and uses(word, "n") > uses(base, "n")):
        return word
    return noun_lemma(base)


def _database() -> sqlite3.Connection:
    return _connection(os.getpid())


@cache
def _connection(process: int) -> sqlite3.Connection:
    """Open one connection for each process, as SQLite forbids carrying one across a fork."""
    path = assets.cached(database.CACHE_NAME, database.compile_into, "Preparing") / database.FILE
    return sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False)
