"""Which names of several words are no kind of their last word, and so are not counted with it."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from subevent import wordnet
from subevent.models.common.types import Floats, Indices
from subevent.phrase import NAME_PATTERN, Phrase
from subevent.vectors import unit

_DOCUMENTS_TO_COMPARE = 5
_RARE_KIND = 0.1
_LEAST_LIKENESS_OF_A_KIND = 0.2
_MAIN_SENSES = 4


def without_unlike_kinds(concepts: pl.DataFrame, mentions: pl.DataFrame, size: int) -> pl.DataFrame:
    """Take its `head` from a rare name if their documents tell of other things: "clinical trial" and "trial".

    WordNet decides for a name that has too few documents to compare.
    """
    cells = (np.ones(len(mentions), bool), (mentions["concept"].to_numpy(), mentions["document"].to_numpy()))
    matrix = csr_array(cells, shape=(len(concepts), size)).astype(np.float32)
    totals = matrix.sum(axis=1)
    is_name = pl.col("term").str.contains(NAME_PATTERN)
    named = concepts.filter(is_name).drop_nulls("head").select("concept", "head", "term").rows()
    unlike = [kind for kind, _, term in named if totals[kind] < _DOCUMENTS_TO_COMPARE and is_of_another_class(term)]
    named = [
        (kind, head) for kind, head, _ in named if _DOCUMENTS_TO_COMPARE <= totals[kind] <= _RARE_KIND * totals[head]
    ]
    common = matrix[np.sort(np.argsort(-totals, kind="stable")[:2000])]
    usual = common.sum(axis=1) + 1
    by_document = common.T.tocsr()

    def company(rows: Indices) -> Floats:
        """Return what the documents of each concept have more and less of than is usual."""
        distinct, places = np.unique(rows, return_inverse=True)
        seen = (matrix[distinct] @ by_document).toarray()
        return unit(np.sqrt(seen) - np.sqrt(seen.sum(axis=1, keepdims=True) * usual / usual.sum()))[places]

    named.sort(key=lambda pair: pair[1])  # a head is common, and so costly, and its kinds should share a batch
    for start in range(0, len(named), 500):
        kinds, heads = np.array(named[start : start + 500]).T
        unlike += kinds[(company(kinds) * company(heads)).sum(axis=1) < _LEAST_LIKENESS_OF_A_KIND].tolist()
    return concepts.with_columns(head=pl.when(~pl.col("concept").is_in(unlike)).then("head"))


def is_of_another_class(term: str) -> bool:
    """Return whether WordNet files a name apart from its head's main senses: a heart attack is a state, and no act."""
    name = Phrase.split(term)
    own = {sense.supersense for sense in wordnet.senses("_".join([*name.modifiers, name.trigger]), "n")}
    return bool(own) and own.isdisjoint(sense.supersense for sense in wordnet.senses(name.trigger, "n")[:_MAIN_SENSES])
