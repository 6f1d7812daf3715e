"""A user's list of phrases to encode."""

from pathlib import Path

from subevent.errors import InputError
from subevent.ingest.readers.archives import open_files
from subevent.ingest.readers.records import Report
from subevent.ingest.readers.tables import read_table, table_format
from subevent.phrase import readings


def read_phrases(path: Path) -> list[str]:
    """The phrases as written, in order: the lines of a text file, or the `phrase` column of a table."""
    report = Report()
    lines: list[tuple[int, str]] = []
    for file in open_files(path, None):
        if file.suffix not in ("", ".txt") and table_format(file):
            lines = [(number, row["phrase"]) for number, row in read_table(path, ["phrase"])]
            break
        lines += file.lines(report)
    if report.skipped:
        raise InputError(f"Cannot read all of the phrases: {report.skipped[0]}")
    phrases = []
    for number, line in lines:
        if phrase := " ".join(line.split()):
            try:
                readings(phrase)
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from error
            phrases.append(phrase)
    if not phrases:
        raise InputError(f"{path} holds no phrases; write one on each line.")
    return phrases
