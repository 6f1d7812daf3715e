"""A person's verdicts on pairs, as they write them in a review or sample file."""

from collections.abc import Iterator
from pathlib import Path

from subevent.errors import InputError
from subevent.ingest.readers.tables import read_table

TRUTH_WORDS = {
    **dict.fromkeys("y yes accept accepted true t right correct keep 1".split(), True),
    **dict.fromkeys("n no reject rejected false f wrong incorrect drop 0".split(), False),
}
"""How true and false may be written, in a review and in a pair file alike."""

_WRONG_PAIR_LABELS = dict.fromkeys("est", False)
"""The labelling guide's three reasons for a wrong pair."""
_COLUMNS = ("verdict", "label", "accepted")


def read_verdicts(
    path: Path, columns: list[str], encoding: str | None = None
) -> Iterator[tuple[str, dict[str, str], bool | None]]:
    """Yield the place, row and verdict of each row that has one. The verdict None takes an earlier one back."""
    rows = list(read_table(path, columns, _COLUMNS, encoding))
    # Beside a column for the user to fill in, an exported `accepted` is only our own opinion.
    theirs = [name for name in _COLUMNS[:-1] if any(name in row for _, row in rows)]
    deciding = next((name for name in theirs or _COLUMNS if any(row[name].strip() for _, row in rows)), None)
    if deciding is None:
        raise InputError(f"{path} has no verdicts; write yes or no in a column named verdict.")
    words: dict[str, bool | None] = {**TRUTH_WORDS, "clear": None}
    if _holds_labels(path, deciding, {row[deciding].strip().lower() for _, row in rows}):
        words |= _WRONG_PAIR_LABELS
    for line, row in rows:
        if word := row[deciding].strip().lower():
            if word not in words:
                raise InputError(f"{path}, line {line}: {row[deciding]!r} is not a verdict; write yes, no or clear.")
            yield f"{path}, line {line}", row, words[word]


def _holds_labels(path: Path, column: str, written: set[str]) -> bool:
    """Whether a column holds the guide's labels, where T marks a wrong pair, and not truth values, where T is true."""
    if column == "accepted":
        return False
    labels, truths = bool(written & {"y", "e", "s"}), "f" in written
    if "t" in written and labels == truths:
        raise InputError(f"{path}: T may mean true, or the label of a wrong pair; write yes or no in its place.")
    return not truths
