"""Mending a corpus whose files are missing or damaged."""

from pathlib import Path

import polars as pl

from subevent import progress
from subevent.errors import damaged_file
from subevent.files import discard, file_fingerprint
from subevent.ingest.adding import add_files
from subevent.ingest.corpus import Corpus, StoredFile
from subevent.ingest.readers.records import ReadOptions, Report
from subevent.tables import is_readable


def repair(corpus: Corpus, parser: str) -> bool:
    """Delete damaged parses and caches, and read the files of damaged tables again. Returns whether any were damaged.

    If such a file has changed or gone, or its options are unknown, an error names the damaged table, which stays.
    """
    derived = [folder / block.path.name for folder in corpus.derived_folders() for block in corpus.blocks]
    remade = [file for file in derived if file.exists() and not is_readable(file)]
    for file in remade:
        discard(file)
    tables = [corpus.table_path(file.table) for file in corpus.files.values() if file.documents]
    damaged = [path for path in (*tables, *(block.path for block in corpus.blocks)) if not is_readable(path)]
    if damaged:
        _read_again(corpus, damaged, parser)
    return bool(remade or damaged)


def _read_again(corpus: Corpus, damaged: list[Path], parser: str) -> None:
    """The manifest on disk keeps the damaged tables until the new reading is committed."""
    corpus.set_aside([block for block in corpus.blocks if block.path in damaged])
    known = corpus.sentences().select("id").collect().to_series()

    def is_affected(file: StoredFile) -> bool:
        if corpus.table_path(file.table) in damaged:
            return True
        ids = corpus.documents_of(file).select(pl.col("sentences").explode().drop_nulls()).to_series()
        return not ids.is_in(known.implode()).all()

    affected = {name: file for name, file in corpus.files.items() if file.documents and is_affected(file)}
    if not all(map(_gives_the_same_again, affected.values())):
        raise damaged_file(damaged[0])
    progress.log.warning("%s is missing or damaged, so its text is read again.", damaged[0])
    corpus.files |= {name: file.changed(fingerprint=None) for name, file in affected.items()}
    if affected:
        add_files(corpus, {name: Path(file.path) for name, file in affected.items()}, ReadOptions(), Report(), parser)
    else:
        corpus.commit(corpus.files)


def _gives_the_same_again(file: StoredFile) -> bool:
    path = Path(file.path)
    return (
        file.options is not None and not file.unreadable and path.is_file() and file_fingerprint(path) == file.content
    )
