"""What a command that reads files returns."""

from dataclasses import dataclass, field

from subevent import progress
from subevent.ingest.readers.records import Report, Skipped
from subevent.workspace import Rows


@dataclass
class Outcome:
    rows: Rows
    skipped: list[Skipped] = field(default_factory=list)
    """The bad records that were passed over, each with its file, line and reason."""


def note_dropped(report: Report) -> None:
    for reason, count in sorted(report.dropped.items()):
        progress.log.info("Left out %s: %s.", f"{count:,}", reason)
