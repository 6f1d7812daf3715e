"""Removing documents from a corpus. The manifest remembers each removal, so that later readings keep to it."""

import re
from collections.abc import Collection, Iterable

import polars as pl

from subevent.ingest.corpus import Corpus, Removal, StoredFile
from subevent.schema import DOCUMENTS

_LEAST_SHARE = 0.5
"""A record in a removed one's position is that document, edited, if they share this much of their sentences."""


def remove_documents(corpus: Corpus, ids: Collection[str], whole_files: Collection[str]) -> None:
    """Remove documents by their ids, and whole files by their names."""
    files, concerned = dict(corpus.files), {id[: end.start()] for id in ids for end in re.finditer("#", id)}
    is_named = pl.col("id").is_in(list(ids))
    named = corpus.documents().filter(is_named).select("sentences")
    copies = corpus.documents().filter(~is_named).join(named, on="sentences", how="semi").select("sentences")
    left = set(map(tuple, copies.collect()["sentences"].to_list()))
    for name, file in corpus.files.items():
        if name in whole_files:
            emptied = corpus.with_documents(file, pl.DataFrame(schema=DOCUMENTS))
            files[name] = emptied.changed(removed=True, skipped=[], unreadable=[])
        elif name in concerned:
            documents = corpus.documents_of(file)
            removed = [
                Removal(id=id, sentences=sentences, is_erased=bool(sentences) and tuple(sentences) not in left)
                for id, sentences in documents.filter(is_named).select("id", "sentences").rows()
            ]
            file = file.changed(removed_documents=[*file.removed_documents, *removed])
            files[name] = corpus.with_documents(file, documents.filter(~is_named))
    corpus.commit(files)


def removals(corpus: Corpus) -> list[str]:
    """Return the names of the removed files and the ids of the removed documents."""
    ids = {each["id"] for file in corpus.files.values() if not file.removed for each in file.removed_documents}
    return sorted(ids | {name for name, file in corpus.files.items() if file.removed})


def undo_removals(corpus: Corpus, ids: Collection[str], whole_files: Collection[str]) -> list[str]:
    """Forget some removals, in every file that has the same text. Returns the files that have to be read again."""
    undone = {
        tuple(each["sentences"])
        for name, file in corpus.files.items()
        for each in file.removed_documents
        if name in whole_files or each["id"] in ids
    }
    changed: dict[str, StoredFile] = {}
    for name, file in corpus.files.items():
        left = [each for each in file.removed_documents if tuple(each["sentences"]) not in undone]
        if (file.removed and name in whole_files) or len(left) < len(file.removed_documents):
            # For a file of format 1, the fingerprint is the only sign of whether it was read with options.
            changed[name] = file.changed(
                removed=file.removed and name not in whole_files,
                removed_documents=left,
                fingerprint=file.fingerprint if file.options is None else None,
            )
    corpus.commit(corpus.files | changed, only_adds=True)
    return list(changed)


def erased_texts(files: Iterable[StoredFile]) -> pl.DataFrame:
    """Return the `sentences` of the removed documents of which no copy was left."""
    texts = [each["sentences"] for file in files for each in file.removed_documents if each["is_erased"]]
    return pl.DataFrame({"sentences": texts}, {"sentences": DOCUMENTS["sentences"]})


def without_removed(
    documents: pl.DataFrame, own: Collection[Removal], erased: pl.DataFrame
) -> tuple[pl.DataFrame, list[Removal]]:
    """Drop the removed documents from a new reading of a file: its `own`, and those of `erased_texts`.

    Returns the rest, and the file's removals. These gain each erased text that it had not held before.
    """
    if not own and erased.is_empty():
        return documents, []
    copies = documents.join(erased, on="sentences", how="semi", maintain_order="left").select("id", "sentences")
    same_id = dict(documents.filter(pl.col("id").is_in([each["id"] for each in own])).select("id", "sentences").rows())
    found, known = {tuple(each) for each in copies["sentences"].to_list()}, {tuple(each["sentences"]) for each in own}
    dropped = copies["id"].to_list()
    for removal in own:
        id, sentences = removal["id"], set(removal["sentences"])
        if not re.search(r"#\d+$", id):
            dropped.append(id)
        elif id in same_id and tuple(removal["sentences"]) not in found:  # a number may be a position, which shifts
            now = set(same_id[id])
            dropped += [id] if len(now & sentences) >= _LEAST_SHARE * max(len(now), len(sentences)) else []
    new = [Removal(id=id, sentences=text, is_erased=True) for id, text in copies.rows() if tuple(text) not in known]
    return documents.filter(~pl.col("id").is_in(dropped)), [*own, *new]
