"""Pairs of event phrases, in the notation that Yao et al. (2020) published or as a table."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import polars as pl

from subevent.errors import InputError
from subevent.ingest.paper_patterns import CONTAINMENT
from subevent.ingest.readers.archives import open_files
from subevent.ingest.readers.input_file import InputFile, shown_name
from subevent.ingest.readers.mending import mend_characters
from subevent.ingest.readers.records import Report
from subevent.ingest.readers.tables import table_format, table_rows
from subevent.ingest.readers.verdicts import TRUTH_WORDS
from subevent.ingest.sentences import normalise
from subevent.phrase import Phrase

SCHEMA = pl.Schema(
    {
        "relation": pl.String(),
        "source": pl.String(),
        "target": pl.String(),
        "counts": pl.List(pl.Int64),
        "support": pl.Int64(),
        "confidence": pl.Float64(),
        "accepted": pl.Boolean(),
    }
)

_ENDS = (("parent", "child"), ("source", "target"))
_COLUMNS = frozenset([*SCHEMA, *_ENDS[0]])
_NOTATION = re.compile(r"<([^<>]*)>\s*(->|==?>)\s*<([^<>]*)>\s*(?:\|([^|\[]*))?(?:\|\s*\[([^\]]*)\])?")
_NOTATION_START = re.compile(r"(^|\r)[ \t]*<[^<>\n]*>\s*(->|==?>)\s*<", re.MULTILINE)
_MARKUP = re.compile(r"</?\w+>|\*\*.+\*\*")
_NO_VALUE = ("na", "n/a", "nan", "null")
_ARROWS = {"->": None, "=>": "before", "==>": "causes"}
_RELATIONS = {
    "": None,
    **dict.fromkeys(["subevent", "subevents", "has_subevent"], "subevents"),
    "before": "before",
    **dict.fromkeys(["cause", "causes"], "causes"),
}
_VERDICTS = {"": None, **TRUTH_WORDS}
_LARGEST_COUNT = 10**12


class _Pair(NamedTuple):
    relation: str | None
    source: str
    target: str
    counts: list[int] | None = None
    support: int | None = None
    confidence: float | None = None
    accepted: bool | None = None


def read_pairs(path: Path, report: Report, encoding: str | None = None) -> pl.DataFrame:
    """Return a row of `SCHEMA` for each good line, in the file's order and with its repeats."""
    name, files = shown_name(Path(path)), open_files(Path(path), encoding)
    pairs = report.at_least_one(name, "pairs", lambda: (pair for each in files for pair in _pairs(each, report)))
    return pl.DataFrame(dict(zip(SCHEMA, map(list, zip(*pairs, strict=True)), strict=True)), schema=SCHEMA)


def _pairs(file: InputFile, report: Report) -> Iterator[_Pair]:
    records: Iterator[tuple[int, str | dict[str, str]]]
    if table_format(file) in (None, "delimited") and _NOTATION_START.search(file.head[:10_000]):
        records = ((number, line) for number, line in file.lines(report) if line.strip()[:1] not in ("", "#"))
    else:
        records = table_rows(file, _COLUMNS, report, _ENDS)
    for number, record in records:
        try:
            yield _from_notation(record) if isinstance(record, str) else _from_row(record)
        except InputError as error:
            report.skip(file.name, number, str(error).removesuffix("."))


def _from_notation(line: str) -> _Pair:
    parts = _NOTATION.fullmatch(line.strip())
    if not parts:
        raise InputError("not a pair of the form '< [parent] > -> < [child] >'")
    source, arrow, target, score, listed = parts.groups()
    counts = _counts(listed) if listed is not None else None
    # Where there are no counts, a whole number in the score's place is the number of hits.
    support = sum(counts) if counts else _count(score) if score and score.strip().isdecimal() else None
    return _Pair(_ARROWS[arrow], _canonical(source), _canonical(target), counts, support)


def _from_row(row: dict[str, str]) -> _Pair:
    # An exported table has a `source` beside `parent` and `child`, which there says where the pair came from.
    ends = _ENDS[0] if "parent" in row and "child" in row else _ENDS[1]
    source, target = (_canonical(row.get(end, "")) for end in ends)
    row = {name: value for name, value in row.items() if value.lower() not in _NO_VALUE}
    relation, verdict = row.get("relation", "").lower(), row.get("accepted", "").lower()
    if relation not in _RELATIONS:
        raise InputError(f"the relation {relation[:40]!r} is not subevent, before or causes")
    if verdict not in _VERDICTS:
        raise InputError(f"accepted must be true or false, not {verdict[:40]!r}")
    counts = _counts(row["counts"].strip("[]")) if row.get("counts") else None
    support = _count(row["support"]) if row.get("support") else sum(counts) if counts else None
    confidence = _confidence(row["confidence"]) if row.get("confidence") else None
    return _Pair(_RELATIONS[relation], source, target, counts, support, confidence, _VERDICTS[verdict])


@lru_cache(maxsize=1 << 18)
def _canonical(text: str) -> str:
    text = normalise(mend_characters(text))
    if not text:
        raise InputError("a phrase is missing")
    if _MARKUP.search(text):
        raise InputError(f"the phrase {text[:60]!r} has markup in it")
    return str(Phrase.parse(text))


def _counts(listed: str) -> list[int]:
    counts = [_count(part) for part in listed.replace(",", " ").split()]
    if len(counts) - len(CONTAINMENT) not in (0, 1):  # the published files add the sum
        raise InputError(f"the counts must be six, for {', '.join(CONTAINMENT)}")
    return counts[: len(CONTAINMENT)]


@lru_cache(maxsize=1 << 12)
def _count(text: str) -> int:
    """`1.000` and `1,000` are refused, since each is one in some countries and a thousand in others."""
    whole = re.fullmatch(r"([0-9]{1,13})(?:[.,]00?)?", text.strip())
    if not whole or int(whole[1]) > _LARGEST_COUNT:
        raise InputError(f"{text[:40]!r} is not a count; write a whole number without separators")
    return int(whole[1])


def _confidence(text: str) -> float:
    try:
        value = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise InputError(f"the confidence {text[:40]!r} is not a number from 0 to 1")
    return value
