"""A checked project's statements against a blind sample of them.

python benchmarks/statements.py labels/sample-statements.tsv CORPUS PROJECT
"""

import sys
from pathlib import Path

import polars as pl

from subevent.experiments.precision import wilson
from subevent.ingest.corpus import shown_id
from subevent.phrase import TRIGGER_PATTERN
from subevent.stages.statements import statements
from subevent.workspace import Workspace


def share(right: pl.Series) -> str:
    if right.is_empty():
        return "none"
    low, high = wilson(right.mean(), len(right))
    return f"{right.mean():.1%} ({100 * low:.1f} to {100 * high:.1f}; {len(right)})"


def report(found: pl.DataFrame, labels: pl.DataFrame) -> None:
    """Print precision and recall. What the labeller found to be only expected counts as not true."""
    spans = pl.col("spans").cast(pl.List(pl.String)).list.join(" ")
    keyed = found.with_columns(pl.col("sentence").map_elements(shown_id, pl.String), spans)
    judged = keyed.join(labels, on=["sentence", "relation", "spans"]).with_columns(true=pl.col("label") == "Y")
    for relations in (["subevent"], ["before", "causes"], ["before"], ["causes"]):
        rows = judged.filter(pl.col("relation").is_in(relations))
        hits = rows.drop_nulls("pattern")
        print(" and ".join(relations))
        print("  hits that are true        ", share(hits["true"]))
        print("  accepted that are true    ", share(rows.filter("accepted")["true"]))
        print("  those with no pattern     ", share(rows.filter("accepted", pl.col("pattern").is_null())["true"]))
        print("  true hits that are accepted", share(hits.filter("true")["accepted"]))
    triggers = pl.col("source", "target").str.extract(TRIGGER_PATTERN)
    print("distinct pairs of triggers", found.filter("accepted", relation="subevent").select(triggers).n_unique())


if __name__ == "__main__":
    sample = pl.read_csv(sys.argv[1], separator="\t", infer_schema=False).filter(corpus=sys.argv[2])
    report(statements(Workspace(Path(sys.argv[3]))).collect(), sample)
