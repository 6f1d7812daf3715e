"""The time of every command that works on a built project, and of its Python method.

    python benchmarks/commands.py BUILT_PROJECT NEW_TEXT MINOR_EVENT

It runs on a copy of the project. NEW_TEXT has 100 articles that the project lacks, one a line. MINOR_EVENT is one whose
steps are not in the graph. A command is a new process, timed from start to exit. Its method is called next, in this
process, which has by then imported the package. The server is running, but for the rows that start and stop it.
"""

import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measuring import timed

from subevent import Phrase, Project, ReadOptions

LINES = ReadOptions(lines=True)


def work(project: Project, here: Path, minor: str) -> dict[str, Callable[[], object] | None]:
    """Return each command with its method. A method that writes is given other arguments, or it would find no work."""
    event, parent = project.summary()[0]["event"], project.query("top_parents")[0]["parent"]
    child, other = (row["child"] for row in project.children(parent)[:2])
    whole, part, news = Phrase.split(parent).name, Phrase.split(child).name, here / "new.txt"
    return {
        "status": project.status,
        "db status": project.db_status,
        "summary": project.summary,
        f"summary {event!r}": lambda: project.summary(event),
        f"summary {event!r} --about police": lambda: project.summary(event, about="police"),
        f"summary {event!r} --by year": lambda: project.summary(event, by="year"),
        f"summary {minor!r}": lambda: project.summary(minor),
        f"view {event!r}": lambda: project.view(event, here / "view.html"),
        f"children {whole!r}": lambda: project.children(whole),
        f"children {whole!r} --predict": lambda: project.predicted(whole, "children"),
        f"parents {part!r}": lambda: project.parents(part),
        f"explain {whole!r} {part!r}": lambda: project.explain(whole, part),
        f"similar {part!r}": lambda: project.similar(part),
        "query top_parents": lambda: project.query("top_parents"),
        "groups": project.groups,
        "nouns": project.nouns,
        "sample -o first.tsv": lambda: project.sample(here / "second.tsv"),
        "export pairs -o pairs.tsv": lambda: project.export_pairs(here / "pairs.tsv"),
        "export statements -o statements.csv": lambda: project.export_statements(here / "statements.csv"),
        "export embeddings -o events.txt": lambda: project.export_embeddings(here / "events.txt"),
        "export graph -o graph": lambda: project.export_graph(here / "graph"),
        "export map -o map.png": lambda: project.export_map(here / "map.png"),
        "extract new.txt --lines": lambda: project.extract(news, LINES),
        "annotate new.txt --lines": lambda: project.annotate(news, LINES),
        "build --keep-models": lambda: project.build(keep_models=True),
        f"review --reject {parent!r} {child!r}": lambda: project.review([(parent, other, False)]),
        "import first.txt --as subevents": lambda: project.import_pairs(here / "second.txt", "subevents"),
        "build new.txt --lines --keep-models": None,
        "remove 'new.txt#1'": None,
        "check --threshold 0.8": lambda: project.check(0.75),
    }


def row(line: str, folder: Path, method: Callable[[], object] | None = None) -> None:
    command = [sys.executable, "-m", "subevent", *shlex.split(line)]
    result, seconds = timed(lambda: subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False))
    if result.returncode:
        sys.exit(f"`{line}` failed: {result.stderr[-300:]}")
    print(f"{line:60} {seconds:7.1f}", f"{timed(method)[1]:7.2f}" if method else "", flush=True)


def main(built: str, new_text: str, minor: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        here = Path(scratch)
        Project(built).db_stop()
        shutil.copytree(built, here / "subevent-project")
        shutil.copy(new_text, here / "new.txt")
        for name, child in (("first", "[exchange] ring"), ("second", "[throw] bouquet")):
            (here / f"{name}.txt").write_text(f"< [wedding] > -> < {child} >\n", encoding="utf-8")
        with Project(here / "subevent-project") as project:
            try:
                row("db start", here)
                for line, method in work(project, here, minor).items():
                    row(line, here, method)
                row("db stop", here)
            finally:
                project.db_stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
