"""What a rule finds in each sentence, cached with its block.

A growing corpus keeps teaching event nouns and the types of names. Only the sentences that have them are read again.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from subevent.ingest.blocks import Block, ParsedBlock
from subevent.ingest.cached_findings import Vocabulary, vocabulary_of, write_findings
from subevent.ingest.corpus import Corpus
from subevent.ingest.event_phrases import possible_nouns
from subevent.ingest.shards import Shards
from subevent.ingest.tokens import Parse


@dataclass(frozen=True)
class SentenceCache:
    kind: str
    key: str
    """A fingerprint of all that the rule depends on, but for the learnt nouns and the types of names."""
    learnt_nouns: tuple[str, ...]
    columns: Mapping[str, Any]
    rule: Callable[[Parse], Sequence[Sequence[Any]]]
    """A sentence's rows. One that has none is cached as a row of nulls."""

    def are_current(self, block: Block, ids: Iterable[int] | None = None) -> bool:
        """Return whether a block's findings hold today. With `ids`, they must be of just those sentences."""
        earlier, now = self._vocabularies(block)
        if earlier is None or earlier.changed_nouns(now) or earlier.retyped(now):
            return False
        return ids is None or self.cached_sentences(block) == set(ids)

    def changed_nouns(self, block: Block) -> set[str] | None:
        """Return the nouns that were learnt or lost since a block was cached, or None if it has no cache."""
        earlier, now = self._vocabularies(block)
        return None if earlier is None else earlier.changed_nouns(now)

    def cached_sentences(self, block: Block) -> set[int]:
        return set(pl.read_parquet(self._file(block), columns=["sentence"], glob=False).to_series().to_list())

    def of(self, parsed: ParsedBlock, ids: Iterable[int], keep_others: bool = True) -> pl.DataFrame:
        """`sentence` and the rule's columns for some sentences. Without `keep_others`, only these stay cached."""
        file, wanted = self._file(parsed.block), pl.Series(list(ids), dtype=pl.UInt64)
        schema = {"sentence": pl.UInt64, "nouns": pl.List(pl.String), **self.columns}
        is_wanted = pl.col("sentence").is_in(wanted.implode())
        earlier, now = self._vocabularies(parsed.block)
        table, can_stay = pl.DataFrame(schema=schema), False
        if earlier is not None:
            stored = pl.read_parquet(file, glob=False)
            nouns, retyped = earlier.changed_nouns(now), earlier.retyped(now)
            outdated = pl.Series([*_with_nouns(stored, nouns, parsed), *retyped], dtype=pl.UInt64)
            table = stored.filter(~pl.col("sentence").is_in(outdated.implode()), is_wanted | keep_others)
            # Testing new nouns again costs less than writing every block, so those that change no row are no reason
            # to write. A lost one is, as removed text may have taught it.
            can_stay = len(table) == len(stored) and not retyped and nouns.isdisjoint(earlier.learnt_nouns)
        if new := sorted(set(wanted).difference(table["sentence"].to_list())):
            blank = [[None] * len(self.columns)]
            found = parsed.apply(lambda parse: (self.rule(parse) or blank, possible_nouns(parse)), new)
            rows = [(id, nouns, *row) for id, (own, nouns) in found.items() for row in own]
            table = pl.concat([table, pl.DataFrame(rows, schema, orient="row")])
        if new or not can_stay:
            write_findings(table, file, now)
        return table.filter(is_wanted).drop("nouns")

    def gather(self, corpus: Corpus, ids: pl.Series, parser: str, shards: Shards, description: str) -> pl.DataFrame:
        """`of` for sentences of any blocks, in the order of their ids."""
        corpus.keep_cache(self.kind, self.key)
        tables = shards.map(partial(self._task, parser), corpus.blocks_with(ids), description)
        empty = pl.DataFrame(schema={"sentence": pl.UInt64, **self.columns})
        return pl.concat([empty, *tables]).sort("sentence", maintain_order=True)

    def _task(self, parser: str, task: tuple[Block, list[int]]) -> pl.DataFrame:
        block, ids = task
        return self.of(ParsedBlock(block, parser), ids)

    def _file(self, block: Block) -> Path:
        return block.cache(self.kind, self.key)

    def _vocabularies(self, block: Block) -> tuple[Vocabulary | None, Vocabulary]:
        """Return what a block's cached findings were found with, if it has any, and what they would be now."""
        earlier = vocabulary_of(self._file(block)) if self._file(block).exists() else None
        stamp = block.names_stamp()
        types = earlier.name_types if earlier and earlier.names_stamp == stamp else block.name_types()
        return earlier, Vocabulary(self.learnt_nouns, types, stamp)


def _with_nouns(findings: pl.DataFrame, nouns: set[str], parsed: ParsedBlock) -> list[int]:
    """Return the sentences that may have one of some nouns. For a name, they must have the word before its last too."""
    if not nouns:
        return []
    wanted = pl.DataFrame(
        [(None, *name.split())[-2:] for name in nouns], dict.fromkeys(("word", "nouns"), pl.String), orient="row"
    )
    found = findings.select("sentence", "nouns").explode("nouns").join(wanted, on="nouns")
    if found["word"].is_not_null().any():
        has_word = pl.col("words").list.eval(pl.element().str.to_lowercase()).list.contains(pl.col("word"))
        found = found.join(parsed.words(), on="sentence", how="left")
        found = found.filter(pl.col("word").is_null() | pl.col("words").is_null() | has_word)
    return found["sentence"].to_list()
