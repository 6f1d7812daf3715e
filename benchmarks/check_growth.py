"""How the CPU time and memory of `check` grow, on synthetic candidates.

    python benchmarks/check_growth.py PHRASES

There are 1.4 imported candidates for each phrase. A phrase is a random trigger and argument of the scorer's labels, and
a few parents have most of the children. Run it once for each size, since a process's peak memory is reported.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
import psutil
from measuring import Memory

from subevent import Phrase, Project
from subevent.ingest.readers.pairs import SCHEMA
from subevent.kg.semantic_check import Checked
from subevent.stages import check
from subevent.workspace import Workspace
from subevent.workspace.contents import open_imports

LABELS = Path(__file__).parents[1] / "labels" / "scorer.tsv"
CANDIDATES_PER_PHRASE, PARENT_SHARE = 1.4, 0.3


def synthetic_pairs(size: int) -> pl.DataFrame:
    random, labels = np.random.default_rng(0), pl.read_csv(LABELS, separator="\t", quote_char=None, infer_schema=False)
    seen = list(map(Phrase.split, pl.concat([labels["parent"], labels["child"]])))
    words = {"trigger": [each.trigger for each in seen], "argument": [each.argument for each in seen]}
    drawn = pl.DataFrame(words).select(
        pl.col(name).sample(8 * size, with_replacement=True, seed=seed) for seed, name in enumerate(words)
    )
    phrase = pl.concat_str(pl.format("[{}]", "trigger"), "argument", separator=" ", ignore_nulls=True)
    phrases = drawn.select(phrase.unique(maintain_order=True).head(size)).to_series()
    count, weights = int(CANDIDATES_PER_PHRASE * size * 1.01), np.arange(1, PARENT_SHARE * size) ** -0.8
    parents = random.choice(len(weights), count, p=weights / weights.sum())
    children = np.r_[np.arange(len(phrases)), random.integers(len(phrases), size=count - len(phrases))]
    pairs = pl.DataFrame({"source": phrases.gather(parents), "target": phrases.gather(children)})
    return pl.concat([pl.DataFrame(schema=SCHEMA), pairs], how="diagonal")


def main(size: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, Project(Path(scratch) / "project") as project:
        workspace = Workspace(project.folder)
        with workspace.writing():
            open_imports(workspace).add({"pairs": synthetic_pairs(size)}, "candidates", {"pairs": LABELS}, None)
        try:
            project.db_start()
            server = psutil.Process(project.db_status()["pid"])
            before = time.process_time(), sum(server.cpu_times()[:2])
            with Memory() as memory:
                counts = project.check()
            own, servers = time.process_time() - before[0], sum(server.cpu_times()[:2]) - before[1]
        finally:
            project.db_stop()
        checked = Checked.load(project.folder / check.FOLDER)
        print(f"{counts}; {len(checked.similar_to):,} similarity edges")
        print(f"CPU: {own:.0f} s and the server's {servers:.0f} s")
        print(f"Memory: {memory.python:.1f} GB, and {memory.total:.1f} GB with the server", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
