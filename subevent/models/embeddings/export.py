"""Vectors as files that other tools read."""

import re
from pathlib import Path

import numpy as np

from subevent.errors import InputError
from subevent.files import replacing
from subevent.models.embeddings import folder as stored
from subevent.vectors import Matrix

WORD2VEC = (".txt", ".vec", ".bin")
SUFFIXES = (*WORD2VEC, ".npy", ".npz", ".parquet")


def written_files(path: Path) -> list[Path]:
    """A `.npy` file has no place for the phrases, so they go beside it."""
    return [path, path.with_suffix(".phrases.txt")] if path.suffix.lower() == ".npy" else [path]


def require_replaceable(path: Path) -> None:
    """Refuse to put an export in the place of something that is not an earlier export."""
    if path.is_dir():
        held = {entry.name for entry in path.iterdir()}
        if held and not (stored.MANIFEST in held and held <= stored.FILES):
            raise InputError(f"{path} holds files that are not an encoder's; choose a new or empty folder.")
    elif path.is_file() and path.stat().st_size and path.suffix.lower() in ("", *WORD2VEC):
        with path.open("rb") as file:
            if not path.suffix or not re.match(rb"\d+ \d+\n", file.read(40)):
                raise InputError(f"{path} exists and is not an earlier export; choose another name.")
    for listing in written_files(path)[1:]:
        if listing.exists() and not path.exists():
            raise InputError(f"{listing} exists and is not an earlier export; choose another name for {path.name}.")


def write_vectors(path: Path, phrases: list[str], vectors: Matrix) -> None:
    """Write in the format of the path's extension."""
    suffix = path.suffix.lower()
    with replacing(path) as scratch:
        if suffix in WORD2VEC:
            _write_word2vec(scratch, phrases, vectors, binary=suffix == ".bin")
        elif suffix == ".parquet":
            import polars as pl

            pl.DataFrame({"phrase": phrases, "vector": vectors}).write_parquet(scratch)
        else:
            with scratch.open("wb") as file:
                if suffix == ".npz":
                    np.savez(file, phrases=np.array(phrases), vectors=vectors)
                else:
                    np.save(file, vectors)
        for listing in written_files(path)[1:]:
            with replacing(listing) as lines:
                lines.write_text("".join(f"{phrase}\n" for phrase in phrases), encoding="utf-8")


def _write_word2vec(path: Path, phrases: list[str], vectors: Matrix, binary: bool) -> None:
    rows = {"_".join(phrase.split()): row for row, phrase in enumerate(phrases)}
    line = " ".join(["%.9g"] * vectors.shape[1])
    with path.open("wb") as file:
        file.write(f"{len(rows)} {vectors.shape[1]}\n".encode())
        for key, row in rows.items():
            numbers = vectors[row].astype("<f4").tobytes() if binary else (line % tuple(vectors[row].tolist())).encode()
            file.write(key.encode() + b" " + numbers + b"\n")
