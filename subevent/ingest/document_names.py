"""What a document shows of its names. A recogniser that sees one sentence takes a lone surname for anything."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from subevent import wordnet
from subevent.ingest.sentences import TITLES

_WORD = r"[A-ZÀ-Þ][a-zß-ɏ][^\W\d_]*"
_NAME = re.compile(rf"(\b[Tt]he |\b[Ii]n )?\b((?:{_WORD}(?:\.? |-)(?:[A-Z]\. )?(?=[A-ZÀ-Þ]))*{_WORD})('s)?")
_CAPITALISED = re.compile(_WORD)
_NO_GIVEN_NAMES = ("noun.location", "noun.group", "noun.object", "noun.phenomenon", "noun.event", "noun.time")
_NO_SURNAMES = ("noun.group", "noun.location", "noun.time", "noun.act", "noun.event")
_OPENERS = frozenset(
    "the a an in on at as by for with from to of but and if when while after before during since although this that "
    "these those his her their its both however then now".split()
)
_LEAST_PLACE_USES = 2


def typed_names(sentences: Sequence[str]) -> Iterator[tuple[int, str, str]]:
    """Yield each name that a document types, as the position of a sentence that has it, the name and its type."""
    if types := _name_types(" | ".join(sentences)):
        for position, sentence in enumerate(sentences):
            for word in sorted(types.keys() & _CAPITALISED.findall(sentence)):
                yield position, word, types[word]


def _name_types(text: str) -> dict[str, str]:
    """A person has a title, or is named in full and then by the last word alone. A place mostly follows "in"."""
    titled, in_full, things = set[str](), set[str](), set[str]()
    alone, places = Counter[str](), Counter[str]()
    for opening, name, possessive in _NAME.findall(text):
        *first, last = name.replace(".", "").split()
        first = [word.lower() for word in first if word.lower() not in _OPENERS]
        if opening.lower() == "the ":
            things.add(name)
        elif not first:
            alone[last] += 1
            places[last] += bool(opening) and not possessive
        elif first[-1] in TITLES or (len(first) > 1 and first[-2] in TITLES):
            titled.add(last)
        elif not opening and _can_be_person(first[-1], last.lower()):
            in_full.add(last)
    located = {name for name, uses in places.items() if uses >= max(_LEAST_PLACE_USES, alone[name] / 2)}
    located = {name for name in located if _supersense(name.lower()) in ("", "noun.location", "noun.person")}
    people = titled | {name for name in in_full - things if alone[name] and not places[name]}
    return dict.fromkeys(located, "location") | dict.fromkeys(people, "person")


@lru_cache(maxsize=1 << 16)
def _can_be_person(first: str, last: str) -> bool:
    is_description = bool(wordnet.senses(first, "a")) or _supersense(first) in _NO_GIVEN_NAMES
    is_plural = wordnet.noun_lemma(last) != last and _supersense(wordnet.noun_lemma(last)) != ""
    return not is_description and not is_plural and _supersense(last) not in _NO_SURNAMES


def _supersense(noun: str) -> str:
    return next((sense.supersense for sense in wordnet.senses(noun, "n")), "")
