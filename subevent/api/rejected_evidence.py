"""The sentences of rejected pairs, which only the project folder has."""

import polars as pl

from subevent.api.cited_sentences import cited_sentences, with_spans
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
    sentences = cited_sentences(corpus, corpus.documents(), best["evidence"])
    for source, target, sentence, spans in best.filter(pl.col("evidence").is_in(list(sentences))).rows():
        by_ends[source, target]["evidence"].append(with_spans(sentences[sentence], spans))
