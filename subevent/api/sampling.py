"""Drawing a blind sample of pairs, and estimating precision from its labels (section 7.2)."""

import csv
from pathlib import Path

from subevent import progress
from subevent.api.checking import Checking
from subevent.api.ingesting import Inputs, listed
from subevent.api.outputs import output_path
from subevent.api.workspace import PathLike, Rows
from subevent.errors import InputError, ProjectError
from subevent.files import fingerprint, inert_cell, replacing

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


class Sampling(Checking):
    def sample(self, output: PathLike, size: int = 100, exclude: Inputs = (), encoding: str | None = None) -> Rows:
        """Write `size` pairs of each source, and as many rejected ones, shuffled and with nothing to tell them apart.

        The pairs of the `exclude` files are left out. Returns how many were drawn from each source.
        """
        import polars as pl

        from subevent.experiments.precision import REJECTED
        from subevent.ingest.blocks import write_table
        from subevent.ingest.pairs import ENDS
        from subevent.ingest.readers.pairs import read_pairs
        from subevent.ingest.readers.records import Report

        path = output_path(self, output)
        if path.suffix.lower() not in _SEPARATORS or path.exists():
            raise InputError(f"Cannot write a sample to {output}; name a new .csv or .tsv file.")
        self._require_checked()
        with self.writing():
            candidates, subevents = self.decided()
            rejected = candidates.filter(~pl.col("accepted")).select(*ENDS, origin=pl.lit(REJECTED))
            pairs = pl.concat([subevents.select(*ENDS, "origin"), rejected])
            pairs = pairs.with_columns(population=pl.len().over("origin"))
            report = Report()
            for other in listed(exclude):
                pairs = pairs.join(read_pairs(Path(other), report, encoding), on=ENDS, how="anti")
            for record in report.skipped:
                progress.log.warning("Not excluded: %s.", record)
            if pairs.is_empty():
                raise ProjectError("There are no pairs to draw from.")
            shuffled = pairs.sort(ENDS).sample(fraction=1, shuffle=True, seed=self.settings.seed)
            drawn = shuffled.filter(pl.int_range(pl.len()).over("origin") < size)
            drawn = drawn.sample(fraction=1, shuffle=True, seed=self.settings.seed)
            name = f"s{fingerprint(drawn.rows())[:6]}"
            drawn = drawn.with_columns(id=pl.format(f"{name}_{{}}", pl.int_range(1, pl.len() + 1)))
            write_table(drawn, self._sample_key(name))
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter=_SEPARATORS[path.suffix.lower()], lineterminator="\n")
            writer.writerow(["id", "parent", "child", "label"])
            writer.writerows([*map(inert_cell, row), ""] for row in drawn.select("id", *ENDS).iter_rows())
        progress.log.info("Write Y or N in the label column of %s, then pass that file to `subevent sample`.", output)
        counts = drawn.group_by(source="origin").agg(pairs=pl.first("population"), drawn=pl.len())
        return counts.sort("source").to_dicts()

    def sample_precision(self, files: Inputs, encoding: str | None = None) -> Rows:
        """Precision by source, with 95% intervals, from one filled-in file for each labeller of a sample."""
        import polars as pl

        from subevent.experiments.precision import estimate
        from subevent.ingest.readers.verdicts import read_verdicts

        self._manifest()
        keys = {file.stem: pl.read_parquet(file, glob=False) for file in self._sample_key("").parent.glob("s*.parquet")}
        samples = {id: name for name, key in keys.items() for id in key["id"]}
        labellers, used = [], set()
        for file in listed(files):
            labels: dict[str, bool | None] = {}
            for place, row, right in read_verdicts(Path(file), ["id"], encoding):
                id = row["id"].strip().lower()
                if id not in samples:
                    raise InputError(f"{place}: {row['id']!r} is not the id of a pair that this project sampled.")
                if labels.setdefault(id, right) != right:
                    raise InputError(f"{place}: {id} has two different labels; keep one.")
                used.add(samples[id])
            table = pl.DataFrame(list(labels.items()), {"id": pl.String, "right": pl.Boolean}, orient="row")
            labellers.append(table.drop_nulls())
        if len(used) != 1:
            raise InputError("Pass the filled-in files of exactly one sample.")
        return estimate(keys[used.pop()], labellers)

    def _sample_key(self, name: str) -> Path:
        """Where a sample's sources are kept, out of its labellers' sight."""
        return self.folder / "reviews" / "samples" / f"{name}.parquet"

    def _require_checked(self) -> None:
        self._manifest()
        if self.stage_record("check") is None:
            raise ProjectError("This project has no scored pairs yet; run `subevent check` or `subevent build` first.")
