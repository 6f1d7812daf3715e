"""The graph's pairs as a table or in the published notation, in the forms that `import` reads."""

from pathlib import Path

import polars as pl

from subevent.errors import InputError
from subevent.files import inert_cell
from subevent.kg.connection import Connection
from subevent.kg.hierarchy import all_edges

SUFFIXES = (".tsv", ".csv", ".jsonl", ".parquet", ".txt")

_SHARED = {"parent": pl.String, "child": pl.String, "confidence": pl.Float64, "support": pl.Int64}


def pair_table(connection: Connection, include_rejected: bool) -> pl.DataFrame:
    """Return every subevent edge, and on request every rejected candidate, sorted by parent and child."""
    accepted = pl.DataFrame(all_edges(connection), _SHARED | {"source": pl.String}, orient="row")
    tables = [accepted.with_columns(accepted=True)]
    if include_rejected:
        rejected = pl.DataFrame(all_edges(connection, rejected=True), _SHARED | {"reason": pl.String}, orient="row")
        tables.append(rejected.with_columns(accepted=False))
    first = ["parent", "child", "confidence", "accepted"]
    return pl.concat(tables, how="diagonal").select(*first, pl.exclude(first)).sort("parent", "child")


def write_pairs(pairs: pl.DataFrame, path: Path) -> None:
    """Write in the format of the path's suffix."""
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        pairs.write_parquet(path)
    elif suffix == ".jsonl":
        pairs.write_ndjson(path)
    elif suffix == ".txt":
        path.write_text(
            "".join(_notation(*row) for row in pairs["parent", "child", "support"].rows()), encoding="utf-8"
        )
    else:
        inert = pairs.with_columns(pl.col(pl.String).map_elements(inert_cell, return_dtype=pl.String))
        inert.write_csv(path, separator="\t" if suffix == ".tsv" else ",")


def _notation(parent: str, child: str, support: int | None) -> str:
    """Return a line as in the authors' `extract_subevent_pairs.txt`, whose one number is the count of hits."""
    if set(parent + child) & set("<>"):
        raise InputError(f"The published notation cannot hold the < or > in {parent!r}, {child!r}; write a .tsv file.")
    return f"< {parent} > -> < {child} >" + ("\n" if support is None else f" | {support}\n")
