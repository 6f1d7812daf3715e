"""The `ingest` stage, which finds the pattern hits of the corpus and gathers them into pairs (section 4.1)."""

import polars as pl

from subevent import schema
from subevent.ingest import lexicon, mining, pairs, renaming
from subevent.ingest.noun_learning import Noun
from subevent.settings.graph import IngestSettings
from subevent.stages.base import Job, Result, Stage
from subevent.tables import read_table, write_table
from subevent.workspace import Workspace
from subevent.workspace.contents import ingest_settings, judged_sentences, open_corpus, open_shards

PAIRS, HITS = "derived/pairs.parquet", "derived/hits.parquet"
NOUNS, RENAMED = "derived/nouns.parquet", "derived/renamed.parquet"
STATEMENT_ORDER = ["sentence", "spans", "relation"]


class Ingested(Result, frozen=True):
    documents: int
    sentences: int
    subevent_pairs: int
    before_pairs: int
    causes_pairs: int
    dropped: dict[str, int]
    """The number of hits that were dropped for each reason."""
    settings: IngestSettings
    learnt_nouns: tuple[str, ...]


class Ingest(Stage[Ingested]):
    name = "ingest"
    version = 3
    result_type = Ingested
    files = (PAIRS, HITS, NOUNS, RENAMED)

    def inputs(self, workspace: Workspace) -> object:
        return open_corpus(workspace).fingerprint

    def settings(self, workspace: Workspace) -> object:
        return mining.rules_fingerprint(ingest_settings(workspace))

    def run(self, job: Job) -> Ingested:
        workspace, corpus, settings = job.workspace, open_corpus(job.workspace), ingest_settings(job.workspace)
        corpus.tidy()
        with open_shards(workspace) as shards:
            nouns = mining.corpus_nouns(corpus, settings, shards)
            rules = mining.rules_with(nouns, settings)
            hits, dropped = mining.find_hits(corpus, rules, shards)
        hits = hits.collect().lazy()
        stated = hits.with_columns(confidence=pl.lit(None, pl.Float64)).select(list(schema.STATEMENTS))
        write_table(stated.sort(STATEMENT_ORDER).collect(), workspace.folder / HITS)
        write_table(_noun_table(nouns, rules.patterns.nouns), workspace.folder / NOUNS)
        write_table(renaming.renamed_pairs(hits), workspace.folder / RENAMED)
        table = pairs.gather(hits)
        write_table(table, workspace.folder / PAIRS)
        found = dict(table["relation"].value_counts().rows())
        return Ingested(
            documents=corpus.size,
            sentences=corpus.sentences().select("id").count().collect().item(),
            subevent_pairs=found.get("subevent", 0),
            before_pairs=found.get("before", 0),
            causes_pairs=found.get("causes", 0),
            dropped=dropped,
            settings=workspace.settings.ingest,
            learnt_nouns=rules.learnt_nouns,
        )


INGEST = Ingest()


def _noun_table(nouns: list[Noun], in_use: lexicon.Lexicon) -> pl.DataFrame:
    """The corpus's nouns, with the user's own lists overruling it."""
    learnt, used = pl.col("learnt"), pl.col("noun").is_in(list(in_use.nouns))
    overruled = pl.when(used).then(pl.lit("is in ingest.add_nouns")).otherwise(pl.lit("is in ingest.block_nouns"))
    table = pl.DataFrame(nouns, schema.NOUNS, orient="row")
    return table.with_columns(learnt=used, reason=pl.when(learnt == used).then("reason").otherwise(overruled))


def followed(workspace: Workspace, stored: pl.DataFrame, relation: str = "subevent") -> pl.DataFrame:
    """Return stored verdicts or imports, also under the new spelling of each pair that the rules have renamed."""
    path = workspace.folder / RENAMED
    if stored.is_empty() or not path.exists():
        return stored
    judged = judged_sentences(workspace) if "verdict" in stored.columns else pl.DataFrame(schema=schema.JUDGED)
    return renaming.followed(stored, read_table(path), relation, judged)


def mined_pairs(workspace: Workspace, relation: str) -> pl.DataFrame:
    """Return the pairs that the patterns found for `subevent`, `before` or `causes`, as `ingest.pairs.gather` does."""
    return read_table(workspace.folder / PAIRS).filter(pl.col("relation") == relation)


def corpus_rules(workspace: Workspace) -> mining.Rules:
    """Return the rules with which the hits were found, so that a sentence gives the same phrases again."""
    result = INGEST.result(workspace)
    settings = result.settings.changed(parser=workspace.resolve(result.settings.parser))
    return mining.Rules(settings, result.learnt_nouns)


def project_rules(workspace: Workspace) -> mining.Rules:
    """Return the rules for text outside the corpus: the present settings, with whatever nouns the corpus has taught."""
    ingested = INGEST.last_result(workspace)
    return mining.Rules(ingest_settings(workspace), ingested.learnt_nouns if ingested else ())
