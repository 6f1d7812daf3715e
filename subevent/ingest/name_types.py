"""Keeping, beside each block, what the corpus's present documents say of the names in its sentences.

A sentence can be in several documents. Each has its own rows, so neither their order nor a removed one leaves a trace.
"""

from collections.abc import Iterator

import polars as pl

from subevent.ingest.corpus import Corpus
from subevent.ingest.document_names import typed_names
from subevent.ingest.patterns import VERSION
from subevent.tables import numbered_tables, scan_tables, write_table

DOCUMENT_BATCH_SIZE = 20_000

# A row of nulls records that a document with a sentence in the block has been read.
_COLUMNS = {"document": pl.UInt64, "sentence": pl.UInt64, "name": pl.String, "type": pl.String}
_PLACE = ["block", "document"]


def update(corpus: Corpus) -> None:
    """Bring each block's `names_file` up to date. Only documents that are new to a block or to the rules are read."""
    if not corpus.blocks:
        return
    documents = corpus.documents().select("sentences", document=pl.col("sentences").hash(VERSION)).unique("document")
    homes = corpus.homes().rename({"id": "sentence"})
    members = documents.explode("sentences").join(homes.lazy(), left_on="sentences", right_on="sentence")
    wanted = members.select(_PLACE).unique().collect()
    stored = numbered_tables(
        scan_tables([block.names_file] * block.names_file.exists(), _COLUMNS) for block in corpus.blocks
    )
    missing, gone = wanted.join(stored, on=_PLACE, how="anti"), stored.join(wanted, on=_PLACE, how="anti")
    if missing.is_empty() and gone.is_empty():
        return
    unread = documents.join(missing.lazy(), on="document", how="semi").collect()
    found = pl.concat([pl.DataFrame(schema=_COLUMNS), *_read(corpus, unread)]).join(homes, on="sentence")
    rows = [stored.join(wanted, on=_PLACE, how="semi"), found.join(missing, on=_PLACE, how="semi"), missing]
    changed = pl.concat(rows, how="diagonal").filter(pl.col("block").is_in([*missing["block"], *gone["block"]]))
    for (index,), table in changed.sort(pl.all()).partition_by("block", as_dict=True, include_key=False).items():
        write_table(table, corpus.blocks[index].names_file)


def _read(corpus: Corpus, documents: pl.DataFrame) -> Iterator[pl.DataFrame]:
    for batch in documents.iter_slices(DOCUMENT_BATCH_SIZE):
        texts = dict(corpus.texts(batch["sentences"].explode().drop_nulls()).iter_rows())
        rows = [
            (document, ids[position], name, kind)
            for ids, document in batch.iter_rows()
            for position, name, kind in typed_names([texts[id] for id in ids])
        ]
        yield pl.DataFrame(rows, _COLUMNS, orient="row")
