"""What a rule finds in each sentence, cached with its block.

A growing corpus keeps teaching event nouns and the types of names. Only the sentences that have them are read again.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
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

    def are_current(self, block: Block) -> bool:
        return block.cache(self.kind, self.key).exists() and not any(self._changes(block))

    def of(self, parsed: ParsedBlock, ids: Iterable[int], keep_others: bool = True) -> pl.DataFrame:
        """`sentence` and the rule's columns for some sentences. Without `keep_others`, only these stay cached."""
        file, wanted = parsed.block.cache(self.kind, self.key), pl.Series(list(ids), dtype=pl.UInt64)
        schema = {"sentence": pl.UInt64, "nouns": pl.List(pl.String), **self.columns}
        is_wanted, current = pl.col("sentence").is_in(wanted.implode()), self.are_current(parsed.block)
        table = pl.read_parquet(file, glob=False) if file.exists() else pl.DataFrame(schema=schema)
        if len(table) and not current:
            nouns, retyped = self._changes(parsed.block)
            table = table.filter(
                ~pl.col("nouns").list.eval(pl.element().is_in(nouns)).list.any(),
                ~pl.col("sentence").is_in(pl.Series(retyped, dtype=pl.UInt64).implode()),
                is_wanted | keep_others,
            )
        new = sorted(set(wanted).difference(table["sentence"].to_list()))
        if new or not current:
            blank = [[None] * len(self.columns)]
            found = parsed.apply(lambda parse: (self.rule(parse) or blank, possible_nouns(parse)), new)
            rows = [(id, nouns, *row) for id, (own, nouns) in found.items() for row in own]
            table = pl.concat([table, pl.DataFrame(rows, schema, orient="row")])
            write_findings(table, file, Vocabulary(self.learnt_nouns, parsed.block.name_types()))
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

    def _changes(self, block: Block) -> tuple[list[str], list[int]]:
        """Return the nouns learnt or lost since the cache was written, and the sentences whose names were retyped."""
        earlier_nouns, before = vocabulary_of(block.cache(self.kind, self.key)) or Vocabulary((), {})
        nouns, now = set(earlier_nouns) ^ set(self.learnt_nouns), block.name_types()
        retyped = [id for id in before.keys() | now.keys() if before.get(id) != now.get(id)]
        return sorted({name.rpartition(" ")[2] for name in nouns}), retyped
