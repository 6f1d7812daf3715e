"""Adding files to a corpus. A file keeps its reading options, its removals and the documents of its bad records."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from subevent import progress
from subevent.errors import InputError
from subevent.files import file_fingerprint, fingerprint
from subevent.ingest.block_writer import BlockWriter
from subevent.ingest.corpus import Corpus, Removal, StoredFile
from subevent.ingest.file_names import is_piped
from subevent.ingest.parser import fetch_parser
from subevent.ingest.readers.documents import read_documents
from subevent.ingest.readers.input_file import shown_name
from subevent.ingest.readers.records import Document, ReadOptions, Report
from subevent.ingest.removing import erased_texts, without_removed
from subevent.ingest.tokens import Parse
from subevent.schema import DOCUMENTS

DOCUMENT_BATCH_SIZE = 5_000
_FORMAT_1_DEFAULTS: dict[str, Any] = {"text": [], **dict.fromkeys(("id", "title", "date", "encoding", "lines"))}
_KEPT_FROM_FORMAT_1 = (
    'It stays as 0.1.0 read it. To have it read again, pass its options once more, or `--id ""` if it had none.'
)


def add_files(corpus: Corpus, paths: dict[str, Path], options: ReadOptions, report: Report, parser: str) -> None:
    """Read files, given by name. Each replaces what its name held before.

    A file that cannot be read is reported as skipped, unless all are: then its error is raised and nothing changes.
    Nor does anything change if there is text to parse and `parser` cannot be had.
    """
    failures, had_manifest = [], corpus.manifest.exists()
    try:
        with progress.task("Reading documents") as advance:
            addition = _Addition(corpus, options, report, advance)
            for name, path in paths.items():
                first_skip, added_before = len(report.skipped), addition.blocks.added
                try:
                    addition.add(name, path)
                except InputError as error:
                    addition.only_adds &= addition.blocks.added == added_before
                    failures.append(error)
                    del report.skipped[first_skip:]
                    report.skip_file(shown_name(path), error)
        if len(failures) == len(paths):
            raise failures[0]
        written = addition.blocks.finish()
        if not all(block.has_trees for block in written):
            fetch_parser(parser)
        if written or addition.files != corpus.files:
            corpus.commit(addition.files, written, addition.only_adds)
    finally:
        stored = Corpus(corpus.folder)
        stored.delete_unused()
        if not (had_manifest or stored.files):
            stored.manifest.unlink(missing_ok=True)
    files = {name: addition.files[name] for name in paths if name in addition.files}
    if removed := [name for name, file in files.items() if file.removed or file.removed_documents]:
        progress.log.info(
            "What you removed stays out (files concerned: %s, such as %s); `subevent remove --undo` brings it back.",
            f"{len(removed):,}",
            removed[0],
        )


def add_documents(corpus: Corpus, name: str, documents: Iterable[Document]) -> None:
    """Add documents that no file holds to a scratch corpus. Their ids are `name#key`."""
    addition = _Addition(corpus, ReadOptions(), Report(), lambda _: None)
    file = corpus.with_documents(StoredFile(name), addition.table(name, documents))
    corpus.commit(addition.files | {name: file}, addition.blocks.finish(), addition.only_adds)


class _Addition:
    """The manifest's entries as they will be once the files that have been added are committed."""

    def __init__(self, corpus: Corpus, options: ReadOptions, report: Report, advance: Callable[[float], None]) -> None:
        self.files, self.blocks, self.only_adds = dict(corpus.files), BlockWriter(corpus), True
        self._corpus, self._report, self._advance = corpus, report, advance
        self._given = {name: value for name, value in asdict(options).items() if value not in (None, ())}
        self._erased, self._content = erased_texts(corpus.files.values()), cache(_content)
        self._names_by_content: dict[str | None, list[str]] = {}
        for name, file in corpus.files.items():
            self._names_by_content.setdefault(file.content or file.fingerprint, []).append(name)

    def add(self, name: str, path: Path) -> None:
        content, shown = self._content(path), shown_name(path)
        former_name = None if name in self.files or is_piped(name) else self._renamed_from(content)
        earlier = self._renamed(former_name, name) if former_name else self.files.get(name)
        options = _merged(earlier.options if earlier else None, self._given)
        if earlier and earlier.removed:
            file = earlier.changed(content=content, options=options if self._given else earlier.options)
        elif earlier and self._is_unchanged(earlier, path, content, options):
            file = earlier.changed(content=content)
            if file.options is None:
                self._report.notice(shown, _KEPT_FROM_FORMAT_1)
            for *member, line, reason in file.skipped:
                self._report.skip(shown + "".join(member), line, reason)
        else:
            file = self._read(name, path, content, options, earlier)
            self.only_adds &= earlier is None and not file.removed_documents
        if former_name and not Path(self._corpus.files[former_name].path).exists():
            del self.files[former_name]
        self.files[name] = file.changed(path=str(path.resolve()))

    def _renamed_from(self, content: str) -> str | None:
        """Return the name of a file that had this content, and has gone or given way to another, as a log does."""
        keys = content, fingerprint(content, _FORMAT_1_DEFAULTS | self._given_in_format_1())
        for name in (name for key in keys for name in self._names_by_content.get(key, [])):
            place = Path(self._corpus.files[name].path)
            if name in self.files and not is_piped(name) and not (place.is_file() and self._content(place) == content):
                return name
        return None

    def _renamed(self, former_name: str, name: str) -> StoredFile:
        """Return a file's entry with the ids of its new name. It is read again, unless its options are unknown."""
        file, start = self._corpus.files[former_name], len(former_name)
        if file.unreadable or file.options is None:
            documents = self._corpus.documents_of(file).with_columns(id=name + pl.col("id").str.slice(start))
            file = self._corpus.with_documents(file, documents)
        removed: list[Removal] = [{**each, "id": name + each["id"][start:]} for each in file.removed_documents]
        return file.changed(
            fingerprint=file.fingerprint if file.options is None else None,
            unreadable=[name + id[start:] for id in file.unreadable],
            removed_documents=removed,
        )

    def _given_in_format_1(self) -> dict[str, Any]:
        return {name: value for name, value in self._given.items() if name in _FORMAT_1_DEFAULTS}

    def _is_unchanged(self, file: StoredFile, path: Path, content: str, options: dict[str, Any]) -> bool:
        if file.options is not None:
            return file.fingerprint == fingerprint(content, options)
        # Format 1 did not record the options, so reading the file again without them could replace its documents.
        if self._given or file.fingerprint == fingerprint(content, _FORMAT_1_DEFAULTS):
            return False
        if file.content:
            return file.content == content
        return path.stat().st_mtime <= self._corpus.table_path(file.table).stat().st_mtime

    def _read(
        self, name: str, path: Path, content: str, options: dict[str, Any], earlier: StoredFile | None
    ) -> StoredFile:
        first_skip = len(self._report.skipped)
        chosen: dict[str, Any] = {key: tuple(each) if isinstance(each, list) else each for key, each in options.items()}
        documents = self.table(name, read_documents(path, ReadOptions(**chosen), self._report))
        skipped = [[file.removeprefix(shown_name(path)), *rest] for file, *rest in self._report.skipped[first_skip:]]
        lost = documents.clear()
        if earlier and earlier.content != content and skipped:
            lost = _lost(self._corpus.documents_of(earlier), documents, earlier, skipped)
        elif earlier and earlier.unreadable and skipped:
            lost = self._corpus.documents_of(earlier).filter(pl.col("id").is_in(earlier.unreadable))
        kept, removed = without_removed(documents, earlier.removed_documents if earlier else [], self._erased)
        file = StoredFile(
            str(path),
            fingerprint=fingerprint(content, options),
            content=content,
            options=options,
            skipped=skipped,
            unreadable=lost["id"].to_list(),
            removed_documents=removed,
        )
        return self._corpus.with_documents(file, pl.concat([kept, lost.join(kept, on="id", how="anti")]))

    def table(self, name: str, documents: Iterable[Document]) -> pl.DataFrame:
        rows, tables = (self._row(name, document) for document in documents), [pl.DataFrame(schema=DOCUMENTS)]
        while batch := list(islice(rows, DOCUMENT_BATCH_SIZE)):
            tables.append(pl.DataFrame(batch, DOCUMENTS, orient="row"))
        return pl.concat(tables)

    def _row(self, name: str, document: Document) -> tuple[Any, ...]:
        parses: Sequence[Parse | None] = document.parses or [None for _ in document.sentences]
        ids = [self.blocks.add(*sentence) for sentence in zip(document.sentences, parses, strict=True)]
        self._advance(1)
        columns = [{"name": column, "value": value} for column, value in document.columns.items()]
        return f"{name}#{document.key}", document.title, document.date, ids, columns or None


def _merged(remembered: dict[str, Any] | None, given: dict[str, Any]) -> dict[str, Any]:
    """Return a file's options with the given ones in their place. An empty value takes an option back."""
    options = (remembered or {}) | given
    options = {name: list(filter(None, each)) if isinstance(each, tuple) else each for name, each in options.items()}
    return {name: value for name, value in options.items() if value not in ("", [])}


def _lost(before: pl.DataFrame, now: pl.DataFrame, earlier: StoredFile, skipped: list[list[Any]]) -> pl.DataFrame:
    """Return the documents that a changed file no longer gives, and that its bad records may have held."""
    missing = before.join(now, on="id", how="anti").join(now, on="sentences", how="anti")
    faults, known = (Counter((fault[0], fault[-1]) for fault in each) for each in (skipped, earlier.skipped))
    return (missing if faults - known else missing.filter(pl.col("id").is_in(earlier.unreadable))).sort("id")


def _content(path: Path) -> str:
    try:
        return file_fingerprint(path)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
