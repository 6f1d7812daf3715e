"""Adding files to a corpus, and retracting documents from it."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from subevent import progress
from subevent.errors import InputError
from subevent.files import file_fingerprint, fingerprint
from subevent.ingest.blocks import GIVEN_TREES, Block, content_digest, parse_table, write_table
from subevent.ingest.corpus import DOCUMENTS, SENTENCES, Corpus
from subevent.ingest.parser import fetch_parser
from subevent.ingest.readers.documents import read_documents
from subevent.ingest.readers.records import Document, ReadOptions, Report
from subevent.ingest.readers.sources import shown_name
from subevent.ingest.sentences import sentence_id
from subevent.ingest.tokens import Parse

BLOCK_SENTENCES = 5_000


def source_names(corpus: Corpus, paths: Iterable[Path], root: Path) -> dict[str, Path]:
    """Each file by its path relative to `root`, or by the name that it was given before the project moved."""
    earlier = {source["path"]: name for name, source in corpus.sources.items()}
    places = {path.resolve(): path for path in paths}
    kept = {earlier[str(real)] for real in places if str(real) in earlier}

    def name(real: Path) -> str:
        if str(real) in earlier:
            return str(earlier[str(real)])
        relative = _as_text(Path(os.path.relpath(real, root)))
        return _as_text(real) if relative in kept else relative

    return {name(real): path for real, path in places.items()}


def _as_text(path: Path) -> str:
    """A file's name may hold any bytes, and a document's id cannot."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def is_piped(name: str) -> bool:
    """Whether this is the name of what came on standard input, which has no place on disk."""
    return re.fullmatch("stdin-[0-9a-f]{12}", name) is not None


def _renamed(sources: dict[str, dict[str, Any]], read: Collection[str]) -> list[str]:
    """The files that have gone, and whose content has just been read from another."""
    versions = {sources[name]["fingerprint"] for name in read if not is_piped(name)}
    same = (name for name, source in sources.items() if source["fingerprint"] in versions and not is_piped(name))
    return [name for name in same if not Path(sources[name]["path"]).exists()]


def vanished_files(corpus: Corpus, folders: Sequence[Path]) -> list[str]:
    """The names of the files that were ingested from these folders and are no longer there."""
    paths = {name: Path(source["path"]) for name, source in corpus.sources.items()}
    return [name for name, path in paths.items() if any(map(path.is_relative_to, folders)) and not path.exists()]


def add_files(corpus: Corpus, files: dict[str, Path], options: ReadOptions, report: Report, parser: str) -> int:
    """Read files, given by name. Each replaces what its name held before. Returns how many were new or changed.

    A file that cannot be read is reported as skipped, unless all are: then its error is raised and nothing changes.
    Nor does anything change if there is text to parse and `parser` cannot be had.
    """
    corpus.tidy()
    sources, blocks = dict(corpus.sources), _BlockWriter(corpus)
    failures, read, only_adds = [], [], True
    try:
        with progress.task("Reading documents") as advance:
            for name, path in files.items():
                shown, first_skip, added_before = shown_name(path), len(report.skipped), blocks.added
                try:
                    version = fingerprint(_content(path), asdict(options))
                    if sources.get(name, {}).get("fingerprint") != version:
                        entry = _add(corpus, name, read_documents(path, options, report), blocks, advance)
                        skipped = [[file.removeprefix(shown), *rest] for file, *rest in report.skipped[first_skip:]]
                        only_adds &= name not in sources
                        sources[name] = entry | {"fingerprint": version, "skipped": skipped}
                        read.append(name)
                    else:
                        for *member, line, reason in sources[name]["skipped"]:
                            report.skip(shown + "".join(member), line, reason)
                    sources[name] = sources[name] | {"path": str(path.resolve())}
                except InputError as error:
                    only_adds &= blocks.added == added_before
                    failures.append(error)
                    del report.skipped[first_skip:]
                    report.skip_file(shown, error)
        if len(failures) == len(files):
            raise failures[0]
        for name in _renamed(sources, read):
            del sources[name]
        if sources != corpus.sources:
            written = blocks.finish()
            if not all(block.has_trees for block in written):
                fetch_parser(parser)
            corpus.commit(sources, written, only_adds)
    except BaseException:
        Corpus(corpus.folder).sweep()
        raise
    return len(read)


