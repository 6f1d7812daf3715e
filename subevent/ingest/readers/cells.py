"""Typed and nested values as the text of a table's cells."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from subevent.ingest.readers.delimited import column_name
from subevent.ingest.readers.prose import is_finished
from subevent.ingest.readers.tokenised import detokenise

_SURROGATE = re.compile("[\ud800-\udfff]")
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_PRINTED_LIST = re.compile(rf"\[(?:[\s,\[\]]*+(?:{_STRING.pattern}))++[\s\]]*\]")
_DEEPEST_FIELD = 4


def fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Yield a record's fields, the nested ones under dotted names. A list of objects gives a list for each name."""
    for name, value in record.items():
        name = prefix + column_name(name)
        if isinstance(value, list) and value and isinstance(value[0], dict):
            value = _by_field(value)
        if not isinstance(value, dict):
            yield name, as_text(value)
        elif prefix.count(".") < _DEEPEST_FIELD:
            yield from fields(value, f"{name}.")


def _by_field(objects: list[Any]) -> dict[str, list[Any]]:
    lists: defaultdict[str, list[Any]] = defaultdict(list)
    for each in objects:
        for name, value in each.items() if isinstance(each, dict) else [("text", each)]:
            lists[name] += value if isinstance(value, list) and value and isinstance(value[0], dict) else [value]
    return lists


def encodable(text: str) -> str:
    """Return a text with a stand-in for each half of a character, as JSON spells one that was cut inside an emoji."""
    try:
        text.isascii() or text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def as_text(value: Any, depth: int = 0) -> str:
    """Return a typed value as it would stand in a CSV file, and a list as paragraphs, or as a sentence of tokens."""
    if isinstance(value, str):
        return encodable(value).strip()
    if isinstance(value, list):
        return _list_text(value, depth) if depth < _DEEPEST_FIELD else ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    if isinstance(value, datetime.date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def without_printed_list(cell: str) -> str:
    """Return the text of a cell such as `['Crews', 'left']`, as pandas saves a list. Any other comes back as it is."""
    return as_text([each[1:-1] for each in _STRING.findall(cell)]) if _PRINTED_LIST.fullmatch(cell) else cell


def _list_text(values: list[Any], depth: int) -> str:
    """Join tokens or paragraphs. Rich text and transcripts also list the pieces of one sentence, which run on."""
    values = [each.get("text") if isinstance(each, dict) else each for each in values]
    items = [(text, str(each)) for each in values if (text := as_text(each, depth + 1))]
    if 10 * sum(" " in written for _, written in items) < len(items):
        return detokenise([text for text, _ in items])
    pieces = []
    for (before, written_before), (text, written) in pairwise([(".", ""), *items]):
        runs_on = not is_finished(before) and (text[0].islower() or " " in (written_before[-1], written[0]))
        pieces += [" " if runs_on else "\n\n", text]
    return "".join(pieces[1:])
