"""TABARI and PETRARCH verb dictionaries: expert patterns, each with a CAMEO event code."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from subevent.errors import InputError

CLASSES = {
    "01": "Make public statement",
    "02": "Appeal",
    "03": "Express intent to cooperate",
    "04": "Consult",
    "05": "Engage in diplomatic cooperation",
    "06": "Engage in material cooperation",
    "07": "Provide aid",
    "08": "Yield",
    "09": "Investigate",
    "10": "Demand",
    "11": "Disapprove",
    "12": "Reject",
    "13": "Threaten",
    "14": "Protest",
    "15": "Exhibit military posture",
    "16": "Reduce relations",
    "17": "Coerce",
    "18": "Assault",
    "19": "Fight",
    "20": "Attack with weapons of mass destruction",
}
"""CAMEO's top-level classes, by a code's first two digits (pattern paper, Table 1)."""

_BLOCK = re.compile(r"^\s*---\s+\w.*\[", re.MULTILINE)
_CODED = re.compile(r"(.*)\[([^\[\]]*)\]")
_PETRARCH_COMMENT = re.compile(r"(?<![\[#])#.*|^#.*")
_XML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


class Line(NamedTuple):
    text: str
    """A verb, or a pattern in which `*` is the verb, in upper case."""
    code: str
    """The first code of a pair; empty where the dictionary says that there is no event."""
    ranked: bool = False
    """Whether the code is marked as dominant (`!`) or subordinate (`?`) among a sentence's events."""


class VerbEntry(NamedTuple):
    verbs: list[Line]
    patterns: list[Line]


@dataclass
class Dictionary:
    prefixes: bool
    """Whether a word stands for every word that starts with it, as in TABARI."""
    entries: list[VerbEntry] = field(default_factory=list)
    synonyms: dict[str, list[str]] = field(default_factory=dict)
    """PETRARCH's `&NAME` sets."""


def read_dictionary(path: Path) -> Dictionary:
    """A dictionary in either syntax. PETRARCH's is known by its `--- NAME [code] ---` blocks."""
    if not path.is_file():
        raise InputError(f"There is no file {path}; give a TABARI or PETRARCH verb dictionary.")
    # Words and codes are ASCII; the released files have stray bytes only in comments and spaces.
    text = path.read_text(encoding="ascii", errors="ignore").upper()
    dictionary = _petrarch(text) if _BLOCK.search(text) else _tabari(text)
    if not any(line.code for entry in dictionary.entries for line in (*entry.verbs, *entry.patterns)):
        raise InputError(
            f"{path} is not a TABARI or PETRARCH verb dictionary: no line is like `ABDUCT [181]`. "
            "Give a plain-text one, such as CAMEO.080612.verbs."
        )
    return dictionary


def _line(text: str, default: str = "") -> Line:
    coded = _CODED.match(text)
    if not coded:
        return Line(text.strip(), default)
    written = coded[2].partition(":")[0].strip()
    code = written.rstrip("!?")
    return Line(coded[1].strip(), code if code.isdigit() and code[:2] in CLASSES else "", code != written)


def _tabari(text: str) -> Dictionary:
    dictionary = Dictionary(prefixes=True)
    for line in text.partition("~~FINISH")[0].splitlines():
        line = line.partition(";")[0].strip()
        if line.startswith("#") or not _CODED.match(line):
            continue
        if not line.startswith("-"):
            dictionary.entries.append(VerbEntry([_line(line)], []))
        elif dictionary.entries:
            dictionary.entries[-1].patterns.append(_line(line[1:]))
    return dictionary


def _petrarch(text: str) -> Dictionary:
    dictionary = Dictionary(prefixes=False)
    synonyms: list[str] | None = None
    default = ""
    for line in _XML_COMMENT.sub("", text).splitlines():
        line = _PETRARCH_COMMENT.sub("", line).strip()
        if not line or line.startswith("~"):  # a transformation recodes nested events, and has no words
            continue
        if line.startswith("---"):
            synonyms, default = None, _line(line).code
            dictionary.entries.append(VerbEntry([], []))
        elif line.startswith("&"):
            synonyms = dictionary.synonyms.setdefault(line.split()[0].rstrip("_"), [])
        elif synonyms is not None:
            synonyms.append(line.lstrip("+").strip("_ "))
        elif dictionary.entries and line.startswith("-"):
            # Version 2 brackets phrases, whose words are kept in their order.
            dictionary.entries[-1].patterns.append(_line(re.sub(r"[{}()]", " ", line[1:])))
        elif dictionary.entries:
            dictionary.entries[-1].verbs.append(_line(re.sub(r"\{.*\}|\+", "", line), default))
    return dictionary
