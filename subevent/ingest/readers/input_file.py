"""A file, or a file inside another, as bytes or lines: decompressed within limits, and decoded."""

import bz2
import codecs
import copy
import gzip
import io
import lzma
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import ftfy

from subevent import progress
from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.records import Report
from subevent.ingest.readers.refusals import binary_refusal

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PIPED = "stdin"
"""The name of a stream's temporary copy."""

_SAMPLE_BYTES = 1 << 20
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    # Large dumps are written with `zstd --long=31`; pzstd begins with a frame to skip.
    rb"\x28\xb5\x2f\xfd|P\x2aM\x18": partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}),
}
_COMPRESSED_SUFFIX = re.compile(r"\.(gz|bz2|xz|zstd?)$")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_SINGLE_BYTE = {"sloppy-windows-1252": "Windows-1252", "macroman": "Mac OS Roman"}
_DEFAULT_LABELS = ("us-ascii", "utf-8", "unknown-8bit", "x-unknown")
"""Mailers and servers put these on any text, so it is decoded as a file without a label is."""
_DAMAGE = (
    *(OSError, EOFError, UnicodeError, NotImplementedError),
    *(lzma.LZMAError, zlib.error, zstd.ZstdError, zipfile.BadZipFile, tarfile.TarError),
)


def is_hidden(name: str) -> bool:
    """Whether a name is a dot file's, or one that Windows, macOS or Office leaves beside the user's own."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def shown_name(path: Path) -> str:
    """Return a file's name for messages, where the place of a temporary copy would mean nothing."""
    return PIPED if path.name == PIPED else str(path)


class OversizedError(InputError):
    """A file unpacks to too much. This ends the reading of a whole archive, not only of one member."""


class UnpackingLimit:
    """How many bytes one file may unpack to."""

    def __init__(self, name: str, packed: int) -> None:
        self._name = name
        self._limit = max(limits.FREE_EXPANSION_BYTES, limits.EXPANSION * packed)
        self._spent = 0

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > self._limit:
            raise OversizedError(
                f"{self._name} unpacks to more than {limits.EXPANSION} times its size, which ordinary text never does;"
                " if you trust it, unpack it first."
            )


class _Metered(io.RawIOBase):
    def __init__(self, stream: Any, limit: UnpackingLimit) -> None:
        self._stream, self._limit = stream, limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._stream.readinto(buffer)
        self._limit.spend(size)
        return size


