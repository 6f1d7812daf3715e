"""The members of zip and tar archives."""

import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from subevent.errors import InputError
from subevent.ingest.readers.input_file import InputFile, is_hidden

_OFFICE_PARTS = {"word": "word", "xl": "xlsx", "ppt": "slides"}


def open_files(path: Path, encoding: str | None) -> Iterator[InputFile]:
    """Yield the file itself, or each member if it is an archive. Use each before asking for the next."""
    file = InputFile.at(path, encoding)
    yield from members(file) if package_kind(file) in ("zip", "tar") else [file]


def package_kind(file: InputFile) -> str | None:
    """Return "tar" or "zip" for an archive, and "word", "xlsx" or "slides" for a zip that is an Office file."""
    if file.sample[257:262] == b"ustar" or file.suffix == ".tar":
        return "tar"
    if not file.sample.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "zip" if file.suffix == ".zip" else None
    if file.suffix in (".xlsx", ".xlsm"):
        return "xlsx"
    with file.seekable() as stream, zipfile.ZipFile(stream) as archive:
        folders = {name.partition("/")[0] for name in archive.namelist()}
    kinds = (kind for folder, kind in _OFFICE_PARTS.items() if {folder, "[Content_Types].xml"} <= folders)
    return next(kinds, "zip")


def members(file: InputFile) -> Iterator[InputFile]:
    """Yield the visible files of a zip by name, or of a tar in its own order. Use each before asking for the next."""
    empty = True
    for member in _tar_members(file) if package_kind(file) == "tar" else _zip_members(file):
        empty = False
        yield member
    if empty:
        raise InputError(f"{file.name} is empty.")


def _zip_members(file: InputFile) -> Iterator[InputFile]:
    with file.seekable() as stream, zipfile.ZipFile(stream) as archive:
        file.count_members(archive)
        for each in sorted(archive.infolist(), key=lambda each: each.filename):
            if not each.is_dir() and _is_visible(each.filename):
                yield file.inner(each.filename, partial(archive.open, each))


def _tar_members(file: InputFile) -> Iterator[InputFile]:
    """Yield each member from a temporary copy, since a compressed tar can be read only forwards. Links are not read."""
    with (
        file.binary() as stream,
        tarfile.open(fileobj=stream, mode="r|", bufsize=tarfile.BLOCKSIZE, errors="replace") as archive,
        tempfile.TemporaryDirectory(prefix="subevent-") as folder,
    ):
        copy = Path(folder) / "member"
        for each in archive:
            if each.isfile() and _is_visible(each.name) and (content := archive.extractfile(each)):
                file.limit.spend(each.size if each.issparse() else 0)
                with copy.open("wb") as target:
                    shutil.copyfileobj(content, target)
                yield file.inner(each.name.removeprefix("./"), lambda: copy.open("rb"))
        _require_end(stream)


def _require_end(stream: IO[bytes]) -> None:
    """Check that only a tar's closing zeros are left, since tarfile takes a damaged header for the end."""
    zeros = [not block.strip(b"\0") for block in iter(partial(stream.read, 1 << 16), b"")]
    if not (zeros and all(zeros)):
        raise tarfile.ReadError("a member's header is missing")


def _is_visible(name: str) -> bool:
    return not any(is_hidden(part) for part in PurePosixPath(name).parts if part != "..")
