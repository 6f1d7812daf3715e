"""The pair files that a user has imported, kept in the project folder so that the graph can be rebuilt."""

from collections.abc import Collection, Iterable
from pathlib import Path

import polars as pl

from subevent.errors import damaged_file
from subevent.files import discard, fingerprint, read_record, write_json
from subevent.ingest.deletions import DeletionList
from subevent.schema import IMPORTED_PAIRS
from subevent.tables import content_digest, read_table, write_table

KINDS = ("candidates", "subevents", "before", "causes")


class Imports:
    """The imported files of one project."""

    def __init__(self, folder: Path) -> None:
        self._folder, self.manifest = folder, folder / "manifest.json"
        self._deletions = DeletionList(folder)
        stored = self.manifest.exists() or any(any(folder.glob(f"{kind}-{'?' * 20}.parquet")) for kind in KINDS)
        self.files: dict[str, dict[str, str]] = read_record(self.manifest) if stored else {}
        """Each file's `path`, `encoding`, and table for each kind that it was imported as, by its name."""
        if not all(isinstance(tables, dict) for tables in self.files.values()):
            raise damaged_file(self.manifest)

    @property
    def paths(self) -> dict[str, str | None]:
        """Where each file was read. Format 1 did not record that."""
        return {name: entry.get("path") for name, entry in self.files.items()}

    def encoding(self, name: str, given: str | None) -> str | None:
        """Return the encoding to read a file with: the given one, else its last. An empty value takes that back."""
        return (self.files.get(name, {}).get("encoding") if given is None else given) or None

    def fingerprint(self, *kinds: str) -> str:
        return fingerprint(self._tables(kinds))

    def pairs(self, kind: str) -> pl.DataFrame:
        """Return the pairs of one kind, as `schema.IMPORTED_PAIRS`. Copies of one file count once."""
        # A file of subevents may mark some of its lines as other relations.
        frames = [read_table(self._folder / table) for table in self._tables([kind] if kind == "candidates" else KINDS)]
        return pl.concat([pl.DataFrame(schema=IMPORTED_PAIRS), *frames]).filter(pl.col("kind") == kind)

    def add(self, files: dict[str, pl.DataFrame], kind: str, paths: dict[str, Path], encoding: str | None) -> None:
        """Keep each named file's pairs, in place of what it held when it was last imported as this kind."""
        if not self.manifest.exists():  # so that tables without a manifest always mean that it was lost
            write_json(self.manifest, {})
        changed = dict(self.files)
        for name, pairs in files.items():
            stated = pl.col("relation").fill_null(kind)
            if kind == "candidates":
                stated = stated.replace("subevents", kind)
            else:
                pairs = pairs.filter(pl.col("accepted").fill_null(True))
            pairs = pairs.with_columns(kind=stated).select(list(IMPORTED_PAIRS)).cast(pl.Schema(IMPORTED_PAIRS))
            # A table is named by what was read, so that none is rewritten in place and the manifest alone decides.
            table = self._folder / f"{kind}-{content_digest(pairs)}.parquet"
            self._deletions.add([table.stem])
            write_table(pairs, table, durable=True)
            read_as = {"path": str(paths[name].resolve()), "encoding": self.encoding(name, encoding) or ""}
            changed[name] = changed.get(name, {}) | {kind: table.name} | read_as
        self._commit(changed)

    def remove(self, names: Collection[str]) -> None:
        """Take some files back. With none, this finishes a removal that was interrupted."""
        if self.manifest.exists():
            self._commit({name: kinds for name, kinds in self.files.items() if name not in names})

    def _tables(self, kinds: Iterable[str]) -> list[str]:
        return sorted({tables[kind] for kind in kinds for tables in self.files.values() if kind in tables})

    def _commit(self, files: dict[str, dict[str, str]]) -> None:
        self._deletions.add(Path(table).stem for table in self._tables(KINDS))
        write_json(self.manifest, files)
        self.files = files
        with self._deletions.unused({Path(table).stem for table in self._tables(KINDS)}) as names:
            for name in names:
                discard(self._folder / f"{name}.parquet")
