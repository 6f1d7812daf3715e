"""A file, or a member of a zip, as bytes or lines: decompressed within limits, and decoded."""

import bz2
import codecs
import copy
import gzip
import io
import lzma
import math
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from subevent import progress
from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.records import Report

PIPED = "stdin"
"""The name of a stream's temporary copy."""

_SAMPLE_BYTES = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_COMPRESSED_SUFFIX = re.compile(r"\.(gz|bz2|xz)$")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, UnicodeError, NotImplementedError)


def is_hidden(name: str) -> bool:
    """Dot files, and what Windows, macOS and Office leave beside the user's own."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def shown_name(path: Path) -> str:
    """For messages, where the place of a temporary copy would mean nothing."""
    return PIPED if path.name == PIPED else str(path)


class Allowance:
    """How many bytes one file may unpack to."""

    def __init__(self, name: str, packed: int) -> None:
        self._name = name
        self._limit = max(limits.FREE_EXPANSION_BYTES, limits.EXPANSION * packed)
        self._spent = 0

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > self._limit:
            raise Oversized(
                f"{self._name} unpacks to more than {limits.EXPANSION} times its size, which ordinary text never does;"
                " if you trust it, unpack it first."
            )

    def spend_on(self, archive: zipfile.ZipFile) -> None:
        """Only under these two methods does zipfile hold a member to the size that it declares."""
        members = archive.infolist()
        if any(
            each.flag_bits & 1 or each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            for each in members
        ):
            raise InputError(f"{self._name} has a password, or a compression other than Deflate; unpack it first.")
        self.spend(sum(each.file_size for each in members))


class Oversized(InputError):
    """Ends the reading of a whole archive, not only of one member."""


class _Metered(io.RawIOBase):
    def __init__(self, file: Any, allowance: Allowance) -> None:
        self._file, self._allowance = file, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._file.readinto(buffer)
        self._allowance.spend(size)
        return size


@dataclass
class Source:
    name: str
    """For messages."""
    member: str
    """Its path inside a zip, or ""."""
    path: Path
    _open: Callable[[], IO[bytes]]
    _allowance: Allowance
    _given_encoding: str | None

    @property
    def suffix(self) -> str:
        """The lower-case extension, under that of the compression."""
        return PurePosixPath(_COMPRESSED_SUFFIX.sub("", (self.member or self.path.name).lower())).suffix

    @contextmanager
    def binary(self, allowance: Allowance | None = None) -> Iterator[IO[bytes]]:
        with _reading(self.name), ExitStack() as stack:
            file: Any = stack.enter_context(self._open())
            start = file.peek(16)
            for signature, decompress in _DECOMPRESSORS.items():
                if re.match(signature, start):
                    metered = _Metered(stack.enter_context(decompress(file)), allowance or self._allowance)
                    file = io.BufferedReader(metered, 1 << 16)
            yield file

    @cached_property
    def sample(self) -> bytes:
        with self.binary(copy.copy(self._allowance)) as file:
            sample = file.read(_SAMPLE_BYTES)
            # After so monotonous a start, reach the limit by unpacking alone, which is far quicker than by reading.
            if len(sample) == _SAMPLE_BYTES and len(zlib.compress(sample, 1)) < _SAMPLE_BYTES // 50:
                while file.read(_SAMPLE_BYTES):
                    pass
        if len(sample) == _SAMPLE_BYTES:  # do not end inside a character
            sample = sample[: next((i for i in range(len(sample) - 2, 0, -2) if sample[i : i + 2].isascii()), None)]
        return sample

    @cached_property
    def encoding(self) -> str:
        name = self._given_encoding or self._detected_encoding()
        try:
            io.TextIOWrapper(io.BytesIO(), name)
        except LookupError:
            raise InputError(f"{name!r} is not an encoding; try utf-8, utf-16 or windows-1252.") from None
        return codecs.lookup(name).name

    def _detected_encoding(self) -> str:
        from charset_normalizer import from_bytes

        matches = from_bytes(self.sample, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
        # Its own ranking can put Windows-1252 above valid UTF-8 that mixes scripts.
        best = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
        if best is None:
            raise self._not_text()
        return best.encoding

    def _not_text(self) -> InputError:
        expected = self._given_encoding or "UTF-8, UTF-16 with a byte-order mark or Windows-1252"
        return InputError(
            f"{self.name} is binary, or not wholly text in {expected};"
            " unpack or convert it, or give --encoding, such as utf-16-le, or utf-8 if a few lines are damaged."
        )

    @cached_property
    def head(self) -> str:
        """The start of the text, without leading space. Refuses what is empty or not text."""
        with _reading(self.name):
            head = self.sample.decode(self.encoding, "replace").lstrip("\ufeff").lstrip()
        if not head and len(self.sample) < _SAMPLE_BYTES // 2:
            raise InputError(f"{self.name} is empty.")
        start = head[:8192]
        if start.startswith(("%PDF-", "{\\rtf")) or len(_CONTROL.findall(start)) > max(2, len(start) // 100):
            raise self._not_text()
        if self.encoding == "cp1252" and not self._given_encoding:
            progress.log.info("Reading %s as Windows-1252; --encoding names another, such as utf-8.", self.name)
        return head

    def whole_bytes(self) -> bytes:
        with self.binary() as file:
            content = file.read(limits.WHOLE_FILE_BYTES + 1)
        if len(content) > limits.WHOLE_FILE_BYTES:
            raise InputError(
                f"{self.name} is over {limits.WHOLE_FILE_BYTES // 10**6} MB, the limit for its format;"
                " save it as JSON Lines or CSV, which have none."
            )
        return content

    def whole_text(self, limit: int) -> str:
        """All of the text, with its own line ends."""
        with self._text() as file:
            text = file.read(limit + 1)
        if len(text) > limit:
            raise InputError(f"{self.name} is over {limit:,} characters, the limit for its format; split it.")
        if fault := self._undecodable(text):
            raise InputError(f"{self.name} is {fault}.")
        return text.removeprefix("\ufeff")

    def lines(self, report: Report) -> Iterator[tuple[int, str]]:
        """Numbered lines with their own line ends. One that is too long or cannot be decoded is reported."""
        with self._text() as file:
            read = partial(file.readline, limits.RECORD_CHARACTERS)
            for number, line in enumerate(iter(read, ""), 1):
                if len(line) == limits.RECORD_CHARACTERS and line[-1] not in "\r\n":
                    report.skip(self.name, number, f"longer than the limit of {limits.RECORD_CHARACTERS:,} characters")
                    while (rest := read()) and rest[-1] not in "\r\n":
                        pass
                elif fault := self._undecodable(line):
                    report.skip(self.name, number, fault)
                else:
                    yield number, line.removeprefix("\ufeff")  # concatenated files have a mark at each one's start

    @contextmanager
    def _text(self) -> Iterator[IO[str]]:
        _ = self.head
        with self.binary() as file:
            yield io.TextIOWrapper(file, self.encoding, errors="surrogateescape", newline="")

    def _undecodable(self, text: str) -> str | None:
        try:
            text.isascii() or text.encode()
        except UnicodeEncodeError:
            return f"not valid {self.encoding}; give the file's encoding with --encoding"
        return None


def open_sources(path: Path, encoding: str | None) -> Iterator[Source]:
    """The file itself, or each member of a zip in the order of their names. Use each before asking for the next."""
    name = shown_name(path)
    with _reading(name):
        if path.exists() and not path.is_file():
            raise InputError(f"{name} is not an ordinary file; name a file, or pipe it to standard input.")
        size = path.stat().st_size
        if not size:
            raise InputError(f"{name} is empty.")
        allowance = Allowance(name, size)
        if path.suffix.lower() != ".zip" and (path.suffix or not _is_archive(path)):
            yield Source(name, "", path, lambda: path.open("rb"), allowance, encoding)
            return
        with zipfile.ZipFile(path) as archive:
            members = [each for each in archive.infolist() if not each.is_dir() and not _hidden_member(each.filename)]
            allowance.spend_on(archive)
            if not members:
                raise InputError(f"{name} is empty.")
            for each in sorted(members, key=lambda each: each.filename):
                opener = partial(archive.open, each)
                yield Source(f"{name}/{each.filename}", each.filename, path, opener, allowance, encoding)


def _is_archive(path: Path) -> bool:
    """A zip of the user's files, and not one that is an Office document."""
    return zipfile.is_zipfile(path) and not zipfile.Path(path, "[Content_Types].xml").exists()


def _hidden_member(name: str) -> bool:
    return any(is_hidden(part) for part in PurePosixPath(name).parts if part != "..")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(f"Cannot read {name}: {reason}.") from error
