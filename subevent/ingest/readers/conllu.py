"""CoNLL-U: sentences with their trees, and perhaps their names. Other CoNLL layouts give only their words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from subevent.ingest.entity_types import name_type
from subevent.ingest.readers import limits
from subevent.ingest.readers.input_file import InputFile
from subevent.ingest.readers.mending import mend_characters
from subevent.ingest.readers.records import Entry, RawDocument, ReadOptions, Report
from subevent.ingest.readers.tokenised import detokenise
from subevent.ingest.readers.universal import align, is_universal, universal_relation
from subevent.ingest.sentences import normalise
from subevent.ingest.tokens import Parse

_MENTION = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_NAME_GLUE = frozenset({"compound", "flat", "amod", "nummod"})


@dataclass
class _Block:
    line: int
    comments: dict[str, str] = field(default_factory=dict)
    rows: list[list[str]] = field(default_factory=list)
    size: int = 0


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """Yield a document for each `# newdoc`. One that is over the limit, as a treebank may be, is cut into parts.

    A document keeps its trees only if all of them are Universal Dependencies.
    """
    start, size, about = 1, 0, dict[str, str]()
    sentences: list[Parse | str] = []
    type_field, word_column = 1, _word_column(file.head)
    for block in chain(_blocks(file, report), [None]):
        new = block is None or "newdoc" in block.comments or "newdoc id" in block.comments
        if sentences and (new or size > limits.DOCUMENT_CHARACTERS):
            title = about.get("meta::title") or about.get("title")
            date = about.get("meta::dateCreated") or about.get("date")
            text = "\n\n".join(each if isinstance(each, str) else each.text for each in sentences)
            parses = [each for each in sentences if isinstance(each, Parse)]
            if len(parses) < len(sentences):
                report.notice(file.name, "it lacks full Universal Dependencies trees, so its words are parsed afresh.")
                parses = []
            yield Entry(start, RawDocument(about.get("newdoc id", ""), title, date, text), parses or None)
            size, sentences = 0, []
        if block is None:
            return
        if new or not about:
            start, about = block.line, block.comments
        layout = block.comments.get("global.Entity", "").split("-")
        type_field = next((i for i, name in enumerate(layout) if name in ("etype", "entity")), type_field)
        try:
            if block.rows:
                sentences.append(_parse(block, type_field) if word_column is None else _words(block, word_column))
                size += block.size
        except ValueError as error:
            report.skip(file.name, block.line, str(error))


def _word_column(head: str) -> int | None:
    """Return which column has the words in a layout other than CoNLL-U's ten: the first that has the most variety."""
    lines = [line for line in head[:50_000].splitlines() if line.strip() and not line.startswith(("#", "-DOCSTART-"))]
    if len(lines) < 2 or any(line.count("\t") == 9 for line in lines):
        return None
    columns = zip(*(line.split() for line in lines[:-1] or lines), strict=False)
    variety = [len({cell for cell in column if cell.isalpha()}) for column in columns]
    return variety.index(max(variety))


def _words(block: _Block, column: int) -> str:
    rows = [" ".join(row).split() for row in block.rows]
    if any(len(row) <= column for row in rows):
        raise ValueError("a token line of this sentence has too few fields")
    return detokenise([row[column] for row in rows])


def _blocks(file: InputFile, report: Report) -> Iterator[_Block]:
    block = None
    for number, line in file.lines(report):
        if not line.strip():
            if block:
                yield block
            block = None
            continue
        block = block or _Block(number)
        block.size += len(line)
        if block.size > limits.DOCUMENT_CHARACTERS:
            continue
        line = mend_characters(line)
        if line.startswith("#"):
            name, _, value = line[1:].partition("=")
            block.comments[name.strip()] = value.strip()
        elif line.startswith("-DOCSTART-"):
            block.comments["newdoc"] = ""
        else:
            block.rows.append(line.strip().split("\t"))
    if block:
        yield block


