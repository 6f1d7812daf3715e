"""The user's inputs as a project holds them: documents, imported pairs, verdicts and word vectors."""

from pathlib import Path
from weakref import WeakKeyDictionary

import polars as pl

from subevent import schema, vectors
from subevent.files import path_stamp
from subevent.ingest.corpus import Corpus
from subevent.ingest.corpus_vectors import corpus_vectors
from subevent.ingest.imports import Imports
from subevent.ingest.shards import Shards
from subevent.settings.graph import IngestSettings
from subevent.tables import read_table, scan_tables, write_table
from subevent.workspace.folder import CORPUS, CORPUS_VECTORS, IMPORTS, VERDICTS, Workspace

_shards: WeakKeyDictionary[Workspace, Shards] = WeakKeyDictionary()


def open_corpus(workspace: Workspace) -> Corpus:
    return Corpus(workspace.record_path(CORPUS).parent)


def open_imports(workspace: Workspace) -> Imports:
    return Imports(workspace.record_path(IMPORTS).parent)


def stored_verdicts(workspace: Workspace) -> pl.DataFrame:
    """Return the user's verdicts, as `schema.VERDICTS`."""
    path = workspace.record_path(VERDICTS)
    return read_table(path).select(list(schema.VERDICTS)) if path.exists() else pl.DataFrame(schema=schema.VERDICTS)


def judged_sentences(workspace: Workspace) -> pl.DataFrame:
    """Return what each verdict was about, as `schema.JUDGED`. The `sentences` of a verdict of format 1 are null."""
    path = workspace.record_path(VERDICTS)
    return scan_tables([path] if path.exists() else [], schema.JUDGED).collect()


def store_verdicts(workspace: Workspace, verdicts: pl.DataFrame, statements: pl.LazyFrame) -> None:
    """Replace the verdicts. A new one is kept with the sentences of its pair among the subevent `statements`."""
    pair = list(schema.PAIR)
    earlier = judged_sentences(workspace).join(verdicts, on=pair, how="semi")
    new = verdicts.select(pair).join(earlier, on=pair, how="anti").lazy()
    found = (
        new.join(statements, on=pair, how="left")
        .group_by(pair)
        .agg(sentences=pl.col("sentence").drop_nulls().unique().sort())
    )
    table = verdicts.join(pl.concat([earlier, found.collect()]), on=pair, how="left", maintain_order="left")
    write_table(table, workspace.record_path(VERDICTS), durable=True)
    workspace.note_records()


def relation_folder(workspace: Workspace, relation: str) -> Path:
    return workspace.folder / "models" / "relations" / relation


def ingest_settings(workspace: Workspace) -> IngestSettings:
    """Return the `[ingest]` settings, with a parser's folder in full."""
    return workspace.settings.ingest.changed(parser=workspace.resolve(workspace.settings.ingest.parser))


def open_shards(workspace: Workspace) -> Shards:
    """Return the project's workers. Stages that run within one `with` block of them share their loaded models."""
    if workspace not in _shards:
        _shards[workspace] = Shards(workspace.settings.workers, workspace.settings.ray)
    return _shards[workspace]


def word_vectors(workspace: Workspace) -> vectors.WordVectors:
    """Return the vectors that the `vectors` setting names."""
    if workspace.settings.vectors == "corpus":
        return corpus_vectors(open_corpus(workspace), workspace.folder / CORPUS_VECTORS, workspace.settings.seed)
    return vectors.load(workspace.resolve(workspace.settings.vectors))


def word_vectors_stamp(workspace: Workspace) -> object:
    """Return a value that changes whenever `word_vectors` would give other vectors."""
    if workspace.settings.vectors == "corpus":
        return open_corpus(workspace).text_fingerprint, workspace.settings.seed
    path = Path(workspace.resolve(workspace.settings.vectors)).expanduser()
    return path_stamp(path) if path.is_file() else workspace.settings.vectors
