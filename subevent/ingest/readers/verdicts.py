"""A person's verdicts on pairs, as they write them in a review or sample file."""

from collections.abc import Iterator
from pathlib import Path

from subevent.errors import InputError
from subevent.ingest.readers.tables import read_table

_WORDS = {
    **dict.fromkeys("y yes accept accepted true right correct keep 1".split(), True),
    # E, S and T are the labelling guide's three reasons for a wrong pair.
    **dict.fromkeys("n no reject rejected false wrong incorrect drop 0 e s t".split(), False),
    "clear": None,
}
_COLUMNS = ("verdict", "label", "accepted")


def read_verdicts(
    path: Path, columns: list[str], encoding: str | None = None
) -> Iterator[tuple[str, dict[str, str], bool | None]]:
    """Each row that has a verdict, after its place in the file. The verdict None takes an earlier one back."""
    rows = list(read_table(path, columns, _COLUMNS, encoding))
    # Beside a column for the user to fill in, an exported `accepted` is only our own opinion.
    theirs = [name for name in _COLUMNS[:-1] if any(name in row for _, row in rows)]
    deciding = next((name for name in theirs or _COLUMNS if any(row[name].strip() for _, row in rows)), None)
    if deciding is None:
        raise InputError(f"{path} has no verdicts; write yes or no in a column named verdict.")
    for line, row in rows:
        if word := row[deciding].strip().lower():
            if word not in _WORDS:
                raise InputError(f"{path}, line {line}: {row[deciding]!r} is not a verdict; write yes, no or clear.")
            yield f"{path}, line {line}", row, _WORDS[word]
