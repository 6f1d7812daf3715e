"""Getting text into the project folder, and showing the hits of any text. None of this needs the database."""

import tempfile
from pathlib import Path

import polars as pl

from subevent import progress
from subevent.api.outcome import Outcome, note_dropped
from subevent.ingest import mining
from subevent.ingest.adding import add_files
from subevent.ingest.cluster import require_reachable
from subevent.ingest.corpus import Corpus
from subevent.ingest.file_names import Inputs, named_files, vanished_files
from subevent.ingest.lexicon import wordnet_event_nouns
from subevent.ingest.readers.records import ReadOptions, Report
from subevent.ingest.shards import Shards
from subevent.stages.ingest import INGEST
from subevent.stages.runner import running
from subevent.workspace import Workspace
from subevent.workspace.contents import ingest_settings, open_corpus

HIT_COLUMNS = ("relation", "source", "target", "pattern", "sentence")


def ingest(workspace: Workspace, inputs: Inputs, options: ReadOptions | None) -> Outcome:
    if workspace.settings.ray:
        require_reachable(workspace.settings.ray)
    with named_files(inputs, open_corpus(workspace), workspace.folder) as files, running(workspace) as runner:
        report = runner.repairing(lambda: _add(workspace, open_corpus(workspace), files, options))
        workspace.note_records()
        workspace.remember_settings()
        # A file that leaves a folder may only have been archived, so its documents stay until they are removed.
        if gone := vanished_files(open_corpus(workspace), inputs):
            progress.log.info(
                "Kept the documents of files that have gone (%s, such as %s); `subevent remove` retracts them.",
                f"{len(gone):,}",
                gone[0],
            )
        return Outcome([runner.update(INGEST).counts()], report.skipped)


def extract(workspace: Workspace, inputs: Inputs, options: ReadOptions | None) -> Outcome:
    with (
        named_files(inputs, open_corpus(workspace), workspace.folder) as files,
        tempfile.TemporaryDirectory() as scratch,
    ):
        corpus = Corpus(Path(scratch))
        report = _add(workspace, corpus, files, options)
        with Shards(workspace.settings.workers) as shards:
            hits, _ = mining.find_hits(corpus, mining.learn_rules(corpus, ingest_settings(workspace), shards), shards)
        texts = corpus.sentences().with_row_index().rename({"id": "sentence"})
        table = hits.join(texts, on="sentence").sort("index", "spans").with_columns(sentence=pl.col("text"))
        return Outcome(table.select(HIT_COLUMNS).collect().to_dicts(), report.skipped)


def _add(workspace: Workspace, corpus: Corpus, files: dict[str, Path], options: ReadOptions | None) -> Report:
    report = Report()
    corpus.tidy()
    if files:
        wordnet_event_nouns()  # a download that fails must do so before anything is stored
        add_files(corpus, files, options or ReadOptions(), report, ingest_settings(workspace).parser)
    note_dropped(report)
    return report