def _parse(block: _Block, type_field: int) -> Parse | str:
    """Return a sentence's tree, or only its text if the rules could not read that tree."""
    if block.size > limits.DOCUMENT_CHARACTERS:
        raise ValueError("the sentence has no end; put a blank line after each one")
    if any(len(row) != 10 for row in block.rows):
        raise ValueError("a token line of this sentence does not have 10 tab-separated fields")
    rows = [row for row in block.rows if row[0].isdecimal()]  # not the ranges of contractions, nor empty nodes
    if not rows or [row[0] for row in rows] != [str(i) for i in range(1, len(rows) + 1)]:
        raise ValueError("the sentence's tokens are not numbered 1, 2, 3 and so on")
    pos, deps = [row[3] for row in rows], [universal_relation(row[7]) for row in rows]
    if not is_universal(pos, deps) or 2 * sum(row[2] == "_" for row in rows) > len(rows):
        return block.comments.get("text") or detokenise([row[1] for row in rows])
    heads = [int(row[6]) - 1 if row[6].isdecimal() else len(rows) for row in rows]
    if not _is_tree(heads):
        raise ValueError("the sentence's HEAD column is not a tree")
    words = [normalise(row[1]) for row in rows]
    text = normalise(block.comments.get("text") or _surface(block.rows))
    lemmas = [(word if row[2] == "_" else normalise(row[2])).lower() for word, row in zip(words, rows, strict=True)]
    # The first version of the guidelines has `nmod` for a verb's modifiers too.
    deps = ["obl" + dep[4:] if dep[:4] == "nmod" and pos[heads[i]] == "VERB" else dep for i, dep in enumerate(deps)]
    parse = Parse(text, align(words, text), words, lemmas, pos, heads, deps)
    notes = [dict(note.partition("=")[::2] for note in row[9].split("|")) for row in rows]
    parse.names = [name_type(note.get("NER") or note.get("ner") or "") for note in notes]
    for first, last, label in _mentions([note.get("Entity", "") for note in notes], type_field):
        for token in _name_tokens(parse, range(first, last + 1), label):
            parse.names[token] = name_type(label)
    return parse


def _is_tree(heads: Sequence[int]) -> bool:
    rooted = {-1}
    for token in range(len(heads)):
        path = set()
        while token not in rooted:
            if token in path or token >= len(heads):
                return False
            path.add(token)
            token = heads[token]
        rooted |= path
    return True


def _surface(rows: Sequence[Sequence[str]]) -> str:
    pieces, covered = [], 0
    for row in rows:
        last = row[0].rpartition("-")[2]
        if last.isdecimal() and int(last) > covered:
            covered = int(last)
            pieces.append(row[1] if "SpaceAfter=No" in row[9] else row[1] + " ")
    return "".join(pieces)


def _mentions(annotations: Sequence[str], type_field: int) -> list[tuple[int, int, str]]:
    """Return the first token, last token and type of each mention in CorefUD's notation, longest first."""
    opened: dict[str, list[tuple[int, str]]] = {}
    mentions = []
    for token, annotation in enumerate(annotations):
        for opening, closed, closing in _MENTION.findall(annotation):
            fields = (opening or closing).split("-")
            identity = fields[1] if type_field == 0 and len(fields) > 1 else fields[0]
            if opening:
                opened.setdefault(identity, []).append((token, fields[type_field] if type_field < len(fields) else ""))
            if (closed or closing) and opened.get(identity):
                first, label = opened[identity].pop()
                mentions.append((first, token, label))
    return sorted(mentions, key=lambda mention: mention[0] - mention[1])


def _name_tokens(parse: Parse, span: range, label: str) -> list[int]:
    """Return a mention's name, if its head is a proper noun or the number of a date. A mention is any noun phrase."""
    head = next(token for token in span if parse.heads[token] not in span)
    if parse.pos[head] != "PROPN" and not (parse.pos[head] == "NUM" and name_type(label) == "date"):
        return []
    tokens = [head]
    for token in tokens:
        tokens += [
            child
            for child in parse.children(token)
            if child in span
            and parse.deps[child].partition(":")[0] in _NAME_GLUE
            and (parse.pos[child] in ("PROPN", "NUM") or (parse.words[child][:1].isupper() and child > 0))
        ]
    return tokens
