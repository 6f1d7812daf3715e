"""Writing files so that a crash leaves the old version or the new one, and fingerprinting what they came from."""

import errno
import hashlib
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from subevent.errors import ProjectError, damaged_file

SCRATCH = ".partial-"
"""Starts the name of whatever is being written or deleted."""

_SCRATCH_NAME = re.compile(rf"{re.escape(SCRATCH)}(\d+)-[0-9a-f]{{6}}-")
_EARLIER = "earlier.version"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LEAST_FREE_BYTES = 1 << 16


@contextmanager
def replacing(target: Path, durable: bool = True) -> Iterator[Path]:
    """Yield a scratch path beside `target`; the file or folder written there replaces `target` on success.

    A folder is replaced whole, so pass only folders that the product owns. A `durable` write survives a power cut.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch, earlier = _scratch(target), _scratch(target.with_name(_EARLIER))
    try:
        yield scratch
        if durable:
            flush([*scratch.rglob("*"), scratch])
        if scratch.is_dir() and target.is_dir():
            earlier.mkdir()
            target.rename(earlier / target.name)
        scratch.replace(target)
        if durable:
            flush([target.parent])
    except Exception as error:
        # Each library has its own exception for a write that failed. Most quote the system; else the disk is asked.
        if any(os.strerror(code) in str(error) for code in _NO_ROOM) or disk_is_full(target.parent):
            raise ProjectError(f"There is no room to write {target}; free some disk space and try again.") from error
        raise
    finally:
        _clear_scratch(earlier)
        _clear_scratch(scratch)


def flush(paths: Iterable[Path]) -> None:
    """Wait until files, and the names in folders, are on the disk."""
    for path in paths:
        if os.name == "posix" or path.is_file():  # Windows cannot open a folder, and flushes only for a writer
            descriptor = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
            try:
                os.fsync(descriptor)
            except OSError as error:  # some network file systems cannot flush a folder
                if error.errno not in (errno.EINVAL, errno.ENOTSUP) or not path.is_dir():
                    raise
            finally:
                os.close(descriptor)


def disk_is_full(folder: Path) -> bool:
    return folder.exists() and shutil.disk_usage(folder).free < _LEAST_FREE_BYTES


def discard(path: Path) -> None:
    """Delete a file or folder if it is there. An interruption never leaves part of a folder under its name."""
    _delete(path.rename(_scratch(path)) if path.is_dir() else path)


def discard_leftovers(paths: Iterable[Path]) -> None:
    """Delete those of `paths` that are scratch files of killed processes, which may have had this one's id."""
    for path in list(paths):
        named = _SCRATCH_NAME.match(path.name)
        if named and (int(named[1]) == os.getpid() or not psutil.pid_exists(int(named[1]))):
            _clear_scratch(path)


def _clear_scratch(path: Path) -> None:
    """Delete a scratch path. A folder that was set aside in it, and never replaced, goes back to its place."""
    if path.is_dir() and _SCRATCH_NAME.sub("", path.name) == _EARLIER:
        for folder in list(path.iterdir()):
            if not (path.parent / folder.name).exists():
                folder.rename(path.parent / folder.name)
        path = path.rename(_scratch(path.with_name("superseded")))  # so that half of it is never put back
    _delete(path)


def _scratch(target: Path) -> Path:
    """Process ids repeat across machines. The name ends as the target's does, since writers go by its extension."""
    return target.with_name(f"{SCRATCH}{os.getpid()}-{secrets.token_hex(3)}-{target.name[-56:]}")


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_json(target: Path, value: Any) -> None:
    with replacing(target) as scratch:
        scratch.write_text(json.dumps(value, indent=1, sort_keys=True, default=str) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def read_record(path: Path, **fields: type) -> dict[str, Any]:
    """Read one of a project's own JSON files, which must have the given fields with values of the given types."""
    try:
        record = read_json(path)
    except (FileNotFoundError, ValueError) as error:
        raise damaged_file(path) from error
    if not isinstance(record, dict) or not all(isinstance(record.get(name), kind) for name, kind in fields.items()):
        raise damaged_file(path)
    return record


def fingerprint(*parts: Any) -> str:
    """Return a short, stable digest of JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:20]


def file_fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


def path_stamp(path: Path) -> list[tuple[str, int, int]]:
    """Return the name, size and age of a file, or of each file in a folder."""
    files = [path] if path.is_file() else sorted(file for file in path.rglob("*") if file.is_file())
    return [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]


def inert_cell(text: str) -> str:
    """Return a CSV cell that a spreadsheet shows and does not run: a would-be formula gets a leading quote."""
    return f"'{text}" if text.lstrip("'").startswith(_FORMULA_STARTS) else text


def original_cell(cell: str) -> str:
    """Undo `inert_cell`."""
    return cell.removeprefix("'") if cell.lstrip("'").startswith(_FORMULA_STARTS) else cell
