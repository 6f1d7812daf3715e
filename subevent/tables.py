"""Reading, writing and fingerprinting Parquet tables."""

import hashlib
import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import polars as pl

from subevent import process
from subevent.errors import DamagedFile, damaged_file
from subevent.files import discard, fingerprint, replacing

process.hear_interrupts()

Computation = Callable[[pl.DataFrame], pl.DataFrame]
"""It adds columns to a table, and works out each row from that row alone."""

READ_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)
"""What Polars raises for a file that is missing or damaged."""


def write_table(table: pl.DataFrame, path: Path, metadata: dict[str, str] | None = None, durable: bool = False) -> None:
    """Write a table in one step. `durable` flushes it to the disk, which derived tables do without."""
    content = io.BytesIO()  # Polars' own writer does not always say that the disk is full
    table.write_parquet(content, metadata=metadata)
    with replacing(path, durable) as scratch:
        scratch.write_bytes(content.getbuffer())


def read_table(path: Path) -> pl.DataFrame:
    """Read a table, or name the file that is missing or damaged."""
    try:
        return pl.read_parquet(path, glob=False)
    except READ_ERRORS as error:
        raise damaged_file(path) from error


def scan_tables(paths: list[Path], schema: Mapping[str, Any]) -> pl.LazyFrame:
    """Scan tables as one. A column that an older table lacks is null."""
    if not paths:
        return pl.LazyFrame(schema=schema)
    return pl.scan_parquet(paths, schema=dict(schema), extra_columns="ignore", missing_columns="insert", glob=False)


def numbered_tables(tables: Iterable[pl.LazyFrame]) -> pl.DataFrame:
    """Join tables, with each one's number as `block`. They are read in turn, as Polars has too few threads for 500."""
    return pl.concat(table.with_columns(block=number).collect() for number, table in enumerate(tables))


def remembered(folder: Path, made_with: object, wanted: pl.DataFrame, compute: Computation) -> pl.DataFrame:
    """Return what `compute` adds to each row of `wanted`. It is given only the rows that the last call lacked.

    `folder` keeps the result, and nothing else, for a later call with the same `made_with`.
    """
    with remembering(folder, made_with, compute) as recall:
        return recall(wanted)


@contextmanager
def remembering(folder: Path, made_with: object, compute: Computation) -> Iterator[Computation]:
    """Yield `remembered` as a function for several calls. `folder` then keeps the rows of them all."""
    file, stored, given = folder / f"{fingerprint(made_with)}.parquet", None, list[pl.DataFrame]()
    with suppress(DamagedFile):
        stored = read_table(file)

    def recall(wanted: pl.DataFrame) -> pl.DataFrame:
        known, keys = compute(wanted.clear()) if stored is None else stored, wanted.columns
        new = wanted.join(known, on=keys, how="anti").unique().sort(keys)
        rows = pl.concat([known, compute(new)]) if len(new) else known
        given.append(wanted.join(rows, on=keys, maintain_order="left"))
        return given[-1]

    yield recall
    table = pl.concat(given).unique(maintain_order=True) if given else None
    if table is None:
        discard(folder)
    elif stored is None or not stored.equals(table):
        with replacing(folder, durable=False) as scratch:
            write_table(table, scratch / file.name)


def is_readable(path: Path) -> bool:
    try:
        pl.read_parquet(path, glob=False)
    except READ_ERRORS:
        return False
    return True


def content_digest(table: pl.DataFrame) -> str:
    """Return a digest of a table's rows in their order, which no library's version affects."""
    digest = hashlib.sha256()
    for part in table.iter_slices():
        digest.update(part.write_json().encode())
    return digest.hexdigest()[:20]
