"""The time of each stage of a first `build`, and its memory, on corpora of any size.

python benchmarks/scale.py NEW_PROJECT_FOLDER FILE…
"""

import sys

from measuring import Memory, timed

from subevent import Project


def main(folder: str, files: list[str]) -> None:
    with Project(folder) as project:
        stages = {
            "ingest": lambda: project.ingest(files),
            "check": project.check,
            "classifier and acquire": project.extend,
            "embeddings": project.train_embeddings,
        }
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
            size = sum(file.stat().st_size for file in project.folder.rglob("*") if file.is_file())
            print(f"All: {total:.0f} s, {size / 1e9:.1f} GB on disk", *project.status(), sep="\n")
        finally:
            project.db_stop()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
