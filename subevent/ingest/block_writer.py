"""Gathering the sentences that a corpus lacks into new blocks."""

from functools import cached_property

import polars as pl

from subevent.files import fingerprint
from subevent.ingest.blocks import GIVEN_TREES, Block, parse_table
from subevent.ingest.corpus import Corpus
from subevent.ingest.sentences import sentence_id
from subevent.ingest.tokens import Parse
from subevent.schema import SENTENCES

BLOCK_SENTENCES = 5_000


class BlockWriter:
    """Sentences that come with trees go into blocks of their own."""

    def __init__(self, corpus: Corpus) -> None:
        self.added = 0
        self._corpus = corpus
        self._texts: dict[bool, dict[int, str]] = {False: {}, True: {}}
        self._trees: dict[int, Parse] = {}
        self._written: list[Block] = []

    @cached_property
    def _known(self) -> set[int]:
        return set(self._corpus.sentences().select("id").collect().to_series())

    def add(self, text: str, parse: Parse | None) -> int:
        """Take a sentence and return its id."""
        id, has_tree = _identity(text, parse), parse is not None
        if id not in self._known:
            self.added += 1
            self._known.add(id)
            self._texts[has_tree][id] = text
            if parse is not None:
                self._trees[id] = parse
            if len(self._texts[has_tree]) == BLOCK_SENTENCES:
                self._write(has_tree)
        return id

    def finish(self) -> list[Block]:
        """Write what is left, and return all the new blocks."""
        for has_trees in (False, True):
            if self._texts[has_trees]:
                self._write(has_trees)
        return self._written

    def _write(self, has_trees: bool) -> None:
        texts, self._texts[has_trees] = self._texts[has_trees], {}
        table = pl.DataFrame({"id": list(texts), "text": list(texts.values())}, SENTENCES)
        if has_trees:
            table, self._trees = table.hstack(parse_table(self._trees).drop("id")), {}
        name = (GIVEN_TREES if has_trees else "") + fingerprint(list(texts))
        self._written.append(self._corpus.write_block(name, table))


def _identity(text: str, parse: Parse | None) -> int:
    """A given tree is part of its sentence: correcting it changes the document, and no tree displaces another."""
    if parse is not None:
        text += "\n" + fingerprint(parse.words, parse.lemmas, parse.pos, parse.heads, parse.deps, parse.names)
    return int(sentence_id(text), 16)
