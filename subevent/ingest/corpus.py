"""The documents and sentences of a project, as Parquet files under one manifest.

The manifest is replaced in one step, so an interrupted change leaves the corpus as it was.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypedDict

import polars as pl

from subevent.errors import damaged_file
from subevent.files import discard, fingerprint, flush, read_record, write_json
from subevent.ingest.blocks import Block
from subevent.ingest.cached_findings import keep_findings, vocabulary_of
from subevent.ingest.deletions import DeletionList
from subevent.schema import DOCUMENTS, SENTENCES
from subevent.tables import content_digest, is_readable, numbered_tables, read_table, scan_tables, write_table


def shown_id(sentence: int) -> str:
    """Return a sentence's id as the graph spells it."""
    return f"{sentence:016x}"


class Removal(TypedDict):
    """A document that the user removed."""

    id: str
    sentences: list[int]
    is_erased: bool
    """Whether no copy of it was left. Then its sentences recognise it under any id and in any file."""


@dataclass(frozen=True)
class StoredFile:
    """What the manifest says of a file that was ingested."""

    path: str
    table: str = ""
    """The name of the table of its documents."""
    documents: int = 0
    text: str | None = None
    """A digest of its documents' sentences, without their ids, titles, dates and columns."""
    fingerprint: str | None = None
    """A fingerprint of the content and the options with which it was read. With None, it is read again."""
    content: str | None = None
    """A fingerprint of its bytes. Format 1 recorded neither this nor the options."""
    options: dict[str, Any] | None = None
    skipped: list[list[Any]] = field(default_factory=list)
    """Each bad record's member of an archive, line and reason."""
    unreadable: list[str] = field(default_factory=list)
    """The ids of the documents that are kept from an earlier reading, since their records have turned bad."""
    removed: bool = False
    """Whether the user removed the whole file."""
    removed_documents: list[Removal] = field(default_factory=list)
    """Two of these can have one id, if that is a record's position."""

    def changed(self, **fields: Any) -> "StoredFile":
        return replace(self, **fields)


