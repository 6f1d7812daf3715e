"""The users' query library. Each file is plain Cypher that runs in Neo4j Browser as it is.

A file opens with a comment. Its first line is the summary, and its line "Empty if …" says why the query can give no
rows. The parameters, if there are any, are the first clause, on one line, with JSON values as defaults:
`WITH "[attack]" AS event, 0.5 AS min_confidence`. A default with a bracketed trigger marks a parameter that takes an
event phrase.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from subevent.cypher import FOLDER, statement

_PARAMETER = r'("(?:[^"\\]|\\.)*"|-?\d+(?:\.\d+)?|true|false) AS (\w+)'
_OPENING = re.compile(rf"\A(?://.*\n)+(?:CYPHER 5\n)?WITH (?P<parameters>{_PARAMETER}(?:, {_PARAMETER})*)\n")


@dataclass(frozen=True)
class LibraryQuery:
    """One file of the library."""

    name: str
    text: str
    """The file, with its defaults in place."""
    defaults: dict[str, Any]

    @property
    def summary(self) -> str:
        return self.text.partition("\n")[0].removeprefix("//").strip()

    @property
    def empty_if(self) -> str | None:
        """The file's reason for giving no rows."""
        return next(iter(re.findall(r"^// Empty if (.*)", self.text, re.MULTILINE)), None)

    @property
    def statement(self) -> str:
        """The text with `$parameters` in place of the defaults."""
        return self._opening_with({name: f"${name}" for name in self.defaults})

    def with_values(self, values: Mapping[str, Any]) -> str:
        """Return the text with other values in place of the defaults."""
        return self._opening_with({name: json.dumps(value, ensure_ascii=False) for name, value in values.items()})

    def _opening_with(self, expressions: Mapping[str, str]) -> str:
        if not (opening := _OPENING.match(self.text)):
            return self.text
        start, end = opening.span("parameters")
        return (
            self.text[:start] + ", ".join(f"{value} AS {name}" for name, value in expressions.items()) + self.text[end:]
        )

    def takes_phrase(self, parameter: str) -> bool:
        default = self.defaults[parameter]
        return isinstance(default, str) and "[" in default


def names() -> list[str]:
    return sorted(path.stem for path in (FOLDER / "library").glob("*.cypher"))


def load(name: str) -> LibraryQuery:
    text = statement(f"library/{name}")
    opening = _OPENING.match(text)
    parameters = re.findall(_PARAMETER, opening["parameters"] if opening else "")
    return LibraryQuery(name, text, {key: json.loads(value) for value, key in parameters})
