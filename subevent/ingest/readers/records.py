"""What readers take and give. The command line imports this, so it imports nothing heavy."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from subevent import progress
from subevent.errors import InputError
from subevent.ingest.tokens import Parse

T = TypeVar("T")


@dataclass(frozen=True)
class ReadOptions:
    """The names of columns, where they are not to be found by the usual ones, and how to read text."""

    text: tuple[str, ...] = ()
    id: str | None = None
    title: str | None = None
    date: str | None = None
    encoding: str | None = None
    lines: bool | None = None
    """Whether plain text holds one document a line. None reads a file as one, in parts if it is over the limit."""
    keep: tuple[str, ...] = ()
    """The columns or fields whose values stay with each document."""


@dataclass(frozen=True)
class RawDocument:
    """A document before sentence splitting."""

    key: str
    """The id field or the record number; unique within the file."""
    title: str | None
    date: str | None
    text: str
    columns: dict[str, str | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    """A document as its sentences of English prose."""

    key: str
    title: str | None
    date: str | None
    sentences: list[str]
    """The sentences, normalised."""
    parses: list[Parse] | None = None
    """One for each sentence, if the file came parsed."""
    columns: dict[str, str | None] = field(default_factory=dict)
    """The value for each name in `ReadOptions.keep`, spelt as there. An empty value is None."""


class Entry(NamedTuple):
    """A document as a format's reader finds it: its key may be empty or taken, and its date in any form."""

    line: int
    document: RawDocument
    parses: list[Parse] | None = None


class Skipped(NamedTuple):
    """A record or file that could not be read."""

    file: str
    line: int
    """The row or record number in formats without lines; 0 for a whole file."""
    reason: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.reason}" if self.line else f"{self.file}: {self.reason}"


@dataclass
class Report:
    """What was left out while files were read."""

    skipped: list[Skipped] = field(default_factory=list)
    """Bad records, which the user may want to mend."""
    dropped: Counter[str] = field(default_factory=Counter)
    """Sentences and documents that were read well but are not English prose, by reason."""
    _told: dict[str, list[str]] = field(default_factory=dict, repr=False, compare=False)

    def notice(self, file: str, message: str) -> None:
        """Tell the user of a choice made in reading a file. Of many files that are alike, two are named."""
        files = self._told.setdefault(message, [])
        if len(files) < 2 and file not in files:
            progress.log.info("%s%s: %s", file, " (and any more like it)" * len(files), message)
            files.append(file)

    def skip(self, file: str, line: int, reason: str) -> None:
        self.skipped.append(Skipped(file, line, reason))

    def skip_file(self, file: str, error: InputError) -> None:
        """Pass over a whole file, for the reason that its error gives."""
        self.skip(file, 0, str(error).removeprefix(f"{file} ").removesuffix("."))

    def at_least_one(self, file: str, kind: str, read: Callable[[], Iterator[T]]) -> Iterator[T]:
        """Yield the records of `read`. A file without a good one is an error, in place of its many skipped records."""
        known, empty = len(self.skipped), True
        for record in read():
            empty = False
            yield record
        if empty:
            bad = self.skipped[known:]
            del self.skipped[known:]
            if not bad:
                raise InputError(f"{file} holds no {kind}.")
            first = min(bad)
            raise InputError(f"{file} has no usable {kind} ({str(first).removeprefix(f'{file}, ')}).")