@dataclass
class InputFile:
    """One file to read, on disk or inside an archive or a message."""

    name: str
    """Its name in messages."""
    own_name: str
    """Its name on disk, or its path inside what holds it."""
    limit: UnpackingLimit
    _open: Callable[[], IO[bytes]]
    _given_encoding: str | None
    depth: int = 0
    """How many archives and messages it lies in."""

    @classmethod
    def at(cls, path: Path, encoding: str | None) -> "InputFile":
        name = shown_name(path)
        with reading(name):
            if path.exists() and not path.is_file():
                raise InputError(f"{name} is not an ordinary file; name a file, or pipe it to standard input.")
            size = path.stat().st_size
        if not size:
            raise InputError(f"{name} is empty.")
        return cls(name, path.name, UnpackingLimit(name, size), lambda: path.open("rb"), encoding)

    def inner(self, name: str, content: bytes | Callable[[], IO[bytes]], encoding: str | None = None) -> "InputFile":
        """Return a file that lies inside this one, given its bytes or a function that opens it."""
        return replace(
            self,
            name=f"{self.name}/{name}",
            own_name=name,
            _open=content if callable(content) else lambda: io.BufferedReader(io.BytesIO(content)),
            _given_encoding=self._given_encoding or (None if encoding in _DEFAULT_LABELS else encoding),
            depth=self.depth + 1,
        )

    @property
    def suffix(self) -> str:
        """The lower-case extension, under that of the compression."""
        return PurePosixPath(_COMPRESSED_SUFFIX.sub("", self.own_name.lower())).suffix

    @contextmanager
    def binary(self, limit: UnpackingLimit | None = None) -> Iterator[IO[bytes]]:
        with reading(self.name), ExitStack() as stack:
            stream: Any = stack.enter_context(self._open())
            start = stream.peek(16)
            for signature, decompress in _DECOMPRESSORS.items():
                if re.match(signature, start):
                    metered = _Metered(stack.enter_context(decompress(stream)), limit or self.limit)
                    stream = io.BufferedReader(metered, 1 << 16)
            yield stream

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Open the file for random access: where it lies on disk, or else as a copy in memory."""
        with self.binary() as stream:
            yield stream if stream.seekable() and not self.depth else io.BytesIO(self.whole_bytes())

    def count_members(self, archive: zipfile.ZipFile) -> None:
        """Count what a zip or an Office file unpacks to against the limit."""
        members = archive.infolist()
        # Only under these two methods does zipfile hold a member to the size that it declares.
        methods = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
        if any(each.flag_bits & 1 or each.compress_type not in methods for each in members):
            raise InputError(f"{self.name} has a password, or a compression other than Deflate; unpack it first.")
        self.limit.spend(sum(each.file_size for each in members))

    @cached_property
    def sample(self) -> bytes:
        """The first megabyte."""
        with self.binary(copy.copy(self.limit)) as stream:
            sample = stream.read(_SAMPLE_BYTES)
            # After so monotonous a start, reach the limit by unpacking alone, which is far quicker than by reading.
            if len(sample) == _SAMPLE_BYTES and len(zlib.compress(sample, 1)) < _SAMPLE_BYTES // 50:
                while stream.read(_SAMPLE_BYTES):
                    pass
        if len(sample) == _SAMPLE_BYTES:  # do not end inside a character
            sample = sample[: next((i for i in range(len(sample) - 2, 0, -2) if sample[i : i + 2].isascii()), None)]
        return sample

    @cached_property
    def encoding(self) -> str:
        with reading(self.name):
            name = self._given_encoding or ftfy.guess_bytes(self.sample)[1]
        try:
            io.TextIOWrapper(io.BytesIO(), name)
        except LookupError:
            raise InputError(f"{name!r} is not an encoding; try utf-8, utf-16 or windows-1252.") from None
        return name if name in _SINGLE_BYTE else codecs.lookup(name).name

    @cached_property
    def head(self) -> str:
        """The start of the text, without leading space. Refuses what is empty or not text."""
        with reading(self.name):
            head = self.sample.decode(self.encoding, "replace").lstrip("\ufeff").lstrip()
        if not head and len(self.sample) < _SAMPLE_BYTES // 2:
            raise InputError(f"{self.name} is empty.")
        start = head[:8192]
        if len(_CONTROL.findall(start)) > max(2, len(start) // 100):
            raise InputError(f"{self.name} {binary_refusal(self.sample, self._given_encoding)}.")
        if self.encoding in _SINGLE_BYTE:
            progress.log.info("Reading %s as %s; --encoding names another.", self.name, _SINGLE_BYTE[self.encoding])
        return head

    def whole_bytes(self) -> bytes:
        with self.binary() as stream:
            content = stream.read(limits.WHOLE_FILE_BYTES + 1)
        if len(content) > limits.WHOLE_FILE_BYTES:
            raise InputError(
                f"{self.name} is over {limits.WHOLE_FILE_BYTES // 10**6} MB, the limit for its format;"
                " split it, or save it as JSON Lines or CSV, which have none."
            )
        return content

    def whole_text(self, limit: int) -> str:
        """Return all of the text, with its own line ends."""
        with self.text() as stream:
            text = stream.read(limit + 1)
        if len(text) > limit:
            raise InputError(f"{self.name} is over {limit:,} characters, the limit for its format; split it.")
        if fault := self.decoding_fault(text):
            raise InputError(f"{self.name} is {fault}.")
        return text.removeprefix("\ufeff")

    def lines(self, report: Report) -> Iterator[tuple[int, str]]:
        """Yield numbered lines with their own line ends. One that is too long or cannot be decoded is reported."""
        with self.text() as stream:
            read = partial(stream.readline, limits.RECORD_CHARACTERS)
            for number, line in enumerate(iter(read, ""), 1):
                if len(line) == limits.RECORD_CHARACTERS and line[-1] not in "\r\n":
                    report.skip(self.name, number, f"longer than the limit of {limits.RECORD_CHARACTERS:,} characters")
                    while (rest := read()) and rest[-1] not in "\r\n":
                        pass
                elif fault := self.decoding_fault(line):
                    report.skip(self.name, number, fault)
                else:
                    yield number, line.removeprefix("\ufeff")  # concatenated files have a mark at each one's start

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """Open the file as text. Check what is read from it with `decoding_fault`."""
        _ = self.head
        with self.binary() as stream:
            yield io.TextIOWrapper(stream, self.encoding, errors="surrogateescape", newline="")

    def decoding_fault(self, text: str) -> str | None:
        """Return what to tell the user if some bytes of this text could not be decoded."""
        try:
            text.isascii() or text.encode()
        except UnicodeEncodeError:
            return f"not valid {self.encoding.removesuffix('-variants')}; give the file's encoding with --encoding"
        return None


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn the errors of a damaged or unreadable file into an `InputError`."""
    try:
        yield
    except _DAMAGE as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(f"Cannot read {name}: {reason}.") from error


@contextmanager
def reading_as(kind: str, name: str) -> Iterator[None]:
    """Turn any error of a format's library into an `InputError`. They pass on whatever their own parsers raise."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0].rstrip(".")[:200]
        raise InputError(f"{name} is not a readable {kind} file ({cause}); save or export it again.") from error
