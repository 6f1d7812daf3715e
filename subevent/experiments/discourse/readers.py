"""Discourse corpora in pipe format: PDTB 2.0, and GDTB, which has the columns of PDTB 3."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from subevent.errors import InputError
from subevent.experiments.corpus_files import find, known, reading
from subevent.models.common.types import Span
from subevent.models.discourse.paragraphs import SENSES, DiscourseDocument, Relation


class Columns(NamedTuple):
    width: int
    senses: tuple[int, ...]
    arguments: tuple[int, int]
    rejected: int | None = None


_PDTB2, _PDTB3 = Columns(48, (11, 12, 13, 14), (22, 32)), Columns(34, (8, 9, 11, 12), (14, 20), 27)
_KINDS = ("explicit", "implicit", "altlex", "altlexc", "entrel", "norel", "hypophora")
_SENSES = {name.lower(): number for number, name in enumerate(SENSES)} | {"cmparison": 0}  # as GDTB once spells it
_BLOCK_TAG = re.compile(r"</?(p|head|sp)[ >]")


def read_corpus(path: Path, name: str) -> list[DiscourseDocument]:
    """Return the documents of a corpus, sorted by id."""
    readers = {"gdtb": _read_gdtb, "pdtb": _read_pdtb2, "pdtb2": _read_pdtb2}
    if name.lower() not in readers:
        raise InputError(f"There is no discourse dataset {name!r}; choose gdtb or pdtb.")
    return sorted(readers[name.lower()](path.expanduser()), key=lambda document: document.id)


def _read_gdtb(path: Path) -> Iterator[DiscourseDocument]:
    """Paragraphs come from the XML files, as the raw text has none."""
    folder = path / "rst" / "gdtb" / "pdtb"
    if not ((path / "splits.md").is_file() and folder.is_dir()):
        raise InputError(f"{path} is not GDTB; give the GUM folder, with splits.md, xml and rst/gdtb.")
    with reading(path / "splits.md", "GUM's list of splits"):
        sections = re.split(r"(?m)^## *(\w+)", (path / "splits.md").read_text(encoding="utf-8-sig"))[1:]
    parts = {name: part for part, names in zip(sections[::2], sections[1::2], strict=True) for name in names.split()}
    for file in find(folder / "gold", "*", "GDTB's relations"):
        raw, xml = folder / "raw" / file.relative_to(folder / "gold"), path / "xml" / f"{file.name}.xml"
        with reading(raw, "UTF-8 text"):
            text = raw.read_text(encoding="utf-8-sig")
        if not set(text) <= set("_ \n"):  # the Reddit documents come with their text blanked out
            relations = list(_relations(file, _PDTB3, "utf-8-sig", text))
            yield DiscourseDocument(file.name, parts.get(file.name, ""), text, _gum_paragraphs(xml), relations)


def _gum_paragraphs(file: Path) -> list[int]:
    """The file has a tag or a token on each line, and the raw text is its tokens joined by spaces."""
    starts, offset = {0}, 0
    with reading(file, "GUM's XML"):
        for line in file.read_text(encoding="utf-8-sig").split("\n"):
            if _BLOCK_TAG.match(line):
                starts.add(offset)
            elif "\t" in line and not line.startswith("<"):
                offset += len(html.unescape(line.partition("\t")[0])) + 1
    return sorted(starts)


def _read_pdtb2(path: Path) -> Iterator[DiscourseDocument]:
    """Sections 2 to 20 are for training, 0 and 1 for development, and 21 and 22 for the test."""
    what = "PDTB 2.0, with its pipe files and raw text"
    pipes = find(path, "wsj_????.pipe", what)
    texts = {file.name: file for file in find(path, "wsj_????", what)}
    for file in pipes:
        if file.stem not in texts:
            raise InputError(f"{path} has {file.name} but not its raw text, {file.stem}; give the whole release.")
        with reading(file, "PDTB 2.0"):
            text, section = texts[file.stem].read_bytes().decode("latin-1"), int(file.stem[4:6])
        part = "dev" if section < 2 else "train" if section <= 20 else "test" if section <= 22 else "unused"
        starts = [0, *(gap.end() for gap in re.finditer(r"\n\s*\n", text))]
        yield DiscourseDocument(file.stem, part, text, starts, list(_relations(file, _PDTB2, "latin-1", text)))


def _relations(file: Path, columns: Columns, encoding: str, text: str) -> Iterator[Relation]:
    """The explicit and implicit relations that have one of the four top-level senses."""
    with reading(file, f"a pipe file of {columns.width} columns"):
        for number, line in enumerate(file.read_text(encoding=encoding).split("\n"), 1):
            if not line.strip():
                continue
            cells = [cell.strip() for cell in line.split("|")]
            if len(cells) < columns.width or any(cells[columns.width :]):
                raise ValueError(f"line {number} has {len(cells)} columns")
            kind = known(cells[0].lower(), _KINDS)
            if kind not in ("explicit", "implicit") or (columns.rejected and cells[columns.rejected] == "Rejected"):
                continue
            named = (cells[column].partition(".")[0].lower() for column in columns.senses)
            senses = dict.fromkeys(_SENSES[known(name, _SENSES)] for name in named if name not in ("", *_KINDS))
            if senses:
                first, second = sorted(_spans(cells[column], text, number) for column in columns.arguments)
                yield Relation(kind == "implicit", tuple(senses), first, second)


def _spans(cell: str, text: str, line: int) -> tuple[Span, ...]:
    spans = sorted((int(start), int(end)) for start, end in re.findall(r"(\d+)\.\.(\d+)", cell))
    if not any(text[start:end].strip() for start, end in spans):
        raise ValueError(f"the argument {cell!r} on line {line} is not in the text")
    return tuple(spans)
