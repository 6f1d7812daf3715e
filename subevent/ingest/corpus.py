"""The documents and sentences of a project, as Parquet files under one manifest.

The manifest is replaced in one step, so an interrupted change leaves the corpus as it was.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from subevent.files import discard, fingerprint, read_record, write_json
from subevent.ingest.blocks import Block, write_table

DOCUMENTS: dict[str, Any] = {"id": pl.String, "title": pl.String, "date": pl.String, "sentences": pl.List(pl.UInt64)}
SENTENCES = {"id": pl.UInt64, "text": pl.String}


def shown_id(sentence: int) -> str:
    """A sentence's id as the graph spells it."""
    return f"{sentence:016x}"


class Corpus:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / "manifest.json"
        manifest = read_record(self._path, {"sources": {}, "blocks": [], "tidy": True})
        self.sources: dict[str, dict[str, Any]] = manifest["sources"]
        """By each file's name: its `path`, the `fingerprint` it was read with, its `table`, and counts."""
        self.blocks = [Block(folder, name) for name in manifest["blocks"]]
        self._tidy: bool = manifest["tidy"]

    @property
    def fingerprint(self) -> str:
        """Of the documents, whatever the order in which they came."""
        return fingerprint(sorted(source["table"] for source in self.sources.values()))

    def table_path(self, table: str) -> Path:
        return self.folder / "documents" / f"{table}.parquet"

    def documents(self) -> pl.LazyFrame:
        """`id`, `title`, `date`, and `sentences`: the ids of its sentences in order."""
        return scan([self.table_path(source["table"]) for source in self.sources.values()], DOCUMENTS)

    def sentences(self, blocks: Iterable[Block] | None = None) -> pl.LazyFrame:
        """Each distinct sentence's `id` and `text`."""
        return scan([block.path for block in (self.blocks if blocks is None else blocks)], SENTENCES)

    def texts(self, ids: pl.Series) -> pl.DataFrame:
        """The `id` and `text` of some sentences, in no order."""
        return self.sentences().join(ids.to_frame("id").lazy(), on="id", how="semi").collect()

    def blocks_with(self, ids: pl.Series) -> list[tuple[Block, list[int]]]:
        """Each block that has some of these sentences, and which."""
        if not self.blocks:
            return []
        places = pl.concat(self.sentences([block]).select("id", block=i) for i, block in enumerate(self.blocks))
        groups = places.join(ids.to_frame("id").lazy(), on="id", how="semi").group_by("block").agg("id").sort("block")
        return [(self.blocks[index], members) for index, members in groups.collect().rows()]

    def commit(
        self, sources: dict[str, dict[str, Any]], new_blocks: Iterable[Block] = (), only_adds: bool = False
    ) -> None:
        """Switch to other sources. Unless the change `only_adds` text, sentences that no document has are erased."""
        self.sources, self._tidy = sources, self._tidy and only_adds
        self.blocks = list(dict.fromkeys([*self.blocks, *new_blocks]))
        self._save()
        self.tidy()

    def tidy(self) -> None:
        """Finish an interrupted `commit`, and delete the files that the manifest does not name."""
        if not self._tidy:
            live = self.documents().select(pl.col("sentences").explode().drop_nulls().unique()).collect().to_series()
            live = live.sort()
            self.blocks = [block for block in self.blocks if self._shrink(block, live)]
            self._tidy = True
            self._save()
        self.sweep()

    def sweep(self) -> None:
        names = {block.path.name for block in self.blocks}
        names |= {self.table_path(source["table"]).name for source in self.sources.values()}
        for file in self.folder.rglob("*.parquet"):
            if file.name not in names:
                file.unlink()

    def keep_cache(self, kind: str, key: str) -> None:
        """Delete what earlier rules cached of one kind."""
        for folder in self.folder.glob(f"cache/{kind}-*"):
            if folder.name != f"{kind}-{key}":
                discard(folder)

    def _shrink(self, block: Block, sorted_live: pl.Series) -> bool:
        """Drop a block's other sentences, from what was made of them first. Returns whether any are left."""
        ids = pl.read_parquet(block.path, columns=["id"], glob=False).to_series()
        if sorted_live.is_empty():
            return False
        kept = ids.filter(sorted_live.gather(sorted_live.search_sorted(ids).clip(0, len(sorted_live) - 1)) == ids)
        if 0 < len(kept) < len(ids):
            for file in self.folder.glob(f"cache/*/{block.path.name}"):
                discard(file)
            for file in (*self.folder.glob(f"parses/*/{block.path.name}"), block.path):
                write_table(pl.read_parquet(file, glob=False).filter(pl.col("id").is_in(kept.implode())), file)
        return len(kept) > 0

    def _save(self) -> None:
        blocks = [block.name for block in self.blocks]
        write_json(self._path, {"sources": self.sources, "blocks": blocks, "tidy": self._tidy})


def scan(paths: list[Path], schema: dict[str, Any]) -> pl.LazyFrame:
    if not paths:
        return pl.LazyFrame(schema=schema)
    return pl.scan_parquet(paths, schema=schema, extra_columns="ignore", glob=False)
