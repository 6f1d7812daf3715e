"""Typed and nested values as the text of a table's cells."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from subevent.ingest.readers.delimited import column_name
from subevent.ingest.readers.tokenised import detokenise

_SURROGATE = re.compile("[\ud800-\udfff]")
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


def as_text(value: Any, depth: int = 0) -> str:
    """Return a typed value as it would stand in a CSV file, and a list as paragraphs, or as a sentence of tokens."""
    if isinstance(value, str):
        try:
            value.isascii() or value.encode()
        except UnicodeEncodeError:  # JSON can spell half of a character, as in a text cut inside an emoji
            return _SURROGATE.sub("\ufffd", value).strip()
        return value.strip()
    if isinstance(value, list):
        items = [as_text(item, depth + 1) for item in value if not isinstance(item, dict) and depth < _DEEPEST_FIELD]
        are_tokens = 10 * sum(" " in item for item in items) < len(items)
        return detokenise(list(filter(None, items))) if are_tokens else "\n\n".join(items)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    if isinstance(value, datetime.date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)
