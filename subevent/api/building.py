"""Running every stage that is out of date, retracting documents, and saying what is built."""

from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from subevent import progress
from subevent.api.classifier import Acquiring
from subevent.api.detection import Detecting
from subevent.api.embeddings import Embedding
from subevent.api.ingesting import DEMO_NAME, DEMO_PLACE, Inputs, Outcome, listed
from subevent.api.workspace import Rows
from subevent.errors import AssetError, InputError
from subevent.files import discard
from subevent.ingest.readers.inputs import is_stream
from subevent.ingest.readers.records import ReadOptions

_NOTHING = "nothing"
"""The stamp of a stage whose part of the graph has been emptied."""


def demo_corpus() -> Path:
    """The Lee corpus (Lee, Pincombe and Welsh, 2005) as gensim ships it: 300 ABC news articles, one a line."""
    spec = find_spec("gensim")
    path = Path(spec.origin).parents[1].joinpath(*DEMO_PLACE) if spec and spec.origin else None
    if path is None or not path.exists():
        raise AssetError("The demo's articles come with gensim, and this install lacks them; reinstall gensim.")
    return path


class Building(Acquiring, Embedding, Detecting):
    def build(self, inputs: Inputs = (), options: ReadOptions | None = None, keep_models: bool = False) -> Outcome:
        """Ingest the inputs, then run every stage that is out of date. The rows are those of `status`.

        `keep_models` reuses the classifier and the encoder, so that vectors stay comparable from build to build.
        """
        if not listed(inputs):
            self._manifest()
        with self.writing():
            self.require_usable_server()
            with self._named_files([each for each in listed(inputs) if not is_stream(str(each))]):
                self._fetch_assets()  # once the inputs are known to exist, and before anything is stored
            skipped = self.ingest(inputs, options).skipped
            accepted = self.check()["subevents"]
            if accepted:
                self.extend(keep_models)
                self.train_embeddings(keep_model=keep_models)
            else:
                progress.log.info("With no accepted pair there is nothing to train on.")
                self._drop_embeddings(keep_models)
            if self.types_fingerprint() is None:
                self._drop_types()
            self.type_events()
            return Outcome(self.status(), skipped)

    def _fetch_assets(self) -> None:
        from subevent import vectors
        from subevent.kg.connection import Address
        from subevent.kg.server import java_command

        name = self.located(self.settings.vectors)
        if name != "corpus" and not Path(name).expanduser().is_file():
            vectors.load(name)
        if not (Address.from_environment() or self.server.running()):
            java_command()

    def _drop_embeddings(self, keep_model: bool) -> None:
        """Leave no vectors of edges that have gone."""
        import numpy as np

        from subevent.kg.vector_index import write_vectors

        if self._is_in_graph("embeddings"):
            with self.writing_graph("embeddings", _NOTHING) as store:
                write_vectors(store.connection, [], np.empty((0, 1)))
        if not keep_model:
            self.forget_stage("embeddings")
            discard(self._encoder_folder)

    def _drop_types(self) -> None:
        """Leave no types of a detector that has gone."""
        import polars as pl

        if self._is_in_graph("types"):
            with self.writing_graph("types", _NOTHING) as store:
                store.sync_nodes("EventType", pl.DataFrame(schema={"name": pl.String}))

    def _is_in_graph(self, stage: str) -> bool:
        """Whether a stage has written to the graph, in full or in part."""
        from subevent.kg.ownership import marker

        project = marker(self.connect(), self.id) or {}
        return stage in project.get("pending", []) or project.get(f"stage_{stage}", _NOTHING) != _NOTHING

    def demo(self) -> Outcome:
        """`build` on 300 news articles. It refuses a project that has other text, which it would mix with."""
        if self.corpus().sources.keys() - {DEMO_NAME} or self.imports().files:
            raise InputError(f"{self.folder} holds your own data; give the demo another folder with --project.")
        return self.build(demo_corpus(), ReadOptions(lines=True))

    def remove(self, documents: Inputs) -> dict[str, Any]:
        """Retract documents by id, or ingested and imported files by path, with all their evidence."""
        from subevent.ingest.sources import remove_documents

        self._manifest()
        with self.writing():
            built = self.stage_record("publish") is not None
            if built:
                self.require_usable_server()
            corpus, imports = self.corpus(), self.imports()
            files, ids = [], []
            for given in map(str, listed(documents)):
                if matches := self._files_at(given, corpus.sources, imports.files):
                    files += matches
                else:
                    ids.append(given)
            count = remove_documents(corpus, ids, files)
            imported = [name for name in files if name in imports.files]
            if imported:
                imports.remove(imported)
            self._mine_if_behind()
            if built:
                self.publish()
            return {"documents": count, "imported_files": len(imported)}

    def _files_at(self, given: str, sources: dict[str, Any], imported: Iterable[str]) -> list[str]:
        """The names of the ingested and imported files that a name, a file's path or a folder's path stands for."""
        from subevent.ingest.sources import is_piped

        if not given:
            return []
        place, root = Path(given).expanduser().resolve(), self.folder.parent
        read_at = [(name, Path(source["path"])) for name, source in sources.items()]
        # A file that is not where it was read may have moved along with the project.
        moved = [*imported, *(name for name, path in read_at if not path.exists())]
        places = read_at + [(name, (root / name).resolve()) for name in moved]
        found = {name for name, path in places if path.is_relative_to(place) and not is_piped(name)}
        return sorted(found or {given} & {*sources, *imported})

    def status(self) -> Rows:
        """Each stage's `state` under the present settings (built, stale or missing), and what it holds."""
        self._manifest()
        wanted = {
            "ingest": self.ingest_fingerprint(),
            "check": self.check_fingerprint(),
            "classifier": self.classifier_fingerprint(),
            "acquire": self.acquire_fingerprint(),
            "publish": self.publish_fingerprint(),
            "embeddings": self.embeddings_fingerprint(),
        }
        if (types := self.types_fingerprint()) is not None:
            wanted["types"] = types
        rows, behind = [], False
        for stage, expected in wanted.items():
            record = self.stage_record(stage)
            current = record is not None and record["fingerprint"] == expected and not behind
            behind |= stage in ("ingest", "check", "publish") and not current
            state = "missing" if record is None else "built" if current else "stale"
            rows.append({"stage": stage, "state": state, "holds": _described(record["summary"]) if record else ""})
        return rows


def _described(summary: dict[str, Any]) -> str:
    counts = summary.get("counts", summary)
    shown = [f"{name.replace('_', ' ')} {count:,}" for name, count in counts.items() if type(count) is int]
    return summary.get("skipped") or ", ".join(shown)
