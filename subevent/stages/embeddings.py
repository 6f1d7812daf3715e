"""The `embeddings` stage, which gives a vector to each event that is on an accepted edge."""

import shutil

import numpy as np

from subevent import progress
from subevent.files import replacing
from subevent.kg.vector_index import write_vectors
from subevent.models.embeddings.encoder import load_encoder, numbered_edges
from subevent.models.embeddings.folder import Events, write_events
from subevent.phrase import Phrase
from subevent.stages.base import Job, Result, Stage
from subevent.stages.encoder import ENCODER, encoder_folder, graph_events, graph_steps, weights_stamp
from subevent.stages.publish import PUBLISH
from subevent.workspace import Workspace


class Embedded(Result, frozen=True):
    events: int
    edges: int


class Embeddings(Stage[Embedded]):
    name = "embeddings"
    version = 1
    result_type = Embedded
    needs = (ENCODER,)
    writes_graph = True

    def inputs(self, workspace: Workspace) -> object:
        model = ENCODER.last_run(workspace)
        return model and (model.fingerprint, model.result and model.result.weights), PUBLISH.output(workspace)

    def run(self, job: Job) -> Embedded:
        folder, (phrases, subevents, others) = encoder_folder(job.workspace), graph_events(job.workspace)
        (pairs, further), steps = numbered_edges(phrases, subevents, others), graph_steps(job.workspace)
        encoder = load_encoder(folder)
        stored = encoder.events
        if (stored.phrases, stored.pairs, stored.further, stored.steps) != (phrases, pairs, further, steps):
            vectors = encoder.encode(map(Phrase.split, phrases))  # the stored ones are looked up
            with replacing(folder) as scratch:
                shutil.copytree(folder, scratch)
                write_events(scratch, Events(phrases, vectors, pairs, further, steps))
            encoder = load_encoder(folder)
        with job.writing_graph() as store:
            write_vectors(store.connection, phrases, encoder.events.vectors, weights_stamp(encoder.trained))
        progress.log.info("Encoded %s events.", f"{len(phrases):,}")
        return Embedded(events=len(phrases), edges=len(pairs))

    def clear(self, job: Job) -> None:
        with job.writing_graph() as store:
            write_vectors(store.connection, [], np.empty((0, 1)))


EMBEDDINGS = Embeddings()
