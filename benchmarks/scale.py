"""A first `subevent build`, beside the time in which spaCy would parse the same text on the same cores.

python benchmarks/scale.py NEW_PROJECT_FOLDER FILE.jsonl[.xz]…
"""

import subprocess
import sys
import time
from pathlib import Path

from measuring import Memory, compare, timed
from peer import read_texts, spacy_seconds, words

from subevent import Project


def stage_ends(folder: Path) -> dict[str, float]:
    """Return when each stage wrote its record. The encoder keeps its own in its model."""
    records = {file.stem: file for file in folder.glob("stages/*.json")} | {"encoder": folder / "models/embeddings"}
    ends = {name: file.stat().st_mtime for name, file in records.items() if file.exists()}
    return dict(sorted(ends.items(), key=lambda item: item[1]))


def main(folder: Path, files: list[Path]) -> None:
    texts = [text for file in files for text in read_texts(file)]
    with Project(folder) as project:
        peer = spacy_seconds(texts) / project.settings.workers
        command, start = [sys.executable, "-m", "subevent", "build", *files, "--project", folder], time.time()
        try:
            with Memory() as memory:
                seconds = timed(lambda: subprocess.run(command, check=True))[1]
        finally:
            project.db_stop()
    for name, end in stage_ends(folder).items():
        print(f"{name}: {end - start:.0f} s")
        start = end
    size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e9
    compare(f"A build of {words(texts):,} words", peer, seconds, f"{memory.started:.1f} GB, {size:.1f} GB on disk")


if __name__ == "__main__":
    main(Path(sys.argv[1]), list(map(Path, sys.argv[2:])))
