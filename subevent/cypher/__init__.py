"""Every Cypher statement. Data always travels as parameters."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def statement(name: str, /, **names: str) -> str:
    """Return the text of `name.cypher`. A `<<placeholder>>` takes a label, type or key, which no parameter can."""
    text = (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")
    return re.sub(r"<<(\w+)>>", lambda placeholder: names[placeholder[1]], text)


def statements(name: str) -> list[str]:
    """Return the statements of a file that holds several, each ended by a semicolon."""
    return [text.strip() for text in statement(name).split(";") if text.strip()]


def quoted(name: str) -> str:
    """Return a property's name as Cypher, whatever characters it has."""
    return "`" + name.replace("\\u0060", "`").replace("`", "``") + "`"  # the parser reads that escape as a backtick


def blanks(properties: Iterable[str]) -> str:
    """Return the entries of a map that removes these properties."""
    return ", ".join(f"{quoted(name)}: null" for name in properties)
