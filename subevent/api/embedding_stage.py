"""The stage that trains event embeddings on the graph's edges and writes the vectors back."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from subevent import progress
from subevent.api.workspace import Rows, Workspace
from subevent.errors import InputError, ProjectError
from subevent.files import fingerprint, replacing

if TYPE_CHECKING:
    from subevent.models.embeddings.edges import Edge
    from subevent.models.embeddings.encoder import Encoder
    from subevent.models.embeddings.folder import Trained

STAGE = "embeddings"
_METHOD = 2
"""Raised when the same edges and settings would give another model."""
_EDGE_TYPES = {"subevent": "HAS_SUBEVENT", "before": "BEFORE", "causes": "CAUSES"}


class EmbeddingStage(Workspace):
    @property
    def _encoder_folder(self) -> Path:
        return self.folder / "models" / STAGE

    def embeddings_fingerprint(self) -> str:
        """What `stage_fingerprint("embeddings")` is when the embeddings were trained on today's edges and settings."""
        settings, source = self.settings, Path(self.located(self.settings.vectors)).expanduser()
        vectors = (source.stat().st_size, source.stat().st_mtime_ns) if source.is_file() else None
        chosen = settings.embeddings.model_dump(), settings.seed, settings.vectors, settings.ingest.parser
        return fingerprint(_METHOD, self.stage_fingerprint("publish"), chosen, vectors)

    def encoder(self) -> "Encoder":
        """The project's encoder, as `subevent.load_encoder` gives an exported one."""
        from subevent.models.embeddings.encoder import load_encoder

        self._require_trained()
        return load_encoder(self._encoder_folder)

    def _require_trained(self) -> str:
        self._manifest()
        recorded = self.stage_fingerprint(STAGE)
        if recorded is None or not self._encoder_folder.exists():
            raise ProjectError("This project has no embeddings yet; run `subevent train embeddings`.")
        return recorded

    def train_embeddings(self, keep_model: bool = False) -> Rows:
        """Train the encoder if it is out of date, and give a vector to each event that is on an accepted edge.

        Returns the held-out report, which is empty for a small graph. With `keep_model`, a stored encoder is not
        trained again: it only encodes the current events, and the stage stays out of date for a later call.
        """
        from subevent.kg.vector_index import write_vectors

        self._manifest()
        with self.writing():
            self.graph(ignoring=STAGE)
            wanted, encoder = self.embeddings_fingerprint(), self._usable_encoder()
            if encoder and not keep_model and encoder.trained.details["fingerprint"] != wanted:
                encoder = None
            model = encoder.trained.details["fingerprint"] if encoder else wanted
            current = wanted if model == wanted else fingerprint(wanted, model)
            if encoder is None or self.stage_fingerprint(STAGE) != current:
                encoder = self._store_encoder(encoder, current)
            if self.graph_stamp(STAGE) != current:
                weights = fingerprint(model, encoder.trained.network["output.bias"].tolist())
                with self.writing_graph(STAGE, current) as store:
                    write_vectors(store.connection, encoder.events.phrases, encoder.events.vectors, weights)
            return list(encoder.trained.details["report"])

    def _usable_encoder(self) -> "Encoder | None":
        """The stored encoder. A damaged one is trained again, and one from a newer version is refused."""
        from subevent.models.embeddings.encoder import load_encoder

        try:
            return load_encoder(self._encoder_folder)
        except InputError:
            return None

    def _store_encoder(self, kept: "Encoder | None", current: str) -> "Encoder":
        from subevent.models.embeddings.encoder import encoded_events
        from subevent.models.embeddings.folder import write_events

        edges = self._accepted_edges()
        phrases = sorted({end for relation in edges.values() for edge in relation for end in edge[:2]})
        with replacing(self._encoder_folder) as scratch:
            if kept:
                shutil.copytree(self._encoder_folder, scratch)
            trained = kept.trained if kept else self._train_encoder(scratch, edges)
            write_events(scratch, encoded_events(trained, phrases, [edge[:2] for edge in edges["subevent"]]))
            self.forget_stage(STAGE)
        summary = {"events": len(phrases), "edges": len(edges["subevent"]), "epochs": trained.details["epochs"]}
        self.record_stage(STAGE, current, summary)
        progress.log.info("Encoded %s events%s.", f"{len(phrases):,}", " with the kept model" if kept else "")
        return self.encoder()

    def _train_encoder(self, folder: Path, edges: dict[str, list["Edge"]]) -> "Trained":
        from subevent.models.embeddings.edges import FEWEST_TO_SPLIT, Edges
        from subevent.models.embeddings.pipeline import train

        settings, count = self.settings.embeddings, len(edges["subevent"])
        if count < FEWEST_TO_SPLIT:
            progress.log.info(
                "Training embeddings on all %d edges with no held-out report, which needs %d.", count, FEWEST_TO_SPLIT
            )
        numbered = Edges.of(edges["subevent"], {name: edges[name] for name in settings.relations})
        details = {"fingerprint": self.embeddings_fingerprint(), "parser": self.located(self.settings.ingest.parser)}
        return train(
            folder, numbered, self.word_vectors(), settings, self.settings.seed, self.settings.workers, **details
        )

    def _accepted_edges(self) -> dict[str, list["Edge"]]:
        import polars as pl

        from subevent.kg.store import Store

        store = Store(self.graph(ignoring=STAGE))
        edges = {
            name: store.edges(kind, {"confidence": pl.Float64}).fill_null(1.0).rows()
            for name, kind in _EDGE_TYPES.items()
        }
        if not edges["subevent"]:
            raise ProjectError(
                "The graph has no subevent edges to train embeddings on; add text with `subevent build`, or pairs "
                "with `subevent import`."
            )
        return edges
