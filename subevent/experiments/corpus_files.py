"""Finding and opening the files of an annotated corpus, with a fault reported against its file."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from subevent.errors import InputError


def find(path: Path, pattern: str, what: str) -> list[Path]:
    """The files at any depth under `path` that match, or `path` itself if it is a file. Hidden ones are left out."""
    if not path.exists():
        raise InputError(f"There is no {path}; give the folder that holds {what}.")
    if path.is_file():
        return [path]
    found = sorted(file for file in path.rglob(pattern) if file.is_file() and not file.name.startswith("."))
    if not found:
        raise InputError(f"{path} holds no {pattern} files; give the folder that holds {what}.")
    return found


@contextmanager
def reading(file: object, what: str) -> Iterator[None]:
    """Report whatever a malformed file makes its reader stumble over."""
    try:
        yield
    except DefusedXmlException as error:
        raise InputError(f"{file} declares XML entities, which are never expanded; remove them.") from error
    except (ParseError, ValueError, LookupError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"Cannot read {file} as {what}: {cause}. Use the files as they were released.") from error


def parse_xml(content: bytes) -> Element:
    root: Element = ElementTree.fromstring(content)
    return root


def child_text(element: Element, tag: str) -> str:
    """The text of a child that the format requires."""
    text = element.findtext(tag)
    if text is None:
        raise KeyError(f"<{tag}>")
    return text


def table_rows(file: Path, columns: int) -> Iterator[list[str]]:
    """The rows of a label file, whose cells hold no spaces."""
    for number, line in enumerate(file.read_text(encoding="utf-8-sig").splitlines(), 1):
        if cells := line.split():
            if len(cells) != columns:
                raise ValueError(f"line {number} does not have {columns} columns separated by tabs")
            yield cells


def known(label: str, labels: Container[str]) -> str:
    """Return `label` if the format has it. An unknown one would silently count as a negative."""
    if label not in labels:
        raise ValueError(f"{label[:40]!r} is not one of its labels")
    return label
