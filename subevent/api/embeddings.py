"""Using event embeddings: similar events, predicted edges, and exports."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from subevent import progress
from subevent.api.embedding_stage import STAGE, EmbeddingStage
from subevent.api.outputs import output_path
from subevent.api.workspace import PathLike, Rows
from subevent.errors import InputError, ProjectError
from subevent.files import replacing

if TYPE_CHECKING:
    from subevent.kg.connection import Connection
    from subevent.models.embeddings.encoder import Encoder

_MOST_ROWS = 1_000_000


class Embedding(EmbeddingStage):
    def similar(self, phrase: str, limit: int = 10) -> Rows:
        """The events nearest to any phrase: `phrase` and cosine `similarity`, nearest first. A limit of 0 is none."""
        from subevent.kg import vector_index

        graph, limit = self._embedded_graph(), _row_limit(limit)
        vector = vector_index.stored_vector(graph, phrase)
        if vector is None:
            encoder = self.encoder()
            meant = encoder.phrase(phrase)
            phrase, vector = str(meant), encoder.encode([meant])[0].tolist()
        events = (self.stage_record(STAGE) or {})["summary"]["events"]
        return vector_index.nearest(graph, phrase, vector, min(limit, events))

    def predicted(self, phrase: str, direction: Literal["children", "parents"], limit: int = 10) -> Rows:
        """The likeliest children or parents that the corpus never paired with a phrase: `phrase` and `score`.

        The score is the encoder's, so higher is likelier. A limit of 0 is none.
        """
        from subevent.kg import vector_index

        if direction not in ("children", "parents"):
            raise InputError(f"The direction cannot be {direction!r}; pass 'children' or 'parents'.")
        graph, encoder, limit = self._embedded_graph(), self.encoder(), _row_limit(limit)
        meant, events = encoder.phrase(phrase), encoder.events
        ends = encoder.encode([meant]), events.vectors
        scores = encoder.trained.scorer(*(ends if direction == "children" else ends[::-1])).ravel()
        known = {str(meant), *vector_index.paired(graph, str(meant))}
        best = [i for i in (-scores).argsort(kind="stable").tolist() if events.phrases[i] not in known][:limit]
        return [{"phrase": events.phrases[i], "score": round(float(scores[i]), 3)} for i in best]

    def export_embeddings(self, output: PathLike, phrases: PathLike | Iterable[str] | None = None) -> int:
        """Write vectors in the format of `output`'s extension, or with none the folder that `load_encoder` opens.

        `phrases` is a list, or a file with one a line; by default the graph's events are written. Returns how many.
        """
        from subevent.models.embeddings import export
        from subevent.models.embeddings.phrase_list import read_phrases

        path = output_path(self, output)
        is_folder = path.is_dir() or not path.suffix
        if not is_folder and path.suffix.lower() not in export.SUFFIXES:
            raise InputError(f"Cannot write {output}; name a folder, or a file ending in {', '.join(export.SUFFIXES)}.")
        if is_folder and phrases is not None:
            raise InputError("An encoder folder serves any phrase; for a list of phrases, name a file such as x.txt.")
        listing = Path(phrases).expanduser() if isinstance(phrases, str | Path) else None
        for file in (output_path(self, each) for each in export.written_files(path)):
            if listing and listing.exists() and file.exists() and file.samefile(listing):
                raise InputError(f"{file} is an input of this export; choose another name.")
        export.require_replaceable(path)
        encoder = self._current_encoder()
        names, vectors = encoder.events.phrases, encoder.events.vectors
        if phrases is not None:
            names = read_phrases(listing) if listing else [" ".join(text.split()) for text in phrases]  # type: ignore[union-attr]
            vectors = encoder.encode(names)
        if is_folder:
            with replacing(path) as scratch:
                shutil.copytree(self._encoder_folder, scratch)
        else:
            export.write_vectors(path, names, vectors)
        progress.log.info("Wrote %s vectors of length %d to %s.", f"{len(names):,}", encoder.size, output)
        return len(names)

    def export_map(self, output: PathLike, limit: int = 1500) -> int:
        """Draw the `limit` events with the most subevent edges, coloured by community. Returns how many it drew."""
        import numpy as np
        import polars as pl

        from subevent.kg.store import Store
        from subevent.models.embeddings import picture
        from subevent.phrase import Phrase

        path = output_path(self, output)
        if path.suffix.lower() not in picture.SUFFIXES or path.is_dir():
            raise InputError(f"Cannot write {output}; name a file that ends in {', '.join(picture.SUFFIXES)}.")
        events = self._current_encoder().events
        edges = np.bincount(np.ravel(events.pairs), minlength=len(events.phrases))
        shown = (-edges).argsort(kind="stable")[: min(_row_limit(limit), np.count_nonzero(edges))]
        if len(shown) < picture.FEWEST_EVENTS:
            raise InputError(f"A map needs at least {picture.FEWEST_EVENTS} events, and this one has {len(shown)}.")
        nodes = Store(self.graph()).nodes("Event", {"communities": pl.List(pl.Int64)})
        communities = dict(nodes.select("phrase", "communities").rows())
        phrases = [events.phrases[i] for i in shown]
        with progress.task("Drawing the map"), replacing(path) as scratch:
            points = picture.positions(events.vectors[shown], self.settings.seed)
            names = [Phrase.split(phrase).name for phrase in phrases]
            picture.draw(scratch, names, points, edges[shown].tolist(), [communities.get(p) or [] for p in phrases])
        progress.log.info("Drew %s events in %s.", f"{len(shown):,}", output)
        return len(shown)

    def _embedded_graph(self) -> "Connection":
        recorded, graph = self._require_trained(), self.graph()
        if self.graph_stamp(STAGE) != recorded:
            raise ProjectError("The graph's embeddings are missing or out of date; run `subevent train embeddings`.")
        self._warn_if_stale()
        return graph

    def _current_encoder(self) -> "Encoder":
        encoder = self.encoder()
        self._warn_if_stale()
        return encoder

    def _warn_if_stale(self) -> None:
        if self.stage_fingerprint(STAGE) != self.embeddings_fingerprint():
            progress.log.warning(
                "The embeddings were trained on other edges or settings; `subevent train embeddings` updates them."
            )


def _row_limit(limit: int | None) -> int:
    if (limit or 0) < 0:
        raise InputError("The limit cannot be negative; 0 shows all.")
    return limit or _MOST_ROWS
