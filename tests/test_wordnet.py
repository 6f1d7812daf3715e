import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from subprocess import run

from subevent.wordnet import database


def test_phrases_need_no_java_and_wordnet_is_whole(tmp_path):
    program = "from subevent.phrase import Phrase; print(Phrase.parse('people [voted]'))"
    environment = {"PATH": "", "SUBEVENT_CACHE": str(tmp_path), "PYTHONPATH": str(Path(database.__file__).parents[2])}
    result = run([sys.executable, "-c", program], env=environment, capture_output=True, text=True, check=True)
    assert "[vote]" in result.stdout
    assert [path.name for path in tmp_path.glob("[!.]*")] == [database.CACHE_NAME]
    with closing(sqlite3.connect(tmp_path / database.CACHE_NAME / database.FILE)) as compiled:
        counts = [compiled.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in ("synset", "sense")]
    assert counts == [117_659, 206_941]  # as wnstats(7WN) gives them
