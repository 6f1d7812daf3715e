"""XML and SGML as a table, with a row for each record: a feed's item, a corpus's `<DOC>`, an export's report.

SGML has no root, bare ampersands and unclosed tags, so both are read with the standard library's lenient HTML
tokeniser. It expands no declared entity and fetches nothing.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import partial
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, TreeBuilder

from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.columns import table_entries
from subevent.ingest.readers.delimited import column_name
from subevent.ingest.readers.input_file import InputFile, reading_as
from subevent.ingest.readers.markup import BLOCKS
from subevent.ingest.readers.prose import is_prose
from subevent.ingest.readers.records import Entry, ReadOptions, Report
from subevent.ingest.readers.tables import Row, Table
from subevent.ingest.readers.tokenised import TREE_START

_RECORDS = frozenset("doc document item entry article story record row report incident post newsitem reuters".split())
_PARAGRAPHS = BLOCKS - {"title", "article", "header", "footer"} | {"para", "paragraph", "s", "sentence", "sec", "turn"}
_INLINE = frozenset("a b i u em strong span br w".split())
_GAPS = {"br": "\n", **dict.fromkeys("lb pb w word tok token".split(), " ")}
_NOTES = ("note", "footnote", "fn")
_NAMED = ("field", "column", "property", "str")
"""A database's export gives these the column's name as an attribute."""
_TEXTS = frozenset("text body content abstract description summary narrative".split())
"""All that lies inside these is their text, except for the fields below."""
_FIELDS = _TEXTS | frozenset("title headline dateline date author byline speaker poster postdate".split())
_ANNOTATIONS = ("sentences", "coreferences")
"""Annotated Gigaword has these beside its trees. They are most of the file, and are passed over unparsed."""
_DATE_IN_ID = re.compile(r"(?<!\d)((?:19|20)\d{6})\.\d")
_ENTITY = re.compile(r"&([\w.-]+);")
_ROOT = "whole-file"
_DEEPEST = 200
_CHUNK_CHARACTERS = 1 << 20


class _RecordParser(HTMLParser):
    """Builds an element for each record in the text that it is fed."""

    RCDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc, unused-ignore]

    def __init__(self, tags: Collection[str], has_trees: bool, nesting: Collection[str] = ()) -> None:
        super().__init__()
        self.CDATA_CONTENT_ELEMENTS = ("script", "style", *_ANNOTATIONS * has_trees)  # type: ignore[misc]
        self.done: list[tuple[int, Element | str]] = []
        """Each record after its line, or the reason why it is bad."""
        self.outside = ""
        """The first prose that is in no record."""
        self.nesting = set(nesting)
        """The tags that were seen closed around their like. Any other that opens again was never closed."""
        self._tags, self._open, self._builder = tags, list[str](), TreeBuilder()
        self._line = self._size = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in self._tags and (not self._open or (tag == self._open[0] and tag not in self.nesting)):
            self.abandon()
            self._line, self._size, self._builder = self.getpos()[0], 0, TreeBuilder()
        elif not self._open or len(self._open) > _DEEPEST or self._is_full(len(self.get_starttag_text() or "")):
            return
        elif tag == "p" == self._open[-1]:
            self.handle_endtag(tag)
        self._builder.start(tag, {name: value or "" for name, value in attrs})
        self._open.append(tag)
        if tag in ("br", "hr"):
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._open:
            while (element := self._builder.end(self._open.pop())).tag != tag:
                pass
            if self._open and self._open[0] == _ROOT and len(list(element.iter(tag))) > 1:
                self.nesting.add(tag)
            if not self._open:
                too_long = f"longer than the limit of {limits.RECORD_CHARACTERS:,} characters"
                self.done.append((self._line, too_long if self._is_full(0) else element))

    def handle_data(self, data: str) -> None:
        if not self._open:
            self.outside = self.outside or (data.strip() if is_prose(data) else "")
        elif self._open[-1] not in self.CDATA_CONTENT_ELEMENTS and not self._is_full(len(data)):
            self._builder.data(data)

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))

    def abandon(self) -> None:
        """Report the record that is open, if one is."""
        if self._open:
            self.done.append((self._line, f"<{self._open[0].upper()}> is never closed"))
            self._open.clear()

    def _is_full(self, added: int) -> bool:
        self._size += added
        return self._size > limits.RECORD_CHARACTERS


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    return table_entries(file, [Table.of_records(file.name, _rows(file, report))], options, report)


def _rows(file: InputFile, report: Report) -> Iterator[Row]:
    has_trees = bool(re.search(rf"(?i:<text>\s*(<p>\s*)?){TREE_START.pattern}", file.head))
    with reading_as("XML", file.name):
        survey = _RecordParser([_ROOT], has_trees)
        survey.feed(f"<{_ROOT}>{file.head}")
        survey.handle_endtag(_ROOT)
    tags = _record_tags([root for _, root in survey.done if isinstance(root, Element)])
    parser = _RecordParser(tags, has_trees, survey.nesting)
    declared = set(re.findall(r"<!ENTITY\s+([\w.-]+)", file.head))
    for line, record in _records(file, parser):
        row = {} if isinstance(record, str) else _row(record)
        text = "".join(row.values())
        if fault := record if isinstance(record, str) else file.decoding_fault(text):
            report.skip(file.name, line, fault)
        elif used := declared.intersection(_ENTITY.findall(text)):
            report.skip(file.name, line, f"the file's own entity &{min(used)}; is not expanded; write its text instead")
        else:
            yield line, row
    if parser.outside:
        report.notice(file.name, f"left out the text that is in no record, as {parser.outside[:60]!r}.")


def _records(file: InputFile, parser: _RecordParser) -> Iterator[tuple[int, Element | str]]:
    with file.text() as stream, reading_as("XML", file.name):
        for chunk in iter(partial(stream.read, _CHUNK_CHARACTERS), ""):
            parser.feed(chunk)
            if len(parser.rawdata) > limits.WHOLE_FILE_BYTES // 4:
                raise InputError(f"{file.name}, line {parser.getpos()[0]}: a tag or a comment is never closed.")
            yield from parser.done
            parser.done.clear()
    parser.abandon()
    yield from parser.done
    if "<" in parser.rawdata and not parser.done:
        yield parser.getpos()[0], "a tag or a comment is never closed, and the rest is not read"


def _record_tags(level: list[Element]) -> set[str]:
    """Return the tags of the records. They lie on the path from the root to most of the words."""
    best: tuple[tuple[bool, ...], set[str]] = (), set()
    while children := [child for parent in level for child in parent]:
        words = Counter[str]()
        for child in children:
            words[child.tag] += _words(child)
        in_feed = level[0].tag in ("channel", "feed", "rdf:rdf")
        tag = max(words, key=lambda tag: (in_feed and tag in ("item", "entry"), words[tag]))
        chosen = [child for child in children if child.tag == tag]
        is_leaf = tag in _TEXTS or not any(map(len, chosen)) or any(map(_has_own_text, chosen))
        is_field = is_leaf and len(words) > 1 and not (tag in _RECORDS and len(chosen) > len(level))
        if best[1] and (tag in _PARAGRAPHS or tag in _INLINE or tag in _NAMED or is_field):
            break
        repeats = len(chosen) > len(level)
        fields = {inner.tag for inner in chosen[0]}
        is_lone_record = len(words) == 1 and len(fields) > 1 and not is_leaf
        rank = (repeats and tag in _RECORDS, repeats, tag in _RECORDS, is_lone_record and not repeats)
        if not best[1] or (rank >= best[0] and any(rank)):
            # Records of another name, as <accident> beside <incident>, have the same fields.
            best = rank, {tag} | {each.tag for each in children if fields and fields == {inner.tag for inner in each}}
        if is_leaf:
            break
        level = chosen
    return best[1]


def _words(element: Element) -> int:
    texts = [*element.itertext(), *(value for each in element.iter() for value in each.attrib.values())]
    return sum(text.strip().count(" ") for text in texts)


def _has_own_text(element: Element) -> bool:
    """Whether an element has words between its tags, so that those tags only mark parts of its sentences."""
    return any(re.search(r"[^\W\d]", text or "") for text in (element.text, *(child.tail for child in element)))


def _row(record: Element) -> dict[str, str]:
    """Return a record's attributes and elements under dotted names. What it says itself is named "text"."""
    pieces: defaultdict[str, list[str]] = defaultdict(list)
    _gather(record, "", pieces)
    pieces["text"] = [*pieces.pop(""), "\n\n", *pieces["text"]]
    row = {
        name: "\n\n".join(filter(None, map(str.strip, "".join(each).split("\n\n")))) for name, each in pieces.items()
    }
    if not row["text"] and record.find("text") is None:
        del row["text"]
    if dated := _DATE_IN_ID.search(row.get("id") or row.get("docno") or row.get("docid") or ""):
        row["date"] = dated[1]
    return row