def _content(path: Path) -> str:
    try:
        return file_fingerprint(path)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def remove_documents(corpus: Corpus, ids: Sequence[str], whole_sources: Sequence[str]) -> int:
    """Retract documents by id, and whole files by name. Returns the number of documents that went."""
    corpus.tidy()
    known = set(corpus.documents().filter(pl.col("id").is_in(list(ids))).select("id").collect().to_series())
    if unknown := [id for id in ids if id not in known]:
        raise InputError(f"The project has no document or file {unknown[0]!r}; nothing was removed.")
    sources = {name: source for name, source in corpus.sources.items() if name not in whole_sources}
    for name, source in list(sources.items()):
        if any(id.startswith(f"{name}#") for id in ids):
            rest = pl.read_parquet(corpus.table_path(source["table"]), glob=False).filter(~pl.col("id").is_in(known))
            # Without a fingerprint the file is read again when it is next ingested.
            sources[name] = source | _stored(corpus, rest) | {"fingerprint": None}
    before = sum(source["documents"] for source in corpus.sources.values())
    corpus.commit({name: each for name, each in sources.items() if each["documents"] or each["fingerprint"]})
    return before - sum(source["documents"] for source in corpus.sources.values())


def _add(
    corpus: Corpus, name: str, documents: Iterable[Document], blocks: "_BlockWriter", advance: Any
) -> dict[str, Any]:
    rows, tables = [], []
    for document in documents:
        parses: Sequence[Parse | None] = document.parses or [None for _ in document.sentences]
        ids = [blocks.add(text, parse) for text, parse in zip(document.sentences, parses, strict=True)]
        rows.append((f"{name}#{document.key}", document.title, document.date, ids))
        advance(1)
        if len(rows) == BLOCK_SENTENCES:
            tables.append(pl.DataFrame(rows, DOCUMENTS, orient="row"))
            rows = []
    return _stored(corpus, pl.concat([*tables, pl.DataFrame(rows, DOCUMENTS, orient="row")]))


def _stored(corpus: Corpus, documents: pl.DataFrame) -> dict[str, Any]:
    table = f"documents-{content_digest(documents)}"
    write_table(documents, corpus.table_path(table))
    return {"table": table, "documents": len(documents)}


def _identity(text: str, parse: Parse | None) -> int:
    """A given tree is part of its sentence: correcting it changes the document, and no tree displaces another."""
    if parse is not None:
        text += "\n" + fingerprint(parse.words, parse.lemmas, parse.pos, parse.heads, parse.deps, parse.names)
    return int(sentence_id(text), 16)


class _BlockWriter:
    """Gathers the sentences that the corpus lacks into new blocks, with those that have trees apart."""

    def __init__(self, corpus: Corpus) -> None:
        self.added = 0
        self._corpus = corpus
        self._texts: dict[bool, dict[int, str]] = {False: {}, True: {}}
        self._trees: dict[int, Parse] = {}
        self._written: list[Block] = []

    @cached_property
    def _known(self) -> set[int]:
        return set(self._corpus.sentences().select("id").collect().to_series())

    def add(self, text: str, parse: Parse | None) -> int:
        id, has_tree = _identity(text, parse), parse is not None
        if id not in self._known:
            self.added += 1
            self._known.add(id)
            self._texts[has_tree][id] = text
            if parse is not None:
                self._trees[id] = parse
            if len(self._texts[has_tree]) == BLOCK_SENTENCES:
                self._write(has_tree)
        return id

    def finish(self) -> list[Block]:
        for has_trees in (False, True):
            if self._texts[has_trees]:
                self._write(has_trees)
        return self._written

    def _write(self, has_trees: bool) -> None:
        texts, self._texts[has_trees] = self._texts[has_trees], {}
        table = pl.DataFrame({"id": list(texts), "text": list(texts.values())}, SENTENCES)
        if has_trees:
            table, self._trees = table.hstack(parse_table(self._trees).drop("id")), {}
        block = Block(self._corpus.folder, (GIVEN_TREES if has_trees else "") + fingerprint(list(texts)))
        write_table(table, block.path)
        self._written.append(block)
