"""The `steps` stage, which merges wordings into concepts and works out what the main events consist of."""

from dataclasses import fields
from functools import lru_cache
from pathlib import Path

import polars as pl

from subevent import schema, vectors
from subevent.files import discard, file_fingerprint, fingerprint, path_stamp
from subevent.ingest.event_mentions import corpus_mentions, learn_event_words, mentions_in
from subevent.models.scorer.confidence import prior, scorer_stamp
from subevent.models.scorer.scorer import WEIGHTS as SCORER_WEIGHTS
from subevent.models.steps.candidates import event_documents
from subevent.models.steps.concepts import term_of
from subevent.models.steps.index import Index, build_index
from subevent.models.steps.likeness import WEIGHTS as LIKENESS_WEIGHTS
from subevent.models.steps.model import WEIGHTS, PairPrior
from subevent.models.steps.summary import Summariser, main_events, prominence
from subevent.phrase import Phrase
from subevent.stages.base import Job, Result, Stage
from subevent.stages.ingest import corpus_rules
from subevent.stages.statements import STATEMENTS, all_statements
from subevent.tables import read_table, remembered, remembering, write_table
from subevent.workspace import Workspace
from subevent.workspace.contents import open_corpus, open_shards, stored_verdicts

FOLDER = "derived/steps"
TABLE = f"{FOLDER}/steps.parquet"
_WORDINGS, _PRIORS = "derived/wordings", f"{FOLDER}/priors"
MAIN_EVENTS = 400
"""So many events have their steps in the graph. Those of any other are worked out when they are asked for."""


class Summarised(Result, frozen=True):
    concepts: int
    events: int
    steps: int


class Steps(Stage[Summarised]):
    name = "steps"
    version = 2
    result_type = Summarised
    needs = (STATEMENTS,)
    files = (TABLE, *(f"{FOLDER}/{field.name}.parquet" for field in fields(Index)))

    def inputs(self, workspace: Workspace) -> object:
        shipped = list(map(file_fingerprint, (WEIGHTS, LIKENESS_WEIGHTS, SCORER_WEIGHTS)))
        read = STATEMENTS.last_run(workspace)
        return read and read.fingerprint, open_corpus(workspace).fingerprint, shipped

    def run(self, job: Job) -> Summarised:
        index = corpus_index(job.workspace)
        folder, made_with = job.workspace.folder / _PRIORS, (self.version, scorer_stamp())
        with remembering(folder, made_with, lambda pairs: pairs.with_columns(prior=prior(pairs))) as recall:
            summarising = summariser(job.workspace, index, lambda pairs: recall(pairs)["prior"].to_numpy())
            steps = summarising.steps(main_events(index, MAIN_EVENTS))
            # The priors are saved when this block ends. With the index saved first, an interrupted run is repeated.
            index.save(job.workspace.folder / FOLDER)
            write_table(steps, job.workspace.folder / TABLE)
        return Summarised(concepts=len(index.concepts), events=steps["source"].n_unique(), steps=len(steps))

    def erase_removed_text(self, workspace: Workspace) -> None:
        discard(workspace.folder / _WORDINGS)


STEPS = Steps()


def corpus_index(workspace: Workspace) -> Index:
    """Find every mention of an event in the corpus, and index the documents by them."""
    corpus, statements = open_corpus(workspace), all_statements(workspace).collect()
    with open_shards(workspace) as shards:
        known = learn_event_words(corpus, corpus_rules(workspace), statements["sentence"], shards)
        mentions = corpus_mentions(corpus, known, shards)
        shards.stop_workers()  # the index needs their memory
    documents = corpus.documents().collect()
    titles = mentions_in(documents.select("id", text="title").drop_nulls(), known)
    believed = statements.filter(pl.col("confidence").fill_null(1) >= schema.BELIEVED, status="stated")
    verb_shares = known.words.group_by("term").agg(pl.mean("verb").round(3))
    return build_index(documents, mentions, titles, believed, verb_shares, vectors.load())


def stored_index(workspace: Workspace) -> Index:
    return _index_version(
        workspace.folder / FOLDER, fingerprint([path_stamp(workspace.folder / name) for name in STEPS.files])
    )


@lru_cache(maxsize=1)
def _index_version(folder: Path, _stamp: str) -> Index:
    return Index.load(folder)


def summariser(workspace: Workspace, index: Index, priors: PairPrior = prior) -> Summariser:
    return Summariser(index, open_corpus(workspace), priors, vectors.load())


def published_concepts(workspace: Workspace, phrases: pl.Series) -> schema.Concepts:
    """Return what the graph is to hold of concepts, given the phrases that are on its accepted edges."""
    index = stored_index(workspace)
    names = concept_names(index)

    def named(table: pl.DataFrame) -> pl.DataFrame:
        return table.with_columns(
            target=pl.Series([names.get(term_of(each, names)) for each in table["source"]], dtype=pl.String)
        )

    sources = phrases.unique().sort().to_frame("source")
    wordings = remembered(
        workspace.folder / _WORDINGS, (STEPS.version, STEPS.output(workspace)), sources, named
    ).drop_nulls()
    steps = without_rejected(workspace, read_table(workspace.folder / TABLE), names)
    used = pl.concat([wordings["target"], steps["source"], steps["target"]]).implode()
    return schema.Concepts(concept_table(index, steps).filter(pl.col("name").is_in(used)), wordings, steps)


def concept_table(index: Index, steps: pl.DataFrame) -> pl.DataFrame:
    """Return every concept of an index, as `schema.CONCEPTS`."""
    words = pl.col("term").str.replace_all(r"[\[\]]", "")
    table = index.concepts.join(
        index.terms.sort(-pl.col("uses"), "term").group_by("concept").agg(words=words), on="concept"
    )
    told = event_documents(index, index.concepts["concept"].to_list()).group_by(concept="event").len("documents")
    table = (
        table.join(told, on="concept", how="left").join(prominence(index, steps), on="name", how="left").fill_null(0)
    )
    return table.select(list(schema.CONCEPTS)).cast(pl.Schema(schema.CONCEPTS)).sort("name")


def concept_names(index: Index) -> dict[str, str]:
    """Return the name of each term's concept."""
    return dict(index.terms.join(index.concepts.select("concept", "name"), on="concept").select("term", "name").rows())


def without_rejected(workspace: Workspace, steps: pl.DataFrame, names: dict[str, str]) -> pl.DataFrame:
    """Drop the steps that the user rejected. A verdict on one wording, such as `[kill] fish`, leaves its concept."""
    rejected = []
    for parent, child in stored_verdicts(workspace).filter(~pl.col("verdict")).select(*schema.PAIR).rows():
        ends = [(phrase, names.get(term_of(phrase, names))) for phrase in (parent, child)]
        if all(phrase in names or phrase == name or not Phrase.split(phrase).argument for phrase, name in ends):
            rejected.append([name for _, name in ends])
    kept = steps.join(
        pl.DataFrame(rejected, schema.PAIR, orient="row"), on=list(schema.PAIR), how="anti", maintain_order="left"
    )
    return kept.with_columns(pl.col("rank").rank("ordinal").over("source").cast(schema.STEPS["rank"]))
