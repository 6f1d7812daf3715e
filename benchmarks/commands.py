"""The time of every command that works on a project, cold and warm.

    python benchmarks/commands.py BUILT_PROJECT NEW_TEXT [MINION HIEVE]

It runs on a copy of the project. NEW_TEXT has 200 articles that the project lacks, one a line. With the two corpora,
the commands that train on them are timed too. Each run is a new process, timed from start to exit. Cold is a command's
first run, and warm is the same line again. The server is running, but for the rows that start and stop it.
"""

import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import timed

from subevent import Phrase, Project

ARTICLES = 100

READING = """
status
db status
children {parent}
children {parent} --predict
parents {child}
explain {parent} {child}
similar {child}
query top_parents
view {parent}
groups
sample -o sample-{run}.tsv
export pairs -o pairs.tsv
export embeddings -o events.txt
export graph -o graph
export map -o map.png
extract monday.txt --lines
"""
WRITING = """
build
review --reject {parent_phrase} {child_phrase}
check --threshold 0.8
import pairs.txt --as subevents
ingest monday.txt --lines
check
acquire --keep-model
train embeddings --keep-model
build tuesday.txt --lines --keep-models
"""
TRAINING = """
train detector {minion} --dataset minion
train relations {hieve} --dataset hieve
annotate monday.txt --lines --format json
"""


def seconds(line: str, folder: Path) -> float:
    command = [sys.executable, "-m", "subevent", *shlex.split(line)]
    result, taken = timed(lambda: subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False))
    if result.returncode:
        print(f"`{line}` failed: {result.stderr[-300:]}", file=sys.stderr)
    return taken


def row(line: str, *times: float) -> None:
    print(f"{line:50}", *(f"{each:7.1f}" for each in times), flush=True)


def main(built: str, new_text: str, *corpora: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, Project(Path(scratch) / "subevent-project") as project:
        here = Path(scratch)
        Project(built).db_stop()
        shutil.copytree(built, project.folder)
        articles = Path(new_text).read_text(encoding="utf-8").splitlines(keepends=True)
        for day, name in enumerate(("monday", "tuesday")):
            (here / f"{name}.txt").write_text("".join(articles[day * ARTICLES :][:ARTICLES]), encoding="utf-8")
        (here / "pairs.txt").write_text("< [wedding] > -> < [exchange] ring >\n", encoding="utf-8")
        try:
            row("db start", seconds("db start", here), seconds("db start", here))
            parent = project.query("top_parents")[0]["parent"]
            child = project.children(parent)[0]["child"]
            words = {"parent": Phrase.split(parent).name, "child": Phrase.split(child).name}
            words |= {"parent_phrase": parent, "child_phrase": child}
            words |= {name: str(Path(path).resolve()) for name, path in zip(("minion", "hieve"), corpora, strict=False)}
            for pattern in filter(None, (READING + WRITING + TRAINING * bool(corpora)).splitlines()):
                quoted = {name: shlex.quote(value) for name, value in words.items()}
                row(pattern, *(seconds(pattern.format(run=run, **quoted), here) for run in (1, 2)))
            row("remove monday.txt", seconds("remove monday.txt", here))
            row("db stop", seconds("db stop", here), seconds("db stop", here))
        finally:
            project.db_stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
