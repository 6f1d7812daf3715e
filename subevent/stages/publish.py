"""The `publish` stage, which decides on the accepted edges and makes the graph match the project folder."""

import polars as pl
from pydantic import Field

from subevent import schema
from subevent.ingest import pairs
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.kg import ownership, publication
from subevent.kg.semantic_check import Checked
from subevent.kg.verdicts import Decided
from subevent.stages import check
from subevent.stages.acquire import ACQUIRE, acquired_pairs
from subevent.stages.base import Job, Result, Stage
from subevent.stages.check import CHECK
from subevent.stages.ingest import INGEST, followed
from subevent.stages.statements import EDGES, STATEMENTS, all_statements, stated_pairs
from subevent.stages.steps import STEPS, published_concepts
from subevent.stages.verdicts import verdicts_digest
from subevent.tables import content_digest, read_table, write_table
from subevent.workspace import Workspace
from subevent.workspace.contents import open_corpus, open_imports, stored_verdicts


class Published(Result, frozen=True):
    events: int
    candidates: int
    subevents: int
    before: int
    causes: int
    digests: dict[str, str] = Field(default_factory=dict)
    """A digest of each relation's edges and confidences as they would be without the user's verdicts."""


class Publish(Stage[Published]):
    name = ownership.PUBLISH
    version = 4
    result_type = Published
    needs = (STEPS, CHECK)
    uses = (ACQUIRE,)
    files = (EDGES,)
    writes_graph = True

    def inputs(self, workspace: Workspace) -> object:
        imports = open_imports(workspace).fingerprint("candidates", "subevents", "before", "causes")
        outputs = [stage.output(workspace) or [None] for stage in (INGEST, STATEMENTS, STEPS, CHECK, ACQUIRE)]
        return outputs, open_corpus(workspace).fingerprint, imports, verdicts_digest(workspace)

    def settings(self, workspace: Workspace) -> object:
        return workspace.settings.check.model_dump(include=check.PUBLISHING_SETTINGS)

    def run(self, job: Job) -> Published:
        workspace, settings, imports = job.workspace, job.workspace.settings.check, open_imports(job.workspace)
        relations = {
            name: publication.relation_edges(
                stated_pairs(workspace, name), followed(workspace, imports.pairs(name), name), settings
            )
            for name in ("before", "causes")
        }
        acquired, verdicts = acquired_pairs(workspace), stored_verdicts(workspace)
        decisions = check.decided(workspace, verdicts, acquired)
        unreviewed = check.decided(workspace, None, acquired) if len(verdicts) else decisions
        edges = pl.concat(_accepted(decisions, relations).values())
        write_table(edges, workspace.folder / EDGES)
        concepts = published_concepts(workspace, pl.concat([edges["source"], edges["target"]]))
        checked, mentions = Checked.load(workspace.folder / check.FOLDER), pairs.mentions(all_statements(workspace))
        by_type = {name.upper(): table for name, table in relations.items()}
        with job.writing_graph() as store:
            corpus = open_corpus(workspace)
            sizes = publication.publish(
                store, corpus, checked, decisions, by_type, mentions, concepts, settings.evidence
            )
        return Published(
            events=sizes["Event"],
            candidates=sizes["CANDIDATE"],
            subevents=sizes["HAS_SUBEVENT"],
            before=sizes["BEFORE"],
            causes=sizes["CAUSES"],
            digests={name: content_digest(table) for name, table in _accepted(unreviewed, relations).items()},
        )


PUBLISH = Publish()


def published_pairs(workspace: Workspace) -> Decided:
    """Return every candidate's verdict and the subevent edges, as the graph has them."""
    return check.decided(workspace, stored_verdicts(workspace), acquired_pairs(workspace))


def accepted_edges(workspace: Workspace, relation: str) -> pl.DataFrame:
    """Return the `source`, `target` and `confidence` of the edges of `subevent`, `before` or `causes`, sorted."""
    return read_table(workspace.folder / EDGES).filter(pl.col("relation") == relation).drop("relation")


def _accepted(decisions: Decided, relations: dict[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    tables = {"subevent": decisions.subevents} | relations
    return {
        name: table.with_columns(relation=pl.lit(name)).select(list(schema.ACCEPTED_EDGES)).sort(PAIR_COLUMNS)
        for name, table in tables.items()
    }
