"""The manual's Python examples, run as they are written."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"


def run_example(page, heading):
    """Run the first block of Python under a heading, and return its variables."""
    section = re.split(rf"(?m)^#+ {re.escape(heading)}$", (DOCS / page).read_text(encoding="utf-8"))[1]
    variables = {}
    exec(re.search(r"(?s)```python\n(.*?)```", section)[1], variables)
    return variables
