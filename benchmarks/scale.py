"""The time of each stage of a first `build`, and its memory, on corpora of any size.

python benchmarks/scale.py NEW_PROJECT_FOLDER FILE…
"""

import sys
from functools import partial

from measuring import Memory, timed

from subevent.api.ingesting import ingest
from subevent.stages.pipeline import STAGES
from subevent.stages.runner import running, status
from subevent.workspace import Workspace


def main(folder: str, files: list[str]) -> None:
    workspace = Workspace(folder)
    with running(workspace) as runner:
        stages = {"reading and ingest": partial(ingest, workspace, files, None)}
        stages |= {stage.name: partial(runner.build, [stage]) for stage in STAGES[1:]}
        total = 0.0
        try:
            for name, stage in stages.items():
                with Memory() as memory:
                    seconds = timed(stage)[1]
                total += seconds
                print(
                    f"{name}: {seconds:.0f} s, {memory.total:.1f} GB in all, {memory.worker:.1f} GB a worker",
                    flush=True,
                )
            size = sum(file.stat().st_size for file in workspace.folder.rglob("*") if file.is_file())
            print(f"All: {total:.0f} s, {size / 1e9:.1f} GB on disk", *status(workspace, STAGES), sep="\n")
        finally:
            workspace.database.server.stop()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
