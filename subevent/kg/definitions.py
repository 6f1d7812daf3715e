"""WordNet definitions of parent events, and the children that each attracts (section 4.2.1)."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from subevent import wordnet
from subevent.kg.similarity import PhraseWords
from subevent.phrase import PREPOSITIONS, Phrase
from subevent.vectors import WordVectors

_STOP_WORDS = PREPOSITIONS | frozenset(
    "a an the and or but if not no nor so than that this these those which who whom whose what when where while it its "
    "he his him she her they their them you your one ones be is are was were been being have has had having do does "
    "can may will would some any all each other another such more most very especially usually often typically "
    "something someone somebody s e g etc up out".split()
)
_PAIR_BATCH_SIZE = 2_000


class Definitions(NamedTuple):
    nodes: pl.DataFrame
    """`synset`, `gloss`."""
    defined_by: pl.DataFrame
    suggests: pl.DataFrame
    fit: pl.DataFrame
    """For each pair that has a definition, the `definition_fit` of the one most similar to its child."""


def senses_of(phrase: Phrase) -> tuple[wordnet.Sense, ...]:
    """A phrase with a subject or an object is a verb's; any other is taken as a noun's if it can be."""
    verbal = bool(phrase.before and phrase.before != ("not",)) or bool(
        phrase.after and phrase.after[0] not in PREPOSITIONS
    )
    verbs, nouns = wordnet.senses(phrase.trigger, "v"), wordnet.senses(phrase.trigger, "n")
    return (verbs or nouns) if verbal else (nouns or verbs)


def define(pairs: pl.DataFrame, vectors: WordVectors, threshold: float, most: int) -> Definitions:
    """Up to `most` definitions for each `source`, each linked to those of its `target`s that are similar to it."""
    rows = [
        (parent, sense.synset, sense.gloss)
        for parent in pairs["source"].unique().sort()
        for sense in senses_of(Phrase.split(parent))[:most]
    ]
    senses = pl.DataFrame(rows, dict.fromkeys(("source", "synset", "gloss"), pl.String), orient="row")
    nodes = senses.select("synset", "gloss").unique().sort("synset")
    glosses = vectors.mean_units([_content_words(gloss) for gloss in nodes["gloss"]])
    children = pairs.select(pl.col("target").unique().sort())
    words = PhraseWords.of(children["target"].to_list(), vectors)
    links = (
        pairs.select("source", "target")
        .join(senses.select("source", "synset"), on="source")
        .join(nodes.select("synset").with_row_index("gloss_row"), on="synset")
        .join(children.with_row_index("child_row"), on="target")
    )
    weights = [
        np.einsum("ij,ij->i", glosses[part["gloss_row"].to_numpy()], words.means(part["child_row"].to_numpy()))
        for part in links.iter_slices(_PAIR_BATCH_SIZE)
    ]
    links = links.with_columns(weight=pl.Series(np.concatenate([np.empty(0), *weights])).round(4))
    attracted = links.filter(pl.col("weight") > threshold)
    return Definitions(
        nodes,
        senses.select("source", target="synset"),
        attracted.select(source="synset", target="target", weight="weight").unique(["source", "target"]),
        links.group_by("source", "target").agg(definition_fit=pl.col("weight").max()),
    )


def _content_words(gloss: str) -> list[str]:
    return [word for word in re.findall(r"[a-z]+", gloss.lower()) if word not in _STOP_WORDS]
