"""JSON and JSON Lines as flat records."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any

from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.delimited import PROSE_WORDS, bare_name
from subevent.ingest.readers.records import Report
from subevent.ingest.readers.sources import Source

_LINE = re.compile(r"[^\r\n]+")
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)
_DEEPEST_WRAPPER = 3


def json_values(
    source: Source, known: Collection[str], main: Collection[str], report: Report
) -> Iterator[tuple[int, Any]]:
    """Each record with its line, or with its number in an array. The content decides which of the two a file is."""
    if not _is_lines(source):
        names = frozenset(map(bare_name, known)), frozenset(map(bare_name, main))
        yield from enumerate((record for value in _whole(source) for record in _unwrapped(value, *names)), 1)
        return
    for number, line in source.lines(report):
        if not line.isspace():
            try:
                value = _DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                report.skip(source.name, number, f"not valid JSON ({_fault(error)})")
            else:
                yield number, value


def _is_lines(source: Source) -> bool:
    """An array may have an object to a line too, but each follows a bracket or a comma."""
    if source.suffix in (".jsonl", ".ndjson") and not re.match(r"\[|\{\s*[\r\n]", source.head):
        return True
    lines = [line for line in map(str.strip, _LINE.findall(source.head)) if line]
    return len(lines) > 1 and any(
        line[0] + line[-1] == "{}" and before[-1] not in "[,:" for before, line in pairwise([" ", *lines])
    )


def _whole(source: Source) -> Iterator[Any]:
    """The file's one value, or the several that tools such as jq print one after another."""
    text, position = source.whole_text(limits.WHOLE_FILE_BYTES).rstrip(), 0
    while position < len(text):
        try:
            value, position = _DECODER.raw_decode(text, _SPACE.match(text, position).end())  # type: ignore[union-attr]
        except (ValueError, RecursionError) as error:
            line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise InputError(f"{source.name}{line}: not valid JSON ({_fault(error)}).") from error
        yield value


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return "nested too deeply, or with an endless number"


def _unwrapped(value: Any, known: frozenset[str], main: frozenset[str]) -> list[Any]:
    """The records of an array, of a wrapper such as `{"articles": [...]}`, or of an object keyed by id or by column."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    own, inners = _names(value), list(value.values())
    if all(isinstance(inner, dict) for inner in inners):
        keys = dict.fromkeys(key for inner in inners for key in inner)
        if all(map(str.isdecimal, keys)):  # as pandas writes a table
            return [{name: column.get(key) for name, column in value.items()} for key in keys]
        if len(inners) > 1 and (all(_names(each) & known for each in inners) or len(set(map(_names, inners))) == 1):
            return [{"id": key} | inner for key, inner in value.items()]
    if len(inners) > 1 and not own & known and all(isinstance(inner, str) and " " in inner for inner in inners):
        return [{"id": key, "text": text} for key, text in value.items()]
    if any(_is_story(each, main) for each in (value, *inners) if isinstance(each, dict)):
        return [value]
    lists = list(_lists(value, _DEEPEST_WRAPPER))
    if not lists:
        return [value]
    best = max(lists, key=lambda each: (bool(_names(each[0]) & main), len(_names(each[0]) & known)))
    names = _names(best[0])
    wraps = names & main or len(names & known) > len(own & known) or (len(lists) == 1 and not own & known)
    return best if wraps else [value]


def _is_story(record: dict[str, Any], main: frozenset[str]) -> bool:
    """It has a text of its own, and so is no wrapper of its comments or tags."""
    own = main & _names(record)
    return any(str(value).count(" ") >= PROSE_WORDS for name, value in record.items() if bare_name(name) in own)


def _names(record: dict[str, Any]) -> frozenset[str]:
    """Of the fields that hold neither an object nor a list of them."""
    plain = (name for name, value in record.items() if not (isinstance(value, dict) or _holds_objects(value)))
    return frozenset(map(bare_name, plain))


def _lists(wrapper: dict[str, Any], depth: int) -> Iterator[list[Any]]:
    for inner in wrapper.values():
        if _holds_objects(inner):
            yield inner
        elif isinstance(inner, dict) and depth > 1:
            yield from _lists(inner, depth - 1)


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)
