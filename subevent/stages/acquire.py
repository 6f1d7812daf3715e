"""The `acquire` stage, in which the contextual classifier finds new subevent pairs (section 6)."""

import polars as pl

from subevent import schema
from subevent.files import discard, file_fingerprint
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.ingest.shards import Shards
from subevent.models.classifier import selection
from subevent.models.classifier.folder import CALIBRATION
from subevent.models.classifier.seed_search import search_seeds
from subevent.models.scorer.confidence import prior
from subevent.models.scorer.scorer import WEIGHTS
from subevent.stages.base import Job, Result, Stage
from subevent.stages.check import CANDIDATES, CHECK, decided
from subevent.stages.classifier import CLASSIFIER, context_index
from subevent.stages.ingest import INGEST, mined_pairs
from subevent.tables import content_digest, is_readable, read_table, write_table
from subevent.workspace import Workspace
from subevent.workspace.contents import open_corpus, open_shards, stored_verdicts
from subevent.workspace.folder import ACQUIRED

_SCORES = "derived/scores.parquet"


class Acquired(Result, frozen=True):
    rescored_pairs: int
    """The accepted pairs that a pattern states."""
    unstated_pairs: int


class Acquire(Stage[Acquired]):
    name = "acquire"
    version = 1
    result_type = Acquired
    needs = (CLASSIFIER,)
    files = (ACQUIRED,)

    def applies(self, workspace: Workspace) -> bool:
        return workspace.settings.classifier.in_use

    def inputs(self, workspace: Workspace) -> object:
        model = CLASSIFIER.last_run(workspace)
        text = open_corpus(workspace).text_fingerprint, INGEST.output(workspace), CHECK.output(workspace, CANDIDATES)
        return model and model.fingerprint, text, content_digest(_seeds(workspace))

    def settings(self, workspace: Workspace) -> object:
        chosen = workspace.settings.classifier
        shipped = list(map(file_fingerprint, (CALIBRATION, WEIGHTS))) if chosen.selection == "confidence" else None
        return chosen.model_dump(exclude={"acquire", "model"}), shipped

    def run(self, job: Job) -> Acquired:
        from subevent.models.classifier.scoring import ScoreCache, StoredClassifier  # it imports torch

        workspace, settings = job.workspace, job.workspace.settings.classifier
        rule = selection.chosen_rule(settings)
        scorer = StoredClassifier.of(CLASSIFIER.result(workspace).folder, settings.scoring_precision)
        with open_shards(workspace) as shards:
            candidates, contexts = candidates_with_contexts(workspace, rule, shards)
            shards.stop_workers()  # the parser's memory is of no use to the classifier
            recall = job.keep_models and is_readable(workspace.folder / _SCORES)
            cached = ScoreCache(scorer, shards, workspace.folder / _SCORES, recall)
            accepted = selection.one_way(selection.vote(candidates, contexts, cached.score, rule))
        cached.save()
        table = accepted.with_columns(support=pl.col("votes").cast(pl.Int64))
        write_table(table.select(list(schema.ACQUIRED)), workspace.folder / ACQUIRED)
        stated = int(accepted["pattern"].sum())
        return Acquired(rescored_pairs=stated, unstated_pairs=len(accepted) - stated)

    def clear(self, job: Job) -> None:
        discard(job.workspace.folder / ACQUIRED)

    def erase_removed_text(self, workspace: Workspace) -> None:
        if is_readable(workspace.folder / ACQUIRED):
            write_table(acquired_pairs(workspace), workspace.folder / ACQUIRED)


ACQUIRE = Acquire()


def acquired_pairs(workspace: Workspace) -> pl.DataFrame:
    """Return the classifier's pairs, but for those that have since lost a sentence of their evidence."""
    if not (workspace.folder / ACQUIRED).exists():
        return pl.DataFrame(schema=schema.ACQUIRED)
    pairs = read_table(workspace.folder / ACQUIRED)
    cited = pairs.lazy().select(id=pl.col("evidence").explode())
    gone = cited.join(open_corpus(workspace).sentences(), on="id", how="anti").collect()["id"]
    return pairs.filter(~pl.col("evidence").list.eval(pl.element().is_in(gone.implode())).list.any())


def candidates_with_contexts(
    workspace: Workspace, rule: selection.Rule, shards: Shards
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the candidates that stand a chance under a rule, and their contexts with `text`."""
    settings, index = workspace.settings.classifier, context_index(workspace, shards)
    mined = mined_pairs(workspace, "subevent")
    candidates = search_seeds(index, _seeds(workspace), mined, settings).candidates
    candidates = candidates.join(
        mined.select(*PAIR_COLUMNS, pattern=True), on=PAIR_COLUMNS, how="left", maintain_order="left"
    )
    candidates = candidates.with_columns(pl.col("pattern").fill_null(False))
    if settings.selection == "confidence":
        candidates = _with_priors(workspace, candidates)
    candidates = selection.can_still_pass(candidates, rule, settings.contexts)
    contexts = index.search(candidates, settings.contexts).contexts(candidates, settings.contexts)
    return candidates, index.with_texts(contexts)


def _seeds(workspace: Workspace) -> pl.DataFrame:
    """A pair that only a verdict accepts is no seed here, so that it stays a candidate and keeps its sentences."""
    return decided(workspace, stored_verdicts(workspace).filter(~pl.col("verdict"))).subevents.select(PAIR_COLUMNS)


def _with_priors(workspace: Workspace, candidates: pl.DataFrame) -> pl.DataFrame:
    """Add each pair's `prior`: the scorer's confidence, from the check or else from the phrases alone."""
    checked = read_table(workspace.folder / CANDIDATES)
    checked = checked if "prior" in checked.columns else checked.clear().with_columns(prior=0.0)
    priors = [checked.select(*PAIR_COLUMNS, "prior")]
    if len(unscored := candidates.select(PAIR_COLUMNS).join(checked, on=PAIR_COLUMNS, how="anti").sort(PAIR_COLUMNS)):
        priors.append(unscored.with_columns(prior=prior(unscored)))
    return candidates.join(pl.concat(priors, how="vertical_relaxed"), on=PAIR_COLUMNS, maintain_order="left")
