"""Concepts: the wordings of one happening, such as "kill people", "civilians die" and "death of a soldier"."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from subevent.ingest.event_terms import meaning, terms_of, verb_of
from subevent.models.steps.likeness import likeness, neighbours
from subevent.phrase import NAME_TYPES, PREPOSITIONS, Phrase
from subevent.vectors import WordVectors

LEAST_LIKENESS, _LEAST_LIKENESS_THROUGH_ANOTHER = 0.6, 0.75
_LEAST_SHARE_OF_A_NAME = 0.3


def group_terms(uses: Mapping[str, int], vectors: WordVectors) -> dict[str, str]:
    """Return each term's concept, given the terms' numbers of mentions.

    The forms of one root are merged, and then the terms that the shipped network calls alike. Each joins the
    commonest term of a concept directly or through one other, so that no chain of near synonyms drifts.
    """
    phrases = {term: Phrase.split(term) for term in sorted(uses, key=lambda term: (-uses[term], term))}
    totals, commonest, roots = Counter[str](), dict[str, Phrase](), dict[str, str]()
    for term, phrase in phrases.items():
        positive = replace(phrase, before=())
        roots[term] = meaning(positive)
        totals[roots[term]] += uses[term]
        commonest.setdefault(roots[term], positive)
    ranked = sorted(totals, key=lambda root: (-totals[root], root))
    terms = [commonest[root] for root in ranked]
    pairs = [(a, b) for a, b in neighbours(list(map(str, terms)), vectors) if not _is_kind(terms[a], terms[b])]
    same, _ = likeness([str(terms[a]) for a, _ in pairs], [str(terms[b]) for _, b in pairs], vectors)
    alike: dict[str, dict[str, float]] = defaultdict(dict)
    for (rarer, commoner), probability in zip(pairs, same.round(3).tolist(), strict=True):
        if probability >= LEAST_LIKENESS:
            alike[ranked[rarer]][ranked[commoner]] = probability
    leaders: dict[str, str] = {}
    for root in ranked:
        links = {other: own for other, own in alike[root].items() if leaders[other] == other} or {
            leaders[other]: both
            for other, own in alike[root].items()
            if (both := own * alike[other].get(leaders[other], 0)) >= _LEAST_LIKENESS_THROUGH_ANOTHER
        }
        leaders[root] = max(links, key=links.__getitem__, default=root)
    return {term: "not " * phrase.negated + leaders[roots[term]] for term, phrase in phrases.items()}


def _is_kind(one: Phrase, other: Phrase) -> bool:
    """Return whether a name of several words has all the words of the other term: a kind is no wording of its head."""
    shorter, longer = sorted((one, other), key=lambda term: len(term.words))
    return bool(longer.modifiers) and {*map(verb_of, shorter.words)} < {*map(verb_of, longer.words)}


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
