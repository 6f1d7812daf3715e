"""Removing documents from a corpus. The manifest remembers each removal, so that reading the file again keeps to it."""

import re
from collections.abc import Collection, Mapping

import polars as pl

from subevent.ingest.corpus import Corpus, StoredFile
from subevent.schema import DOCUMENTS


def remove_documents(corpus: Corpus, ids: Collection[str], whole_files: Collection[str]) -> None:
    """Remove documents by their ids, and whole files by their names."""
    files, concerned = dict(corpus.files), {id[: end.start()] for id in ids for end in re.finditer("#", id)}
    for name, file in corpus.files.items():
        if name in whole_files:
            empty = corpus.write_documents(pl.DataFrame(schema=DOCUMENTS))
            files[name] = file.changed(table=empty, documents=0, removed=True, skipped=[], unreadable=[])
        elif name in concerned:
            documents, is_named = corpus.documents_of(file), pl.col("id").is_in(list(ids))
            removed = file.removed_documents | dict(documents.filter(is_named).select("id", "sentences").rows())
            rest = documents.filter(~is_named)
            files[name] = file.changed(
                table=corpus.write_documents(rest), documents=len(rest), removed_documents=removed
            )
    corpus.commit(files)


def removals(corpus: Corpus) -> list[str]:
    """Return the names of the removed files and the ids of the removed documents."""
    files = corpus.files.items()
    return sorted(each for name, file in files for each in ([name] if file.removed else file.removed_documents))


def undo_removals(corpus: Corpus, ids: Collection[str], whole_files: Collection[str]) -> list[str]:
    """Forget some removals. Returns the names of the files that have to be read again."""
    changed: dict[str, StoredFile] = {}
    for name, file in corpus.files.items():
        left = {id: own for id, own in file.removed_documents.items() if id not in ids and name not in whole_files}
        if (file.removed and name in whole_files) or left != file.removed_documents:
            removed = file.removed and name not in whole_files
            changed[name] = file.changed(
                removed=removed, removed_documents=left, fingerprint=None, options=file.options or {}
            )
    corpus.commit(corpus.files | changed, only_adds=True)
    return list(changed)


def without_removed(documents: pl.DataFrame, removed: Mapping[str, list[int]]) -> pl.DataFrame:
    """Drop the removed documents from a new reading of their file.

    An id that is a number may be the record's position, which an edit shifts. Then the sentences must agree too.
    """
    for id, sentences in removed.items():
        found = documents.filter(pl.col("id") == id)
        if re.search(r"#\d+$", id):
            shared = pl.col("sentences").list.set_intersection(pl.lit(sentences, pl.List(pl.UInt64))).list.len()
            longer = pl.max_horizontal(pl.col("sentences").list.n_unique(), len(set(sentences)))
            alike = documents.with_columns(share=(shared / longer).fill_nan(1), moved=pl.col("id") != id)
            alike = alike.filter((pl.col("share") >= 0.5) & ((pl.col("share") == 1) | ~pl.col("moved")))
            found = alike.sort(-pl.col("share"), "moved", maintain_order=True).head(1)
        documents = documents.filter(~pl.col("id").is_in(found["id"].implode()))
    return documents
