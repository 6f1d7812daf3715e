"""The `encoder` stage, which trains the event encoder on the accepted edges (section 8.1)."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from subevent import progress
from subevent.errors import InputError
from subevent.files import discard, fingerprint, replacing
from subevent.models.embeddings import shipped
from subevent.models.embeddings.edges import FEWEST_TO_SPLIT, Edges
from subevent.models.embeddings.encoder import NamedPairs, encoded_events, load_encoder
from subevent.models.embeddings.folder import Trained, write_events
from subevent.phrase import TRIGGER_PATTERN
from subevent.stages.base import CannotRun, Job, ModelStage, Result, Run
from subevent.stages.publish import PUBLISH, accepted_edges
from subevent.stages.steps import TABLE as STEPS_TABLE
from subevent.stages.verdicts import verdict_batches, verdicts_digest
from subevent.tables import read_table
from subevent.workspace import Rows, Workspace
from subevent.workspace.contents import ingest_settings, stored_verdicts, word_vectors, word_vectors_stamp

TRAINING_MODULES = ("torch", "subevent.models.embeddings.pipeline", "torch._dynamo")
"""These take seconds to import. Torch's optimisers import the last."""


class TrainedEncoder(Result, frozen=True):
    epochs: int
    report: Rows
    """The ranks of held-out edges; empty for a small graph."""
    weights: str
    """A stamp of the weights, since the same training can end with others on another machine."""
    verdicts: str | None = None
    """A digest of the verdicts that stood when it was trained."""


class EncoderTraining(ModelStage[TrainedEncoder]):
    name = "encoder"
    version = 2
    result_type = TrainedEncoder
    needs = (PUBLISH,)

    def inputs(self, workspace: Workspace) -> object:
        published, relations = PUBLISH.last_result(workspace), ("subevent", *workspace.settings.embeddings.relations)
        edges = published and ([published.digests.get(name) for name in relations], published.subevents > 0)
        return edges, verdict_batches(workspace)

    def settings(self, workspace: Workspace) -> object:
        chosen = workspace.settings
        return chosen.embeddings.model_dump(), chosen.seed, word_vectors_stamp(workspace), chosen.ingest.parser

    def stored_run(self, workspace: Workspace) -> Run[TrainedEncoder] | None:
        try:
            trained = load_encoder(encoder_folder(workspace)).trained
        except InputError:
            return None
        return Run(trained.details["fingerprint"], _described(trained))

    def run(self, job: Job) -> TrainedEncoder:
        workspace, chosen = job.workspace, job.workspace.settings
        subevents = accepted_edges(workspace, "subevent").rows()
        if not subevents:
            raise CannotRun(
                "The graph has no subevent edges to train embeddings on; add text with `subevent build`, or pairs "
                "with `subevent import`."
            )
        if len(subevents) < FEWEST_TO_SPLIT:
            progress.log.info(
                "Training embeddings on all %d edges with no held-out report, which needs %d.",
                len(subevents),
                FEWEST_TO_SPLIT,
            )
        from subevent.models.embeddings.pipeline import train  # it imports torch

        edges = Edges.of(
            subevents, {name: accepted_edges(workspace, name).rows() for name in chosen.embeddings.relations}
        )
        details = {"fingerprint": job.fingerprint, "parser": ingest_settings(workspace).parser}
        details["verdicts"] = verdicts_digest(workspace)
        with replacing(encoder_folder(workspace)) as scratch:
            vectors = word_vectors(workspace)
            start = shipped.start_for(chosen.embeddings, chosen.vectors)
            trained = train(scratch, edges, vectors, chosen.embeddings, chosen.seed, chosen.workers, start, **details)
            events = encoded_events(trained, *graph_events(workspace))
            write_events(scratch, replace(events, steps=graph_steps(workspace)))
        return _described(trained)

    def clear(self, job: Job) -> None:
        discard(encoder_folder(job.workspace))


ENCODER = EncoderTraining()


def encoder_folder(workspace: Workspace) -> Path:
    return workspace.folder / "models" / "embeddings"


def weights_stamp(trained: Trained) -> str:
    """Return what the graph records of the encoder that its vectors came from."""
    return fingerprint(trained.details["fingerprint"], trained.network["output.bias"].tolist())


def _described(trained: Trained) -> TrainedEncoder:
    return TrainedEncoder.model_validate(trained.details | {"weights": weights_stamp(trained)})


def graph_events(workspace: Workspace) -> tuple[list[str], NamedPairs, dict[str, NamedPairs]]:
    """Return the phrases that are on an accepted edge, the subevent pairs, and the pairs of the other relations."""
    edges = {name: accepted_edges(workspace, name).rows() for name in ("subevent", "before", "causes")}
    phrases = sorted({end for relation in edges.values() for edge in relation for end in edge[:2]})
    pairs = {name: [(edge[0], edge[1]) for edge in relation] for name, relation in edges.items()}
    return phrases, pairs.pop("subevent"), pairs


def graph_steps(workspace: Workspace) -> list[list[str]]:
    """Return the `steps` of `Events`, without the wordings that the user rejected."""
    steps = (
        read_table(workspace.folder / STEPS_TABLE).select("source", target="wordings").explode("target").drop_nulls()
    )
    steps = steps.join(stored_verdicts(workspace).filter(~pl.col("verdict")), on=steps.columns, how="anti")
    return list(map(list, steps.select(pl.all().str.extract(TRIGGER_PATTERN)).unique().sort(steps.columns).rows()))
