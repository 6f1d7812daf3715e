"""The sentences of rejected pairs, which only the project folder has."""

import polars as pl

from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.kg import support
from subevent.stages.statements import TABLE, all_statements
from subevent.workspace import Rows, Workspace
from subevent.workspace.contents import open_corpus


def add_sentences(workspace: Workspace, pairs: Rows) -> None:
    """Give rejected pairs of `explain` their best sentences as `evidence`."""
    if not (workspace.folder / TABLE).exists():
        return
    by_ends = {(pair["parent"], pair["child"]): pair for pair in pairs}
    wanted = pl.LazyFrame(list(by_ends), PAIR_COLUMNS, orient="row").with_columns(relation=pl.lit("subevent"))
    best = support.tally(all_statements(workspace).join(wanted, on=support.KEYS, how="semi"))
    best = best.select(*PAIR_COLUMNS, pl.col("evidence", "spans").list.head(workspace.settings.check.evidence))
    best, corpus = best.explode("evidence", "spans"), open_corpus(workspace)
    texts = dict(corpus.texts(best["evidence"]).rows())
    places = corpus.documents().explode("sentences").filter(pl.col("sentences").is_in(best["evidence"].implode()))
    documents = places.select("sentences", "id", "title", "date").unique().sort("id").collect()
    by_sentence = documents.rows_by_key("sentences", named=True)
    for source, target, sentence, spans in best.filter(pl.col("evidence").is_in(list(texts))).rows():
        place = {"parent_span": spans[:2], "child_span": spans[2:], "documents": by_sentence[sentence]}
        by_ends[source, target]["evidence"].append({"sentence": texts[sentence]} | place)
