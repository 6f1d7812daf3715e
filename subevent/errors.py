"""Failures that a user can act on. Each message is a sentence that names the cause and the fix."""

from pathlib import Path


class SubeventError(Exception):
    """The base of every expected failure. The CLI prints its message without a traceback."""


class InputError(SubeventError):
    """A file, phrase, query or setting cannot be used."""


class UnconfirmedRemoval(InputError):
    """A removal would empty the project, or names a folder above it, and the caller has not said that this is meant."""


class AssetError(SubeventError):
    """A model, word list or program could not be downloaded or loaded."""


class DatabaseError(SubeventError):
    """Neo4j is unreachable, refused a statement, or holds somebody else's data."""


class ProjectError(SubeventError):
    """The project is locked, incomplete, in a newer format, or lacks an earlier stage."""


class DamagedFile(ProjectError):
    """One of the project's own files is missing or cannot be read."""


def damaged_file(path: Path) -> DamagedFile:
    return DamagedFile(f"{path} is {'damaged' if path.exists() else 'missing'}; restore it from a backup.")


def refuse_newer(what: str, found: int, readable: int) -> None:
    """Refuse stored data whose format version is from a later release."""
    if found > readable:
        raise ProjectError(f"{what} is in format {found} and this version reads up to {readable}; upgrade subevent.")
