"""A pair's contexts: the sentences that hold both of its events, with or without a pattern (sections 4.2.2 and 6.2)."""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import combinations
from typing import Any

import polars as pl

from subevent.files import fingerprint
from subevent.ingest import name_types, refinements
from subevent.ingest.arguments import counted, patient_and_agent
from subevent.ingest.corpus import Corpus
from subevent.ingest.event_phrases import events
from subevent.ingest.mining import Rules, rules_fingerprint, wording
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.ingest.sentence_cache import SentenceCache
from subevent.ingest.shards import Shards
from subevent.ingest.tokens import Parse
from subevent.ingest.word_search import sentences_with_words

VERSION = 3
"""Increase this when a code change alters what is cached for a sentence."""

_EVENTS = {"phrase": pl.String, "start": pl.Int32, "end": pl.Int32, "empty": pl.Boolean}
_ROLES = {"subject": pl.String, "object": pl.String}
_PAIRS = {"first": pl.Int32, "second": pl.Int32, "wording": pl.UInt64, "stated": pl.Boolean}
_COLUMNS = {name: pl.List(kind) for name, kind in (_EVENTS | _ROLES | _PAIRS).items()}

_SENTENCE_BATCH_SIZE = 20_000
_TRIES_PER_CONTEXT = 2  # a sentence with a pair's words need not hold the pair
_MOST_EVENTS_APART = 20  # so that a list of hundreds of events does not give pairs by the square


class SentenceEvents:
    """The events of some sentences."""

    def __init__(self, table: pl.DataFrame) -> None:
        self._table = table

    def gather(self, select: Callable[["SentenceEvents"], pl.DataFrame]) -> pl.DataFrame:
        """The rows that `select` takes from one part after another, since all pairs at once would fill the memory."""
        starts = range(0, max(len(self._table), 1), _SENTENCE_BATCH_SIZE)
        return pl.concat([select(SentenceEvents(self._table.slice(start, _SENTENCE_BATCH_SIZE))) for start in starts])

    def events(self) -> pl.DataFrame:
        """`sentence`, `phrase`, the trigger's `start` and `end`, the lemmas of a verb's `subject` and `object`, and
        `empty` for one that says too little to be a child."""
        columns = [*_EVENTS, *_ROLES]
        return self._table.select("sentence", *columns).explode(columns).drop_nulls("phrase")

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """Every two events of a `sentence`, with the earlier as `source`.

        `spans` has their four offsets, and `stated` says whether a containment pattern joins them.
        """
        numbered = self.events().select(
            "sentence", "phrase", "start", "end", "empty", index=pl.int_range(pl.len(), dtype=pl.Int32).over("sentence")
        )
        pairs = self._table.select("sentence", *_PAIRS).explode(list(_PAIRS))
        for place in ("first", "second"):
            pairs = pairs.join(numbered, left_on=["sentence", place], right_on=["sentence", "index"], suffix="_2")
        return pairs.sort("sentence", "first", "second").select(
            "sentence",
            "wording",
            "stated",
            source="phrase",
            target="phrase_2",
            spans=pl.concat_list("start", "end", "start_2", "end_2"),
            empty=pl.col("empty") | pl.col("empty_2"),
        )

    def either_way(self) -> pl.DataFrame:
        """`pairs`, and each again turned round. `forward` says that the source comes first in the sentence."""
        turned = self.pairs.with_columns(source="target", target="source", spans=swapped("spans"), forward=False)
        return pl.concat([self.pairs.with_columns(forward=True), turned])

    def contexts(self, pairs: pl.DataFrame, most: int) -> pl.DataFrame:
        """The rows of `either_way` for some pairs: at most `most` a pair, and one for all copies of a sentence."""
        gap = (pl.col("spans").list.get(0) - pl.col("spans").list.get(2)).abs()
        return (
            self.gather(lambda part: part.either_way().join(pairs, on=PAIR_COLUMNS, how="semi"))
            .sort(*PAIR_COLUMNS, "sentence", ~pl.col("stated"), gap, "spans")
            .unique([*PAIR_COLUMNS, "sentence"], keep="first", maintain_order=True)
            .unique([*PAIR_COLUMNS, "wording"], keep="first", maintain_order=True)
            .filter(pl.int_range(pl.len()).over(PAIR_COLUMNS) < most)
        )


def swapped(spans: str) -> pl.Expr:
    """Two triggers' offsets in the other order."""
    return pl.col(spans).list.gather([2, 3, 0, 1])


class ContextIndex:
    """Reads the events of sentences. Each is parsed when first needed, and its events are cached with its block."""

    def __init__(self, corpus: Corpus, rules: Rules, shards: Shards) -> None:
        self.corpus, self.rules, self.shards = corpus, rules, shards
        name_types.update(corpus)
        key = fingerprint(VERSION, rules_fingerprint(rules.settings))
        self._cache = SentenceCache("events", key, rules.learnt_nouns, _COLUMNS, partial(_described, rules))

    def ids(self) -> pl.DataFrame:
        """Every sentence's `id`, in order."""
        return self.corpus.sentences().select("id").sort("id").collect()

    def read(self, ids: pl.Series) -> SentenceEvents:
        parser = self.rules.settings.parser
        return SentenceEvents(
            self._cache.gather(self.corpus, ids, parser, self.shards, "Finding the events of sentences")
        )

    def search(self, pairs: pl.DataFrame, most: int) -> SentenceEvents:
        """Read enough sentences for about `most` contexts a pair, beside those that its `evidence` lists."""
        found = sentences_with_words(self.corpus, pairs, _TRIES_PER_CONTEXT * most, self.shards)
        return self.read(pl.concat([found, pairs["evidence"].explode().drop_nulls()]))

    def with_texts(self, table: pl.DataFrame) -> pl.DataFrame:
        """Add the `text` of each row's `sentence`."""
        return table.join(
            self.corpus.texts(table["sentence"]), left_on="sentence", right_on="id", maintain_order="left"
        )


def _described(rules: Rules, parse: Parse) -> list[list[list[Any]]]:
    """One row, with a list in each column."""
    found = events(parse, rules.patterns.nouns)
    tokens = [event.token for event in found]
    hits = (hit for hit in rules.patterns.hits(parse) if hit.relation == "subevent")
    stated = {frozenset((hit.source.token, hit.target.token)) for hit in hits}
    singles = [
        (str(phrase), *parse.span(i), rules.settings.refined and refinements.is_empty(parse, i), *_roles(parse, i))
        for i, phrase, _ in found
    ]
    pairs = [
        (i, j, wording(parse, tokens[i], tokens[j]), frozenset((tokens[i], tokens[j])) in stated)
        for i, j in combinations(range(len(found)), 2)
        if j - i <= _MOST_EVENTS_APART and found[i].phrase != found[j].phrase
    ]
    tables = (singles, len(_EVENTS | _ROLES)), (pairs, len(_PAIRS))
    return [[[row[column] for row in rows] for rows, width in tables for column in range(width)]]


def _roles(parse: Parse, token: int) -> list[str | None]:
    patient, agent = patient_and_agent(parse, token) if parse.pos[token] == "VERB" else (None, None)
    return [None if role is None else parse.lemmas[counted(parse, role)] for role in (agent, patient)]
