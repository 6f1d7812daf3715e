"""The `check` stage, which gives each candidate pair a confidence (section 4.2)."""

from dataclasses import fields

import polars as pl

from subevent import schema, vectors
from subevent.files import file_fingerprint
from subevent.kg import candidates, semantic_check, support
from subevent.kg.schema import CLUSTERING
from subevent.kg.similarity import GOOGLE_NEWS_THRESHOLD
from subevent.kg.verdicts import Decided, decide
from subevent.models.scorer.confidence import load_judge
from subevent.models.scorer.weights import WEIGHTS
from subevent.settings.graph import CheckSettings
from subevent.stages.base import Job, Result, Stage
from subevent.stages.ingest import INGEST, PAIRS, followed
from subevent.stages.statements import STATEMENTS, stated_pairs
from subevent.tables import read_table
from subevent.workspace import Workspace
from subevent.workspace.contents import open_imports, word_vectors, word_vectors_stamp

FOLDER = "derived/check"
CANDIDATES = f"{FOLDER}/candidates.parquet"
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
    version = 5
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
        workspace, settings = job.workspace, _with_similarity(job.workspace)
        workers = workspace.settings.workers
        workspace.database.require_usable()
        imported = followed(workspace, open_imports(workspace).pairs("candidates"))
        pairs = candidates.merged(stated_pairs(workspace, "subevent"), imported)
        found, removed = len(pairs), dict[str, int]()
        if settings.seed_rule:
            pairs, removed = candidates.seed_pairs(pairs)
        judge = load_judge(scorer=settings.scorer and len(pairs) > 0)
        checked, similarity = semantic_check.construct(pairs, word_vectors(workspace), settings, workers)
        with job.writing_graph(CLUSTERING) as store:
            semantic_check.load(checked, store)
            graph = semantic_check.exported(checked, store)
        semantic_check.cluster(checked, graph, settings, workspace.settings.seed, workers)
        checked.candidates = judge(checked.candidates)
        if settings.scorer:
            checked.candidates = support.with_confidence(checked.candidates)
        checked.save(workspace.folder / FOLDER)
        return Scored(found=found, removed=removed, similarity=similarity)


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


def _with_similarity(workspace: Workspace) -> CheckSettings:
    settings = workspace.settings.check
    if settings.similarity is None and vectors.is_google_news(workspace.settings.vectors):
        return settings.changed(similarity=GOOGLE_NEWS_THRESHOLD)
    return settings
