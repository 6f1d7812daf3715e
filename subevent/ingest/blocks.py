"""A block: a few thousand distinct sentences in one Parquet file, with their cached parses beside it.

It is the unit of shard work. No sentence is in two blocks, so workers never share a file.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import polars as pl

from subevent.files import file_fingerprint
from subevent.ingest.arguments import NamesNeeded
from subevent.ingest.parser import load_parser, parser_version
from subevent.ingest.tokens import Parse
from subevent.tables import scan_tables, write_table

T = TypeVar("T")

GIVEN_TREES = "trees-"
"""Starts the name of a block whose sentences came with their parses."""

_TOKENS = {
    "starts": pl.List(pl.Int32),
    "words": pl.List(pl.String),
    "lemmas": pl.List(pl.String),
    "pos": pl.List(pl.String),
    "heads": pl.List(pl.Int32),
    "deps": pl.List(pl.String),
    "names": pl.List(pl.String),
}


@dataclass(frozen=True)
class Block:
    corpus: Path
    name: str

    @property
    def path(self) -> Path:
        """The sentences: `id` and `text`."""
        return self.corpus / "sentences" / f"{self.name}.parquet"

    @property
    def has_trees(self) -> bool:
        return self.name.startswith(GIVEN_TREES)

    def cache(self, kind: str, key: str) -> Path:
        """Where to keep what is computed from this block.

        When the block loses a sentence, a `SentenceCache`'s file loses its rows, and any other file is deleted.
        """
        return self.corpus / "cache" / f"{kind}-{key}" / self.path.name

    @property
    def names_file(self) -> Path:
        """What each document says of the names in these sentences. `name_types.update` writes it."""
        return self.cache("names", "typed")

    def names_stamp(self) -> str:
        """Return a value that changes whenever `name_types` does, and costs far less."""
        return file_fingerprint(self.names_file) if self.names_file.exists() else ""

    def name_types(self) -> dict[int, dict[str, str]]:
        """Return, by sentence, the type of each name on which all the documents that type it agree."""
        if not self.names_file.exists():
            return {}
        said = pl.read_parquet(self.names_file, columns=["sentence", "name", "type"], glob=False).drop_nulls().unique()
        types: dict[int, dict[str, str]] = {}
        for sentence, name, kind in said.filter(pl.len().over("sentence", "name") == 1).sort(pl.all()).iter_rows():
            types.setdefault(sentence, {})[name] = kind
        return types

    def parse_file(self, parser: str) -> Path:
        return self.path if self.has_trees else self.corpus / "parses" / parser_version(parser) / self.path.name


def parse_table(parses: Mapping[int, Parse]) -> pl.DataFrame:
    # Polars decodes JSON many times faster than it converts nested Python lists.
    rows = [json.dumps({name: getattr(parse, name) for name in _TOKENS}) for parse in parses.values()]
    tokens = pl.Series(rows, dtype=pl.String).str.json_decode(pl.Struct(_TOKENS)).struct.unnest()
    return tokens.insert_column(0, pl.Series("id", list(parses), pl.UInt64))


class ParsedBlock:
    """A block's sentences, each parsed when first needed and never again."""

    def __init__(self, block: Block, parser: str) -> None:
        self.block, self.parser = block, parser

    @cached_property
    def texts(self) -> dict[int, str]:
        """Each sentence's text, by its id."""
        return dict(pl.read_parquet(self.block.path, columns=["id", "text"], glob=False).iter_rows())

    @cached_property
    def _document_names(self) -> dict[int, dict[str, str]]:
        return self.block.name_types()

    def words(self) -> pl.DataFrame:
        """Return each `sentence` whose parse is stored, with its `words`."""
        file = self.block.parse_file(self.parser)
        return scan_tables([file] * file.exists(), {"id": pl.UInt64} | _TOKENS).select("words", sentence="id").collect()

    def apply(self, rule: Callable[[Parse], T], ids: Iterable[int]) -> dict[int, T]:
        """Run a rule on some sentences. Names are recognised only in those where it raises `NamesNeeded`."""
        ids = list(ids)
        file = self.block.parse_file(self.parser)
        stored = pl.read_parquet(file, columns=["id", *_TOKENS], glob=False) if file.exists() else parse_table({})
        known = stored.filter(pl.col("id").is_in(pl.Series(ids, dtype=pl.UInt64).implode()))
        parses = {id: Parse(self.texts[id], *tokens) for id, *tokens in known.iter_rows()}
        changed: dict[int, Parse] = {}
        if new := [id for id in ids if id not in parses]:
            changed = dict(zip(new, load_parser(self.parser).parse([self.texts[id] for id in new]), strict=True))
            parses |= changed
        results, waiting = {}, {}
        for id in ids:
            parses[id].document_names = self._document_names.get(id, {})
            try:
                results[id] = rule(parses[id])
            except NamesNeeded:
                waiting[id] = parses[id]
        if waiting:
            load_parser(self.parser).recognise_names(list(waiting.values()))
            results |= {id: rule(parse) for id, parse in waiting.items()}
        if changed or waiting:
            fresh = parse_table(changed | waiting)
            write_table(pl.concat([stored.join(fresh, on="id", how="anti"), fresh]), file)
        return results
