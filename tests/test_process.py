import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROGRAM = """
import sys
from subevent import process
if sys.argv[1] == "own":
    process.claim()
import subevent.kg
print("pandas" in sys.modules)
import pandas
"""


@pytest.mark.parametrize(("process", "loaded"), [("own", "False"), ("user's", "True")])
def test_only_the_products_own_process_goes_without(process, loaded):
    result = subprocess.run([sys.executable, "-c", PROGRAM, process], capture_output=True, text=True, check=True)
    assert result.stdout.strip() == loaded


@pytest.mark.parametrize(("process", "loaded"), [("claim()", "True"), ("claim", "False")])
def test_only_the_products_own_process_imports_ahead(process, loaded):
    program = f"""
import sys, time
from subevent import process
process.{process}
with process.importing("wave"):
    deadline = time.monotonic() + (60 if {loaded} else 0.2)
    while "wave" not in sys.modules and time.monotonic() < deadline:
        time.sleep(0.01)
print("wave" in sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert result.stdout.strip() == loaded


def test_the_library_changes_nothing_in_a_users_process_and_prints_nothing(database, tmp_path):
    program = """
import csv, logging, os, signal, sys
def state():
    loggers = [logging.getLogger(name) for name in ("", "neo4j", "pykeen")]
    handlers = [(each.level, list(each.handlers)) for each in loggers]
    hidden = [name for name, module in sys.modules.items() if module is None]
    return dict(os.environ), signal.getsignal(signal.SIGINT), csv.field_size_limit(), handlers, hidden
import polars, sklearn, spacy, torch._dynamo  # what these do on import is their own affair
signal.siginterrupt, before = None, state()
from pathlib import Path
from tests.newsroom import new_project
Path(sys.argv[1], "a.csv").write_text("text\\nRebels burned houses during the war.\\n")
with new_project(Path(sys.argv[1], "p")) as project:
    project.build(Path(sys.argv[1], "a.csv"))
    project.review([("[war]", "[burn] house", False)])
    project.build()
assert state() == before, [(old, new) for old, new in zip(before, state()) if old != new]
"""
    result = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, text=True, cwd=ROOT)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
