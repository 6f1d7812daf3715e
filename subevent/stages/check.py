"""The `check` stage, which gives each candidate pair a confidence (section 4.2)."""

from dataclasses import fields

import polars as pl

from subevent import schema, vectors
from subevent.files import discard, file_fingerprint
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.kg import candidates, semantic_check, support
from subevent.kg.similarity import GOOGLE_NEWS_THRESHOLD
from subevent.kg.verdicts import Decided, decide
from subevent.models.scorer.confidence import by_agreement, scorer_stamp
from subevent.models.scorer.scorer import WEIGHTS, shipped_scorer
from subevent.settings.graph import CheckSettings
from subevent.stages.base import Job, Result, Stage
from subevent.stages.ingest import INGEST, PAIRS, followed
from subevent.stages.statements import STATEMENTS, stated_pairs
from subevent.tables import read_table, remembered
from subevent.workspace import Workspace
from subevent.workspace.contents import open_imports, word_vectors, word_vectors_stamp

FOLDER = "derived/check"
CANDIDATES = f"{FOLDER}/candidates.parquet"
_JUDGED_PHRASES = f"{FOLDER}/scorer"
PUBLISHING_SETTINGS = {"threshold", "relation_support", "evidence"}
"""These decide only what is published, so changing them repeats no scoring."""


class Scored(Result, frozen=True):
    found: int
    removed: dict[str, int]
    """The number of pairs that each part of the paper's seed rule removed."""
    similarity: float
    """The threshold of the similarity edges."""


class Check(Stage[Scored]):
    name = "check"
    version = 7
    result_type = Scored
    needs = (STATEMENTS,)
    files = tuple(f"{FOLDER}/{field.name}.parquet" for field in fields(semantic_check.Checked))

    def inputs(self, workspace: Workspace) -> object:
        return (
            INGEST.output(workspace, PAIRS),
            STATEMENTS.output(workspace),
            open_imports(workspace).fingerprint("candidates"),
        )

    def settings(self, workspace: Workspace) -> object:
        chosen = workspace.settings.check
        scorer = file_fingerprint(WEIGHTS) if chosen.scorer else None
        return (
            chosen.model_dump(exclude=PUBLISHING_SETTINGS),
            workspace.settings.seed,
            word_vectors_stamp(workspace),
            scorer,
        )

    def run(self, job: Job) -> Scored:
        workspace, settings = job.workspace, settings_for_vectors(job.workspace)
        imported = followed(workspace, open_imports(workspace).pairs("candidates"))
        pairs = candidates.merged(stated_pairs(workspace, "subevent"), imported)
        found, removed = len(pairs), dict[str, int]()
        if settings.seed_rule:
            pairs, removed = candidates.seed_pairs(pairs)
        checked, similarity = semantic_check.construct(pairs, word_vectors(workspace), settings)
        semantic_check.cluster(checked, settings, workspace.settings.seed, workspace.settings.workers)
        discard(self.record_path(workspace))  # from here on, the folder is no longer the last run's
        if settings.scorer:
            judged = self._judged_phrases(workspace, pairs.select(PAIR_COLUMNS))
            checked.candidates = support.with_confidence(shipped_scorer().with_signals(checked.candidates, judged))
        else:
            checked.candidates = by_agreement(checked.candidates)
            discard(workspace.folder / _JUDGED_PHRASES)
        checked.save(workspace.folder / FOLDER)
        return Scored(found=found, removed=removed, similarity=similarity)

    def erase_removed_text(self, workspace: Workspace) -> None:
        if self.last_run(workspace) is None:  # what an interrupted run left; a finished one is repeated
            discard(workspace.folder / FOLDER)

    def _judged_phrases(self, workspace: Workspace, pairs: pl.DataFrame) -> pl.DataFrame:
        """Return `Scorer.judge_phrases`, which is worked out only for the pairs that the last run lacked."""
        return remembered(
            workspace.folder / _JUDGED_PHRASES,
            (self.version, scorer_stamp()),
            pairs,
            lambda new: shipped_scorer().judge_phrases(new, vectors.load()),
        )


CHECK = Check()


def decided(
    workspace: Workspace, verdicts: pl.DataFrame | None = None, acquired: pl.DataFrame | None = None
) -> Decided:
    """Decide which pairs are subevents, from the check and the imports, and any verdicts and classifier's pairs."""
    return decide(
        read_table(workspace.folder / CANDIDATES),
        pl.DataFrame(schema=schema.ACQUIRED) if acquired is None else acquired,
        followed(workspace, open_imports(workspace).pairs("subevents")),
        pl.DataFrame(schema=schema.VERDICTS) if verdicts is None else followed(workspace, verdicts),
        workspace.settings.check.threshold,
    )


def settings_for_vectors(workspace: Workspace) -> CheckSettings:
    """Fill in the settings that follow from the word vectors."""
    settings = workspace.settings.check
    if not vectors.is_google_news(workspace.settings.vectors):
        return settings
    if settings.similarity is None:
        settings = settings.changed(similarity=GOOGLE_NEWS_THRESHOLD)
    return settings.changed(neighbours=0) if settings.neighbours is None else settings
