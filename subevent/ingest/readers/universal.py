"""What the sources of Universal Dependencies, CoNLL-U and Stanza, both need to become a `Parse`."""

from collections.abc import Sequence

_RENAMED = {
    "dobj": "obj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "neg": "advmod",
    "obl:tmod": "obl:unmarked",
    "obl:npmod": "obl:unmarked",
    "nmod:tmod": "nmod:unmarked",
    "nmod:npmod": "nmod:unmarked",
}
_TAGS = frozenset("ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())
_RELATIONS = frozenset(
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated expl fixed "
    "flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root vocative xcomp "
    "foreign mwe name remnant".split()
)
_SLACK = 8


def universal_relation(label: str) -> str:
    """Return a relation under its present name, whichever release of the guidelines it follows."""
    label = label.lower()
    return _RENAMED.get(label, label)


def is_universal(tags: Sequence[str], relations: Sequence[str]) -> bool:
    """Whether a sentence has only the tags and relations of Universal Dependencies, unlike Penn's or ClearNLP's."""
    return _TAGS.issuperset(tags) and _RELATIONS.issuperset(each.partition(":")[0] for each in relations)


def align(words: Sequence[str], text: str) -> list[int]:
    """Return each word's offset. One that the text spells otherwise, as `will` in `won't`, gets its due place."""
    starts, position, slack = [], 0, 1
    for word in words:
        start = text.find(word, position, position + slack + len(word))
        if start >= 0:
            position, slack = start + len(word), 1
        else:
            start = min(position + text.startswith(" ", position), max(0, len(text) - 1))
            slack += len(word) + _SLACK
        starts.append(start)
    return starts