def _gather(element: Element, name: str, pieces: defaultdict[str, list[str]], in_text: bool = False) -> None:
    """Add an element's text to the field `name`, and that of its own fields to theirs."""
    prefix = f"{name}." if name else ""
    if not in_text:
        for attribute, value in element.attrib.items():
            pieces[prefix + attribute] += ["\n\n", value]
    in_sentence = _has_own_text(element)
    running = in_text or element.tag in _TEXTS or in_sentence
    notes = []
    pieces[name].append(element.text or "")
    for child in element:
        if in_sentence and child.tag in _NOTES:
            notes.append(child)
        elif in_sentence and (
            child.tag == "del" or (child.tag in ("xref", "sup") and not _has_own_text(child) and not len(child))
        ):
            pass
        elif child.tag in _PARAGRAPHS or child.tag in _INLINE or (running and (in_text or child.tag not in _FIELDS)):
            is_block = child.tag in _PARAGRAPHS or child.tag in _FIELDS or child.tag in ("head", "item")
            gap = "\n\n" if is_block else _GAPS.get(child.tag, "")
            pieces[name].append(gap if is_block else "")
            _gather(child, name, pieces, in_text=True)
            pieces[name].append(gap)
        else:
            field = prefix + column_name(child.attrib.pop("name", child.tag) if child.tag in _NAMED else child.tag)
            pieces[field].append("\n\n")
            _gather(child, field, pieces)
        pieces[name].append(child.tail or "")
    for note in notes:
        pieces[name].append("\n\n")
        _gather(note, name, pieces, in_text=True)