class Corpus:
    """The stored files, by the project's name for each, and the blocks that hold their sentences."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = folder / "manifest.json"
        self._deletions = DeletionList(folder)
        stored: dict[str, Any] = {"sources": {}, "blocks": [], "tidy": True}
        if self.manifest.exists() or any(folder.glob("documents/documents-*.parquet")):
            stored = read_record(self.manifest, sources=dict, blocks=list, tidy=bool)
        try:
            self.files = {name: StoredFile(**fields) for name, fields in stored["sources"].items()}
        except TypeError as error:
            raise damaged_file(self.manifest) from error
        if not all(file.table for file in self.files.values()):
            raise damaged_file(self.manifest)
        self.blocks = [Block(folder, name) for name in stored["blocks"]]
        self._tidy: bool = stored["tidy"]
        self._set_aside: list[Block] = []

    @property
    def fingerprint(self) -> str:
        """A fingerprint of the documents, whatever the order in which they came."""
        return fingerprint(sorted(file.table for file in self.files.values() if file.documents))

    @property
    def text_fingerprint(self) -> str:
        """A fingerprint of the documents' text alone, which neither a file's new name nor a kept column changes."""
        return fingerprint(sorted(file.text or file.table for file in self.files.values() if file.documents))

    @property
    def size(self) -> int:
        """The number of documents."""
        return sum(file.documents for file in self.files.values())

    def table_path(self, table: str) -> Path:
        return self.folder / "documents" / f"{table}.parquet"

    def documents(self) -> pl.LazyFrame:
        """Return every document, as `schema.DOCUMENTS`."""
        return scan_tables([self.table_path(file.table) for file in self.files.values() if file.documents], DOCUMENTS)

    def documents_of(self, file: StoredFile) -> pl.DataFrame:
        return scan_tables([self.table_path(file.table)] if file.documents else [], DOCUMENTS).collect()

    def sentences(self, blocks: Iterable[Block] | None = None) -> pl.LazyFrame:
        """Return each distinct sentence's `id` and `text`."""
        return scan_tables([block.path for block in (self.blocks if blocks is None else blocks)], SENTENCES)

    def texts(self, ids: pl.Series) -> pl.DataFrame:
        """Return the `id` and `text` of some sentences, in no order."""
        return self.sentences().join(ids.to_frame("id").lazy(), on="id", how="semi").collect()

    def blocks_with(self, ids: pl.Series) -> list[tuple[Block, list[int]]]:
        """Return each block that has some of these sentences, with their ids."""
        if not self.blocks:
            return []
        groups = self.homes().join(ids.to_frame("id"), on="id", how="semi").group_by("block").agg("id").sort("block")
        return [(self.blocks[index], members) for index, members in groups.rows()]

    def homes(self) -> pl.DataFrame:
        """Return each sentence's `id` with the number of its `block`. There must be a block."""
        return numbered_tables(self.sentences([block]).select("id") for block in self.blocks)

    def with_documents(self, file: StoredFile, documents: pl.DataFrame) -> StoredFile:
        """Write a table of documents, and return a file's entry with it. It counts from the `commit` of that entry."""
        table = f"documents-{content_digest(documents)}"
        self._write(documents, self.table_path(table))
        return file.changed(table=table, documents=len(documents), text=content_digest(documents.select("sentences")))

    def write_block(self, name: str, sentences: pl.DataFrame) -> Block:
        """Write a block of sentences, which counts from the next `commit` that names it."""
        block = Block(self.folder, name)
        self._write(sentences, block.path)
        return block

    def _write(self, table: pl.DataFrame, path: Path) -> None:
        if not self.manifest.exists():  # so that tables without a manifest always mean that it was lost
            self._save()
        self._deletions.add([path.stem])
        # A name follows from the content, so a file that is there already may be in use and must not be put at risk.
        write_table(table, path, durable=path.exists())

    def set_aside(self, blocks: list[Block]) -> None:
        """Go on without some blocks. They are deleted only if a `commit` follows."""
        self.blocks = [block for block in self.blocks if block not in blocks]
        self._set_aside = blocks

    def commit(self, files: dict[str, StoredFile], new_blocks: Iterable[Block] = (), only_adds: bool = False) -> None:
        """Switch to other files. Unless the change `only_adds` text, sentences that no document has are erased."""
        earlier, new_blocks = {file.table for file in self.files.values()}, list(new_blocks)
        tables = {file.table for file in files.values()}
        written = [*map(self.table_path, tables - earlier), *(block.path for block in new_blocks)]
        flush([*written, *{path.parent for path in written}])
        self._deletions.add([*earlier - tables, *(block.name for block in self._set_aside)])
        self.files, self._tidy = files, self._tidy and only_adds
        self.blocks = list(dict.fromkeys([*self.blocks, *new_blocks]))
        self._save()
        self.tidy()

    def tidy(self) -> None:
        """Finish an interrupted `commit`, and delete the files that it left unused."""
        if not self._tidy:
            live = self.documents().select(pl.col("sentences").explode().drop_nulls().unique()).collect().to_series()
            live = live.sort()
            self._deletions.add(block.name for block in self.blocks)
            self.blocks = [block for block in self.blocks if self._shrink(block, live)]
            self._tidy = True
            self._save()
        self.delete_unused()

    def delete_unused(self) -> None:
        in_use = {block.name for block in self.blocks} | {file.table for file in self.files.values()}
        with self._deletions.unused(in_use) as names:
            folders = [self.folder / "documents", self.folder / "sentences", *self.derived_folders()] if names else []
            for name in names:
                for folder in folders:
                    discard(folder / f"{name}.parquet")

    def derived_folders(self) -> list[Path]:
        """Return the folders of parses and cached findings. Each has at most one file for a block, under its name."""
        return [folder for kind in ("parses", "cache") for folder in self.folder.glob(f"{kind}/*") if folder.is_dir()]

    def keep_cache(self, kind: str, key: str) -> None:
        """Delete what earlier rules cached of one kind."""
        for folder in self.folder.glob(f"cache/{kind}-*"):
            if folder.name != f"{kind}-{key}":
                discard(folder)

    def _shrink(self, block: Block, sorted_live: pl.Series) -> bool:
        """Drop a block's other sentences, from what was made of them first. Returns whether any are left."""
        if sorted_live.is_empty():
            return False
        ids = pl.read_parquet(block.path, columns=["id"], glob=False).to_series()
        kept = ids.filter(sorted_live.gather(sorted_live.search_sorted(ids).clip(0, len(sorted_live) - 1)) == ids)
        if 0 < len(kept) < len(ids):
            is_kept = pl.col("id").is_in(kept.implode())
            for file in (folder / block.path.name for folder in self.derived_folders()):
                if not is_readable(file):
                    discard(file)
                elif file.parents[1].name == "parses":
                    write_table(read_table(file).filter(is_kept), file)
                elif vocabulary := vocabulary_of(file):
                    keep_findings(file, kept, vocabulary)
                else:
                    discard(file)
            write_table(read_table(block.path).filter(is_kept), block.path, durable=True)
        return len(kept) > 0

    def _save(self) -> None:
        files = {name: vars(file) for name, file in self.files.items()}
        write_json(self.manifest, {"sources": files, "blocks": [each.name for each in self.blocks], "tidy": self._tidy})
