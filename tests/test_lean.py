import subprocess
import sys

import pytest

PROGRAM = """
import sys
from subevent import lean
if sys.argv[1] == "own":
    lean.claim_process()
import subevent.kg
print("pandas" in sys.modules)
import pandas
"""


@pytest.mark.parametrize(("process", "loaded"), [("own", "False"), ("user's", "True")])
def test_only_the_products_own_process_goes_without(process, loaded):
    result = subprocess.run([sys.executable, "-c", PROGRAM, process], capture_output=True, text=True, check=True)
    assert result.stdout.strip() == loaded
