"""Markdown as paragraphs of prose, without code, images and link targets."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt

from subevent.ingest.readers import limits
from subevent.ingest.readers.input_file import InputFile
from subevent.ingest.readers.markup import fragment_text
from subevent.ingest.readers.prose import CODE, TABLE, is_clause, is_finished, is_prose
from subevent.ingest.readers.records import Entry, RawDocument, ReadOptions, Report

_FRONT_MATTER = re.compile(r"(?:---|\+{3})[ \t]*\n([\w-]+(?::| ?=).*?)\n(?:---|\+{3}|\.{3})[ \t]*(?:\n|$)", re.DOTALL)
_NOT_TEXT = re.compile(r"(?m)^\[\^[\w-]+\]: *|\[\^[\w-]+\]|(?<!~)~~[^~\n]+~~|\{\{[<%][^{}\n]*\}\}")
"""The marks of footnotes, words that are struck out, and a site generator's tags."""


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """Yield one document: headings, paragraphs, list items and the cells of tables that hold prose."""
    text = re.sub(r"\r\n?", "\n", file.whole_text(limits.DOCUMENT_CHARACTERS))
    fields = {}
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value.strip(" '\"") for name, value in re.findall(r"(?m)^(\w+) ?[:=](.*)", front[1])}
        text = text[front.end() :]
    title, paragraphs = fields.get("title"), []
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(_NOT_TEXT.sub("", text))
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "html_block":
            paragraphs.append(fragment_text(token.content, report.dropped))
        elif token.type in ("code_block", "fence"):  # without a language, perhaps only an indented paragraph
            pieces = token.content.strip().split("\n\n")
            prose = [each for each in pieces if not token.info and is_finished(each) and is_prose(each)]
            paragraphs += prose
            report.dropped.update([CODE] * (prose != pieces))
        elif token.type == "table_open":  # at least its header is left out
            report.dropped[TABLE] += 1
        elif before and before.type == "td_open":
            paragraphs += filter(is_clause, ["".join(map(_inline_text, token.children or []))])
        elif before and before.type in ("paragraph_open", "heading_open"):
            paragraphs.append("".join(map(_inline_text, token.children or [])))
            if before.tag == "h1":
                title = title or paragraphs[-1]
    yield Entry(1, RawDocument("", title, fields.get("date"), "\n\n".join(filter(None, paragraphs))))


def _inline_text(token: Any) -> str:
    if token.type in ("softbreak", "hardbreak") or (token.type == "html_inline" and token.content[:3].lower() == "<br"):
        return "\n"
    return token.content if token.type in ("text", "code_inline") else ""
