"""The pair files that a user has imported, kept in the project folder so that the graph can be rebuilt."""

from pathlib import Path
from typing import Any

import polars as pl

from subevent.files import fingerprint, read_record, write_json
from subevent.ingest.blocks import content_digest, write_table

KINDS = ("candidates", "subevents", "before", "causes")

_PAIRS: dict[str, Any] = {
    "kind": pl.String,
    "source": pl.String,
    "target": pl.String,
    "counts": pl.List(pl.Int64),
    "support": pl.Int64,
    "confidence": pl.Float64,
}


class Imports:
    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / "manifest.json"
        self.files: dict[str, dict[str, str]] = read_record(self._path, {})
        """By a file's name, and the kind that it was imported as, the table that holds its pairs."""

    def fingerprint(self, *kinds: str) -> str:
        return fingerprint(self._tables(kinds))

    def pairs(self, kind: str) -> pl.DataFrame:
        """Copies of one file count once."""
        # A file of subevents may mark some of its lines as other relations.
        tables = self._tables([kind] if kind == "candidates" else KINDS)
        frames = [pl.read_parquet(self._folder / table, glob=False) for table in tables]
        return pl.concat([pl.DataFrame(schema=_PAIRS), *frames]).filter(pl.col("kind") == kind)

    def add(self, files: dict[str, pl.DataFrame], kind: str) -> None:
        """Keep each named file's pairs, in place of what it held when it was last imported as this kind."""
        for name, pairs in files.items():
            stated = pl.col("relation").fill_null(kind)
            if kind == "candidates":
                stated = stated.replace("subevents", kind)
            else:
                pairs = pairs.filter(pl.col("accepted").fill_null(True))
            pairs = pairs.with_columns(kind=stated).select(list(_PAIRS)).cast(pl.Schema(_PAIRS))
            # Named by what was read, so that no table is rewritten in place and the manifest alone decides.
            table = f"{kind}-{content_digest(pairs)}.parquet"
            write_table(pairs, self._folder / table)
            self.files.setdefault(name, {})[kind] = table
        self._save()

    def remove(self, names: list[str]) -> None:
        self.files = {name: kinds for name, kinds in self.files.items() if name not in names}
        self._save()

    def _tables(self, kinds: tuple[str, ...] | list[str]) -> list[str]:
        return sorted({tables[kind] for tables in self.files.values() for kind in kinds if kind in tables})

    def _save(self) -> None:
        write_json(self._path, self.files)
        kept = self._tables(KINDS)
        for file in self._folder.glob("*.parquet"):
            if file.name not in kept:
                file.unlink()
