"""Getting text into the project folder, and showing the hits of any text. None of this needs the database."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from subevent import progress
from subevent.api.outcome import Outcome, note_dropped
from subevent.api.texts import FILE_NAME, GivenTexts, Texts, files_or_texts
from subevent.ingest import mining
from subevent.ingest.adding import add_documents, add_files
from subevent.ingest.cluster import require_reachable
from subevent.ingest.corpus import Corpus
from subevent.ingest.file_names import Inputs, named_files, vanished_files
from subevent.ingest.lexicon import wordnet_event_nouns
from subevent.ingest.readers.documents import prose_documents
from subevent.ingest.readers.records import Entry, RawDocument, ReadOptions, Report
from subevent.ingest.shards import Shards
from subevent.stages.ingest import INGEST, NOUNS
from subevent.stages.runner import Runner, running
from subevent.tables import read_table
from subevent.workspace import Rows, Workspace
from subevent.workspace.contents import ingest_settings, open_corpus

HIT_COLUMNS = ("relation", "source", "target", "pattern", "sentence", "document", "status")


def ingest(workspace: Workspace, inputs: Inputs, options: ReadOptions | None) -> Outcome:
    with inputs_stored(workspace, inputs, options) as report:
        return Outcome([Runner(workspace).update(INGEST).counts()], report.skipped)


@contextmanager
def inputs_stored(workspace: Workspace, inputs: Inputs, options: ReadOptions | None) -> Iterator[Report]:
    """Read files into the corpus, and hold the writer's lock for the block. Nothing is parsed yet."""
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
        yield report


def extract(workspace: Workspace, inputs: Inputs | None, options: ReadOptions | None, texts: Texts | None) -> Outcome:
    if isinstance(given := files_or_texts(inputs, options, texts), GivenTexts):
        return _extract_texts(workspace, given)
    with (
        named_files(given, open_corpus(workspace), workspace.folder) as files,
        tempfile.TemporaryDirectory() as scratch,
    ):
        corpus = Corpus(Path(scratch))
        report = _add(workspace, corpus, files, options)
        return Outcome(_hits(workspace, corpus), report.skipped)


def _extract_texts(workspace: Workspace, given: GivenTexts) -> Outcome:
    entries = (Entry(0, RawDocument(str(number), None, None, text)) for number, text in enumerate(given.documents))
    with tempfile.TemporaryDirectory() as scratch:
        corpus, report = Corpus(Path(scratch)), Report()
        add_documents(corpus, FILE_NAME, prose_documents(entries, report))
        note_dropped(report)
        return given.with_own_keys(Outcome(_hits(workspace, corpus)))


def _hits(workspace: Workspace, corpus: Corpus) -> Rows:
    settings = ingest_settings(workspace)
    with Shards(workspace.settings.workers) as shards:
        rules = mining.rules_with(mining.corpus_nouns(corpus, settings, shards), settings)
        hits, _ = mining.find_hits(corpus, rules, shards)
    places = corpus.documents().select(document="id", sentence="sentences").explode("sentence")
    places = places.unique(maintain_order=True).with_row_index()
    table = hits.join(places, on="sentence").join(corpus.sentences(), left_on="sentence", right_on="id")
    table = table.sort("index", "spans", "relation").with_columns(sentence=pl.col("text"))
    return table.select(HIT_COLUMNS).collect().to_dicts()


def nouns(workspace: Workspace) -> Rows:
    workspace.require_project()
    with running(workspace) as runner:
        runner.require(INGEST)
        return read_table(workspace.folder / NOUNS).to_dicts()


def _add(workspace: Workspace, corpus: Corpus, files: dict[str, Path], options: ReadOptions | None) -> Report:
    report = Report()
    corpus.tidy()
    if files:
        wordnet_event_nouns()  # a download that fails must do so before anything is stored
        add_files(corpus, files, options or ReadOptions(), report, ingest_settings(workspace).parser)
    note_dropped(report)
    return report
