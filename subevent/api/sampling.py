"""Drawing a blind sample of pairs, and estimating precision from its labels (section 7.2)."""

import csv
from pathlib import Path

import polars as pl

from subevent import progress
from subevent.api.outputs import output_path
from subevent.errors import InputError, ProjectError
from subevent.experiments.precision import REJECTED, estimate
from subevent.files import fingerprint, inert_cell, replacing
from subevent.ingest.file_names import Inputs, listed
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.ingest.readers.pairs import read_pairs
from subevent.ingest.readers.records import Report
from subevent.ingest.readers.verdicts import read_verdicts
from subevent.stages.pipeline import require_graph
from subevent.stages.publish import published_pairs
from subevent.stages.runner import running
from subevent.tables import read_table, write_table
from subevent.workspace import PathLike, Rows, Workspace

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_SAMPLES = "reviews/samples"
"""Where the source of each sampled pair is kept, out of the labellers' sight."""


def sample(workspace: Workspace, output: PathLike, size: int, exclude: Inputs, encoding: str | None) -> Rows:
    path = output_path(workspace, output)
    if path.suffix.lower() not in _SEPARATORS or path.exists():
        raise InputError(f"Cannot write a sample to {output}; name a new .csv or .tsv file.")
    workspace.require_project()
    with running(workspace) as runner:
        require_graph(runner)
        candidates, subevents = published_pairs(workspace)
        rejected = candidates.filter(~pl.col("accepted")).select(*PAIR_COLUMNS, origin=pl.lit(REJECTED))
        pairs = pl.concat([subevents.select(*PAIR_COLUMNS, "origin"), rejected])
        pairs = pairs.with_columns(population=pl.len().over("origin"))
        report = Report()
        for other in listed(exclude):
            pairs = pairs.join(read_pairs(Path(other), report, encoding), on=PAIR_COLUMNS, how="anti")
        for record in report.skipped:
            progress.log.warning("Not excluded: %s.", record)
        if pairs.is_empty():
            raise ProjectError("There are no pairs to draw from.")
        shuffled = pairs.sort(PAIR_COLUMNS).sample(fraction=1, shuffle=True, seed=workspace.settings.seed)
        drawn = shuffled.filter(pl.int_range(pl.len()).over("origin") < size)
        drawn = drawn.sample(fraction=1, shuffle=True, seed=workspace.settings.seed)
        name = f"s{fingerprint(drawn.rows())[:6]}"
        drawn = drawn.with_columns(id=pl.format(f"{name}_{{}}", pl.int_range(1, pl.len() + 1)))
        write_table(drawn, workspace.folder / _SAMPLES / f"{name}.parquet", durable=True)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=_SEPARATORS[path.suffix.lower()], lineterminator="\n")
        writer.writerow(["id", "parent", "child", "label"])
        writer.writerows([*map(inert_cell, row), ""] for row in drawn.select("id", *PAIR_COLUMNS).iter_rows())
    progress.log.info("Write Y or N in the label column of %s, then pass that file to `subevent sample`.", output)
    counts = drawn.group_by(source="origin").agg(pairs=pl.first("population"), drawn=pl.len())
    return counts.sort("source").to_dicts()


def sample_precision(workspace: Workspace, files: Inputs, encoding: str | None) -> Rows:
    workspace.require_project()
    keys = {file.stem: read_table(file) for file in _sample_files(workspace)}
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


def erase_retracted_pairs(workspace: Workspace) -> None:
    """Blank the phrases of sampled pairs that the project no longer has. Their labels still count."""
    standing = pl.concat(table.select(*PAIR_COLUMNS, stands=True) for table in published_pairs(workspace)).unique()
    for file in _sample_files(workspace):
        drawn = read_table(file).join(standing, on=PAIR_COLUMNS, how="left", maintain_order="left")
        write_table(
            drawn.with_columns(pl.when("stands").then(end) for end in PAIR_COLUMNS).drop("stands"), file, durable=True
        )


def _sample_files(workspace: Workspace) -> list[Path]:
    return sorted((workspace.folder / _SAMPLES).glob(f"s{'[0-9a-f]' * 6}.parquet"))
