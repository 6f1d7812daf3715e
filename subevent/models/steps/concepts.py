"""Concepts: the wordings of one happening, such as "kill people", "civilians die" and "death of a soldier"."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from subevent import wordnet
from subevent.ingest.event_terms import meaning, terms_of, verb_of
from subevent.phrase import NAME_TYPES, PREPOSITIONS, Phrase
from subevent.vectors import Matrix, WordVectors, unit

_LEAST_COSINE = 0.55
_LEAST_COSINE_OF_A_KIND = 0.75
_LEAST_SHARE_OF_A_SENSE = 0.2
_LEAST_SHARE_OF_A_NAME = 0.3
_EVENT_NOUNS = ("noun.act", "noun.event", "noun.process", "noun.state", "noun.phenomenon", "noun.communication")


def group_terms(uses: Mapping[str, int], verbs: Mapping[str, float], vectors: WordVectors) -> dict[str, str]:
    """Return each term's concept, given the terms' numbers of mentions and their shares of uses as verbs.

    The forms of one root are merged, and then the words that both WordNet and the word vectors call alike. Each word
    joins a commoner one directly, so that no chain of near synonyms drifts.
    """
    phrases = {term: Phrase.split(term) for term in sorted(uses, key=lambda term: (-uses[term], term))}
    totals, commonest = Counter[str](), dict[str, str]()
    for term, phrase in phrases.items():
        if len(phrase.words) == 1:
            totals[meaning(phrase)] += uses[term]
            commonest.setdefault(meaning(phrase), phrase.trigger)
    senses = {word: _main_senses(form, verbs.get(f"[{form}]", 0.5)) for word, form in commonest.items()}
    leaders: dict[str, str] = {}
    leaders_by_sense: dict[str, list[str]] = defaultdict(list)
    for word in sorted(totals, key=lambda word: (-totals[word], word)):
        opposites, likeness = _linked(senses[word], "!"), {}
        for sense in senses[word] | _linked(senses[word], "@~"):
            for leader in (each for each in leaders_by_sense[sense] if opposites.isdisjoint(senses[each])):
                own, other = (_vectors(commonest[each], vectors) for each in (word, leader))
                cosine = float((own @ other.T).max())
                if cosine >= (_LEAST_COSINE if sense in senses[word] else _LEAST_COSINE_OF_A_KIND):
                    likeness[leader] = cosine
        leaders[word] = max(sorted(likeness), key=likeness.__getitem__, default=word)
        for sense in senses[word] if leaders[word] == word else ():
            leaders_by_sense[sense].append(word)

    def concept(phrase: Phrase) -> str:
        positive = meaning(Phrase(phrase.trigger, (), phrase.after, phrase.modifiers))
        return "not " * phrase.negated + leaders.get(positive, positive)

    return {term: concept(phrase) for term, phrase in phrases.items()}


def term_of(phrase: str, known: Mapping[str, object]) -> str:
    """Return an event's most specific term that is known. A name of several words is a term in any case."""
    terms = terms_of(Phrase.split(phrase))
    return str(next((term for term in terms if str(term) in known or term.modifiers), terms[-1]))


def is_readable(phrase: str) -> bool:
    """Return whether a phrase has no word that stands in for a name."""
    return NAME_TYPES.isdisjoint(Phrase.split(phrase).words)


def concept_name(wordings: Mapping[str, int], terms: Mapping[str, int]) -> str:
    """Return a concept's commonest readable wording, or its commonest term if no wording stands for enough of it."""
    term = min(terms, key=lambda term: (-terms[term], term))
    readable = [each for each in wordings if is_readable(each) and (PREPOSITIONS - {"of"}).isdisjoint(each.split())]
    best = min(readable, key=lambda phrase: (-wordings[phrase], phrase), default=term)
    is_typical = wordings.get(best, 0) >= max(3, _LEAST_SHARE_OF_A_NAME * sum(wordings.values()))
    return best if is_typical or sum(terms.values()) <= wordings.get(best, 0) else term


def _vectors(trigger: str, vectors: WordVectors) -> Matrix:
    """Return the unit vectors of a word and of its regular past form, which is less ambiguous: "wounded"."""
    return unit(vectors.lookup([trigger, f"{trigger.removesuffix('e')}ed"]))


def _main_senses(trigger: str, verb_share: float) -> set[str]:
    """Return the synsets that a word commonly means, with their direct results: kill has that of die."""
    verb = verb_of(trigger).replace(" ", "_")
    parts: list[tuple[str, wordnet.Pos]] = [(trigger, "n")] if verb_share < 0.7 else []
    parts += [(verb, "v")] if verb_share > 0.3 or verb != trigger else []
    found = {
        sense.synset
        for word, pos in parts
        for rank, sense in enumerate(wordnet.senses(word, pos))
        if rank == 0 or sense.uses + 1 >= _LEAST_SHARE_OF_A_SENSE * wordnet.uses(word, pos)
        if pos == "v" or sense.supersense in _EVENT_NOUNS
    }
    return found | _linked(found, ">")


def _linked(senses: set[str], pointers: str) -> set[str]:
    return {other for sense in senses for pointer in pointers for other in wordnet.linked(sense, pointer)}
