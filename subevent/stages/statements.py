"""The `statements` stage, in which the shipped classifier reads every sentence that has a pattern hit."""

from functools import partial

import polars as pl

from subevent import schema
from subevent.files import fingerprint
from subevent.ingest import mining, name_types
from subevent.ingest.blocks import Block, ParsedBlock
from subevent.ingest.sentence_cache import SentenceCache
from subevent.ingest.shards import Shards
from subevent.kg import support
from subevent.models.statements import adaptation, reading, weights
from subevent.stages.base import Job, Result, Stage
from subevent.stages.ingest import HITS, INGEST, STATEMENT_ORDER, corpus_rules, mined_pairs
from subevent.tables import read_table, scan_tables, write_table
from subevent.workspace import Workspace
from subevent.workspace.contents import open_corpus, open_shards

TABLE, EDGES, ADAPTATION = "derived/statements.parquet", "derived/edges.parquet", "models/adaptation"


class Stated(Result, frozen=True):
    statements: int
    believed: int
    without_pattern: int


class Statements(Stage[Stated]):
    """Without `check.scorer` no shipped model judges anything, and the statements are the hits with no confidence."""

    name = "statements"
    version = 2
    result_type = Stated
    needs = (INGEST,)
    files = (TABLE,)

    def inputs(self, workspace: Workspace) -> object:
        ingested = INGEST.last_run(workspace)
        return ingested and ingested.fingerprint, _model_stamp(workspace)

    def run(self, job: Job) -> Stated:
        workspace = job.workspace
        table = read_table(workspace.folder / HITS)
        if workspace.settings.check.scorer:
            with open_shards(workspace) as shards:
                found = self._read(workspace, corpus_rules(workspace), table["sentence"].unique(), shards)
            table = found.sort(STATEMENT_ORDER).collect()
        write_table(table, workspace.folder / TABLE)
        believed = (table["confidence"].fill_null(1) >= schema.BELIEVED).sum()
        return Stated(statements=len(table), believed=int(believed), without_pattern=table["pattern"].null_count())

    def erase_removed_text(self, workspace: Workspace) -> None:
        if (workspace.folder / TABLE).exists():
            kept = open_corpus(workspace).sentences().select(sentence="id").collect()
            table = read_table(workspace.folder / TABLE).join(kept, on="sentence", how="semi", maintain_order="left")
            write_table(table, workspace.folder / TABLE)

    def _read(self, workspace: Workspace, rules: mining.Rules, sentences: pl.Series, shards: Shards) -> pl.LazyFrame:
        """Score the sentences that their blocks have not cached."""
        corpus = open_corpus(workspace)
        key = fingerprint(self.version, mining.rules_fingerprint(rules.settings), _model_stamp(workspace))
        name_types.update(corpus)
        reader = reading.StatementReader(rules, adaptation.load(workspace.folder / ADAPTATION))
        columns = {name: kind for name, kind in schema.STATEMENTS.items() if name != "sentence"}
        findings = SentenceCache(self.name, key, rules.learnt_nouns, columns, reader.rows)
        tasks = corpus.blocks_with(sentences)
        if behind := [task for task in tasks if not findings.are_current(*task)]:
            weights.encoder_folder()  # it is downloaded once, and not by each worker
            shards.map(partial(_read_block, findings, rules.settings.parser), behind, "Reading statements")
        corpus.keep_cache(self.name, key)
        return scan_tables([block.cache(self.name, key) for block, _ in tasks], schema.STATEMENTS).drop_nulls(
            "relation"
        )


STATEMENTS = Statements()


def statements(workspace: Workspace) -> pl.LazyFrame:
    """Return every statement, as `schema.STATEMENTS`. `accepted` says that it supports an edge of the graph."""
    edges = read_table(workspace.folder / EDGES).lazy().select(*support.KEYS, accepted=True)
    joined = all_statements(workspace).join(edges, on=support.KEYS, how="left", maintain_order="left")
    return joined.with_columns(accepted=pl.col("accepted").fill_null(False) & support.supports_its_pair())


def all_statements(workspace: Workspace) -> pl.LazyFrame:
    """Return every statement, before any edge is decided."""
    return scan_tables([workspace.folder / TABLE], schema.STATEMENTS)


def stated_pairs(workspace: Workspace, relation: str) -> pl.DataFrame:
    """Return `mined_pairs` as the statements have them, each with its `strength`. That is null if none is judged."""
    mined = mined_pairs(workspace, relation)
    judged = all_statements(workspace).filter(pl.col("relation") == relation).drop_nulls("confidence")
    if (tallied := support.tally(judged)).is_empty():
        return mined.with_columns(strength=pl.lit(None, pl.Float64), has_pattern=True)
    return support.with_statements(mined, tallied)


def _model_stamp(workspace: Workspace) -> object:
    if not workspace.settings.check.scorer:
        return None
    return weights.shipped_stamp(), adaptation.stamp(workspace.folder / ADAPTATION)


def _read_block(findings: SentenceCache, parser: str, task: tuple[Block, list[int]]) -> None:
    block, sentences = task
    findings.of(ParsedBlock(block, parser), sentences, keep_others=False)
