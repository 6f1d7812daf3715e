"""The records of JSON and JSON Lines, taken out of whatever wraps them."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any

from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.delimited import PROSE_WORDS, bare_name
from subevent.ingest.readers.input_file import InputFile
from subevent.ingest.readers.prose import is_prose
from subevent.ingest.readers.records import Report

_LINE = re.compile(r"[^\r\n]+")
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)
_DEEPEST_WRAPPER = 3
_PARTS = frozenset("paragraphs paras sentences sections blocks body bodytext tokens words segments".split())
"""Lists under these names are the parts of one text, not records of their own."""
_OF_A_DOCUMENT = frozenset(("title", "headline", "url", "date", "published", "createdat"))

ASSIGNMENT = re.compile(r"(?:(?:var|let|const) +)?[\w.$]+ *= *(?=[\[{])")
"""How a JavaScript file that only holds data begins."""


def json_values(
    file: InputFile, known: Collection[str], main: Collection[str], report: Report
) -> Iterator[tuple[int, Any]]:
    """Yield each record with its line, or with its number in an array. The content decides which a file is."""
    unread: set[str] = set()
    names = frozenset(map(bare_name, known)), frozenset(map(bare_name, main)), unread
    if _is_lines(file):
        for number, value in _lines(file, report):
            yield from ((number, record) for record in _page_records(value, *names))
    else:
        records = (record for value in _whole(file) for record in _unwrapped(value, *names))
        yield from enumerate((each for record in records for each in _page_records(record, *names)), 1)
    for name in sorted(unread):
        report.notice(file.name, f"left out the list {name[:50]!r}, which is apart from the records.")


def _lines(file: InputFile, report: Report) -> Iterator[tuple[int, Any]]:
    for number, line in file.lines(report):
        if not line.isspace():
            try:
                value = _DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                report.skip(file.name, number, f"not valid JSON ({_fault(error)})")
            else:
                yield number, value


def _is_lines(file: InputFile) -> bool:
    """Whether a file has a record a line. In an array, such a line follows a bracket or a comma."""
    if file.suffix in (".jsonl", ".ndjson") and not re.match(r"\[|\{\s*[\r\n]", file.head):
        return True
    lines = [line for line in map(str.strip, _LINE.findall(file.head)) if line]
    return len(lines) > 1 and any(
        line[0] + line[-1] == "{}" and before[-1] not in "[,:" for before, line in pairwise([" ", *lines])
    )


def _whole(file: InputFile) -> Iterator[Any]:
    """Yield the file's one value, or the several that tools such as jq print one after another."""
    text, position = file.whole_text(limits.WHOLE_FILE_BYTES).rstrip(), 0
    if assignment := ASSIGNMENT.match(text):
        text, position = text.removesuffix(";"), assignment.end()
    while position < len(text):
        try:
            value, position = _DECODER.raw_decode(text, _SPACE.match(text, position).end())  # type: ignore[union-attr]
        except (ValueError, RecursionError) as error:
            line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
            raise InputError(f"{file.name}{line}: not valid JSON ({_fault(error)}).") from error
        yield value


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return "nested too deeply, or with an endless number"


def _unwrapped(value: Any, known: frozenset[str], main: frozenset[str], unread: set[str]) -> list[Any]:
    """Return the records of an array, a wrapper such as `{"articles": [...]}`, or an object keyed by id or column."""
    if rows := _table_rows(value, main):
        return rows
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
    return _listed(value, known, main, unread)


def _table_rows(value: Any, main: frozenset[str]) -> list[dict[str, Any]]:
    """Return the records of a table that is written as lists: rows under a header, or a list for each column."""
    is_split = isinstance(value, dict) and "columns" in value and isinstance(value.get("data"), list)
    if is_split:  # pandas' orient="split"
        value = [value["columns"], *value["data"]]
    elif isinstance(value, dict):
        lengths = {len(each) if isinstance(each, list) else 0 for each in value.values()}
        if _names(value) & (_OF_A_DOCUMENT | {"id"}) and len(lengths) == 1 and 0 not in lengths:
            return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
        value = value.get("values")  # Google Sheets
    if not (isinstance(value, list) and len(value) > 1 and all(isinstance(row, list) for row in value)):
        return []
    header = list(map(str, value[0]))
    if max(map(len, value)) > len(header) or (not is_split and main.isdisjoint(map(bare_name, header))):
        return []
    return [dict(zip(header, row, strict=False)) for row in value[1:]]


def _page_records(value: Any, known: frozenset[str], main: frozenset[str], unread: set[str]) -> list[Any]:
    """Return the records in one line or item: itself, or those that it lists if it is a page of an API's results."""
    if not isinstance(value, dict) or _names(value) & main:
        return [value]
    holders = [value, *(inner for inner in value.values() if isinstance(inner, dict))]
    if any(isinstance(each, str) and is_prose(each) for each in value.values()) or any(
        _names(holder) & main for holder in holders
    ):
        return [value]
    return _listed(value, known, main, unread)


def _listed(wrapper: dict[str, Any], known: frozenset[str], main: frozenset[str], unread: set[str]) -> list[Any]:
    """Return the records in a wrapper's likeliest list and in the lists beside it that are like it, or the wrapper.

    The names of other lists that have text are added to `unread`.
    """
    lists = [(level, name, each, _names(each[0])) for level, name, each in _lists(wrapper, _DEEPEST_WRAPPER)]
    if not lists or _has_parts(wrapper):
        return [wrapper]
    depth, _, _, names = max(lists, key=lambda each: (bool(each[3] & main), len(each[3] & known)))
    own = _names(wrapper) & known
    if not (names & main or len(names & known) > len(own) or (len(lists) == 1 and not own)):
        return [wrapper]
    records, telling = [], main if names & main else known
    for level, name, each, fields in lists:
        if level == depth and fields & telling == names & telling:
            records += each
        elif fields & main:
            unread.add(name)
    return records


def _is_story(record: dict[str, Any], main: frozenset[str]) -> bool:
    """Whether a record has a text of its own, and so is no wrapper of its comments or tags."""
    own = main & _names(record)
    return any(str(value).count(" ") >= PROSE_WORDS for name, value in record.items() if bare_name(name) in own)


def _names(record: dict[str, Any]) -> frozenset[str]:
    """Return the names of the fields that hold neither an object nor a list of them."""
    plain = (name for name, value in record.items() if not (isinstance(value, dict) or _holds_objects(value)))
    return frozenset(map(bare_name, plain))


def _lists(wrapper: dict[str, Any], depth: int) -> Iterator[tuple[int, str, list[Any]]]:
    for name, inner in wrapper.items():
        if _holds_objects(inner):
            yield depth, name, inner
        elif isinstance(inner, dict) and depth > 1:
            yield from _lists(inner, depth - 1)


def _has_parts(record: dict[str, Any]) -> bool:
    """Whether a record lists the paragraphs or sections of its own text. Those have no date, address or title."""
    lists = [(bare_name(name), _names(inner[0])) for name, inner in record.items() if _holds_objects(inner)]
    parts = _PARTS | {"content", "contents", "text"} if _names(record) & (_OF_A_DOCUMENT | {"id"}) else _PARTS
    return any(name in parts and (name == "sections" or not names & _OF_A_DOCUMENT) for name, names in lists)


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)
