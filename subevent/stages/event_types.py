"""The `types` stage, which links each event to its type if the project has a detector."""

from pathlib import Path

import polars as pl

from subevent import schema
from subevent.files import file_fingerprint, fingerprint
from subevent.kg.store import Store
from subevent.models.detector.evidence import CITATIONS, event_types
from subevent.stages.base import Job, Result, Stage
from subevent.stages.publish import PUBLISH
from subevent.workspace import Workspace
from subevent.workspace.contents import ingest_settings, open_corpus, open_shards
from subevent.workspace.upgrade import TRAINING_RECORD


class Typed(Result, frozen=True):
    typed_events: int
    event_types: int


class EventTypes(Stage[Typed]):
    name = "types"
    version = 1
    result_type = Typed
    needs = (PUBLISH,)
    writes_graph = True

    def applies(self, workspace: Workspace) -> bool:
        return detector_folder(workspace).is_dir()

    def inputs(self, workspace: Workspace) -> object:
        published = PUBLISH.last_run(workspace)
        return detector_version(workspace), published and published.fingerprint

    def settings(self, workspace: Workspace) -> object:
        return workspace.settings.ingest.parser

    def run(self, job: Job) -> Typed:
        workspace, store = job.workspace, Store(job.workspace.database.connect())
        edges = pl.concat(store.edges(kind, CITATIONS) for kind in ("HAS_SUBEVENT", "BEFORE", "CAUSES"))
        detector, phrases = (detector_folder(workspace), detector_version(workspace)), store.nodes("Event")["phrase"]
        with open_shards(workspace) as shards:
            corpus, parser = open_corpus(workspace), ingest_settings(workspace).parser
            return _write(job, event_types(*detector, phrases.to_list(), edges, corpus, parser, shards))

    def clear(self, job: Job) -> None:
        _write(job, {})


TYPES = EventTypes()


def detector_folder(workspace: Workspace) -> Path:
    return workspace.folder / "models" / "detector"


def detector_version(workspace: Workspace) -> str:
    """Return a fingerprint of the stored detector."""
    files = sorted(file for file in detector_folder(workspace).iterdir() if file.name != TRAINING_RECORD)
    return fingerprint([file_fingerprint(file) for file in files if file.is_file()])


def _write(job: Job, types: dict[str, str]) -> Typed:
    edges = pl.DataFrame(list(types.items()), schema.PAIR, orient="row")
    names = edges.select(name="target").unique().sort("name")
    with job.writing_graph() as store:
        store.sync({"EventType": names}, {"OF_TYPE": edges})
    return Typed(typed_events=len(edges), event_types=len(names))
