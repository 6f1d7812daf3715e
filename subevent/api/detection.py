"""Training, applying and scoring the typed event detector."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from subevent import progress
from subevent.api.embedding_stage import EmbeddingStage
from subevent.api.ingesting import Ingesting
from subevent.api.workspace import PathLike, Rows
from subevent.errors import InputError
from subevent.files import file_fingerprint, fingerprint, replacing

if TYPE_CHECKING:
    from subevent.ingest.parser import Parser
    from subevent.ingest.tokens import Parse
    from subevent.kg.store import Store
    from subevent.models.detector.cameo import CameoCoder
    from subevent.models.detector.context import Example
    from subevent.models.detector.detector import Detector
    from subevent.models.detector.dictionary import Dictionary
    from subevent.models.detector.expansion import Knowledge
    from subevent.models.detector.records import Annotated, Detection
    from subevent.models.detector.review import Review
    from subevent.settings.detector import DetectorSettings

STAGE, TYPES = "detector", "types"
REVIEW_FILE = "trigger-review.csv"
_METHOD = 1
"""Raised when the same inputs and settings would give another detector."""


class Detecting(Ingesting, EmbeddingStage):
    @property
    def _detector_folder(self) -> Path:
        return self.folder / "models" / STAGE

    def train_detector(
        self,
        path: PathLike | None = None,
        dataset: str | None = None,
        dictionary: PathLike | None = None,
        split: PathLike | None = None,
    ) -> dict[str, Any]:
        """Train on an annotated corpus, expanded by a dictionary if one is given, and type the graph's events.

        A dictionary alone gives CAMEO classes. With no arguments, the last inputs are read again, with the review file.
        """
        files = {"path": path, "dictionary": dictionary, "split": split}
        inputs = {name: str(Path(file).expanduser().resolve()) for name, file in files.items() if file is not None}
        if (path is None) != (dataset is None) or (split is not None and path is None):
            raise InputError("A corpus needs both its path and --dataset NAME, such as minion or ace.")
        with self.writing():
            record = self.stage_record(STAGE)
            inputs |= {"dataset": dataset} if dataset else {}
            inputs = inputs or (record["summary"]["inputs"] if record else {})
            if not inputs:
                raise InputError("Give an annotated corpus with --dataset NAME, a --dictionary FILE, or both.")
            summary = self._train_detector(inputs)
            if self._has_graph():
                summary |= self.type_events()
            return summary

    def evaluate_detection(
        self,
        path: PathLike,
        dataset: str,
        dictionary: PathLike | None = None,
        split: PathLike | None = None,
        review: PathLike | None = None,
    ) -> Rows:
        """Train on a corpus's training part and score on its test part. It needs no project and writes nothing.

        The choice of new triggers is the automatic one, unless an edited `review` file is given.
        """
        from subevent.experiments.detection import protocol
        from subevent.experiments.detection.datasets import read_dataset
        from subevent.models.detector.training import train

        corpus = read_dataset(path, dataset, split).with_test_part()
        edits = _review(Path(review).expanduser() if review else None, corpus.training).edits
        knowledge = self._knowledge(_dictionary(dictionary), edits)
        training, test = self._examples(corpus.training), self._examples(corpus.test)
        detector, _ = train(training, knowledge, self._detector_settings())
        return protocol.evaluate(detector, training, test, self.settings.seed)

    def detect_types(self, parses: "list[Parse]") -> "list[list[Detection]] | None":
        """The typed triggers of each sentence; None if the project has no detector."""
        trained = self.stage_fingerprint(STAGE)
        if trained is None:
            return None
        from subevent.models.detector.context import Context
        from subevent.models.detector.evidence import loaded

        detector = loaded(self._detector_folder, trained)
        if detector.needs_names:
            self._detection_parser().recognise_names([parse for parse in parses if parse.names is None])
        return detector.detect([Context(parse, names=detector.needs_names) for parse in parses])

    def types_fingerprint(self) -> str | None:
        """What the graph's event types depend on; None if the project has no detector."""
        trained = self.stage_fingerprint(STAGE)
        return trained and fingerprint(trained, self.stage_fingerprint("publish"))

    def type_events(self) -> dict[str, Any]:
        """Link each event in the graph to its type, if the project has a detector. Returns the counts."""
        wanted = self.types_fingerprint()
        if wanted is None:
            return {}
        from subevent.kg.store import Store

        with self.writing():
            store = Store(self.graph(ignoring=TYPES))
            if wanted != self.graph_stamp(TYPES) or wanted != self.stage_fingerprint(TYPES):
                self.record_stage(TYPES, wanted, self._write_types(self._event_types(store), wanted))
            return dict((self.stage_record(TYPES) or {})["summary"])

    def _event_types(self, store: "Store") -> dict[str, str]:
        import polars as pl

        from subevent.models.detector.evidence import CITATIONS, event_types

        edges = pl.concat(store.edges(kind, CITATIONS) for kind in ("HAS_SUBEVENT", "BEFORE", "CAUSES"))
        detector = self._detector_folder, str(self.stage_fingerprint(STAGE))
        phrases = store.nodes("Event")["phrase"].to_list()
        with self.shards() as shards:
            return event_types(*detector, phrases, edges, self.corpus(), self.ingest_settings.parser, shards)

    def _write_types(self, types: dict[str, str], stamp: str) -> dict[str, Any]:
        import polars as pl

        edges = pl.DataFrame(list(types.items()), {"source": pl.String, "target": pl.String}, orient="row")
        names = edges.select(name="target").unique().sort("name")
        with self.writing_graph(TYPES, stamp) as store:
            store.sync_nodes("EventType", names)
            store.sync_edges("OF_TYPE", edges)
        return {"typed_events": len(edges), "event_types": len(names)}

    def _has_graph(self) -> bool:
        """Without starting a server to ask."""
        return self.stage_record("publish") is not None

    def _train_detector(self, inputs: dict[str, str]) -> dict[str, Any]:
        from subevent.experiments.detection.datasets import read_dataset
        from subevent.models.detector import folder

        dictionary, review_file = _dictionary(inputs.get("dictionary")), self.folder / REVIEW_FILE
        sentences = []
        if "path" in inputs:
            corpus = read_dataset(inputs["path"], inputs["dataset"], inputs.get("split"))
            sentences = corpus.training or corpus.test
            if not any(sentence.events for sentence in sentences):
                raise InputError(f"The training part of {inputs['path']} has no events; check its files and split.")
        review = _review(review_file if sentences and review_file.exists() else None, sentences)
        settings = self.settings
        examples_print = fingerprint(sorted(map(str, sentences)), settings.ingest.parser, self._encoder_stamp())
        wanted = fingerprint(
            _METHOD,
            examples_print,
            dictionary and file_fingerprint(Path(inputs["dictionary"])),
            sentences and (review.edits, settings.detector.model_dump(), self._spaces_fingerprint()),
        )
        record = self.stage_record(STAGE) or {"fingerprint": None, "summary": {}}
        try:
            stored = folder.read(self._detector_folder)
        except folder.Damaged:
            stored = None
        if stored and record["fingerprint"] == wanted and (review_file.exists() or not sentences):
            progress.log.info("The detector is up to date.")
            counts = record["summary"]["counts"]
        else:
            same_examples = record["summary"].get("examples") == examples_print
            detector, counts = self._fit_detector(sentences, dictionary, review, stored if same_examples else None)
            with replacing(self._detector_folder) as scratch:
                folder.write(scratch, detector)
                self.forget_stage(STAGE)
        self.record_stage(STAGE, wanted, {"inputs": inputs, "examples": examples_print, "counts": counts})
        return dict(counts)

    def _fit_detector(
        self, sentences: "list[Annotated]", dictionary: "Dictionary | None", review: "Review", earlier: object
    ) -> "tuple[Detector | CameoCoder, dict[str, int]]":
        """`earlier` was trained on the same sentences, so its encoder is kept."""
        from subevent.models.detector.cameo import CameoCoder
        from subevent.models.detector.review import write_review
        from subevent.models.detector.training import train

        if dictionary and not sentences:
            verbs, patterns = (sum(map(len, part)) for part in zip(*dictionary.entries, strict=True))
            return CameoCoder(dictionary), {"verbs": verbs, "patterns": patterns}
        knowledge, kept = self._knowledge(dictionary, review.edits), getattr(earlier, "encoder", None)
        detector, candidates = train(self._examples(sentences), knowledge, self._detector_settings(), kept)
        path = self.folder / REVIEW_FILE
        latest = _review(path if path.exists() else None, sentences)  # the user may have saved it meanwhile
        write_review(path, candidates, latest)
        progress.log.info("To correct the new triggers, edit %s and run `subevent train detector`.", path)
        return detector, {
            "sentences": len(sentences),
            "triggers": sum(len(sentence.events) for sentence in sentences),
            "patterns": len(list(detector.baseline.patterns)),
            "candidates": len(candidates),
            "new_triggers": len(detector.imported.by_anchor),
            "edits": len(review.edits),
        }

    def _detector_settings(self) -> "DetectorSettings":
        chosen = self.settings.detector
        if not chosen.encoder:  # patterns alone need no torch
            return chosen
        from subevent.models.relations.preparing import lasting_name

        return chosen.changed(encoder=lasting_name(self.located(chosen.encoder)))

    def _encoder_stamp(self) -> object:
        """A folder's name is not enough, since what it holds may change."""
        name = self._detector_settings().encoder
        if not name or not Path(name).is_dir():
            return name
        from subevent.models.relations.preparing import source_stamp

        return source_stamp(name)

    def _detection_parser(self) -> "Parser":
        from subevent.ingest.parser import load_parser

        return load_parser(self.located(self.settings.ingest.parser))

    def _examples(self, sentences: "list[Annotated]") -> "list[Example]":
        from subevent.models.detector.training import parsed

        return parsed(sentences, self._detection_parser(), self.settings.detector.names)

    def _embeddings_folder(self) -> Path | None:
        chosen = self.settings.detector
        if "embeddings" not in chosen.neighbours:
            return None
        if chosen.embeddings:
            return Path(self.located(chosen.embeddings)).expanduser()
        return self._encoder_folder if self.stage_record("embeddings") else None

    def _spaces_fingerprint(self) -> str:
        folder = self._embeddings_folder()
        weights = sorted(folder.glob("*.safetensors")) if folder else []
        return fingerprint(self.vectors_fingerprint(), list(map(file_fingerprint, weights)))

    def _knowledge(self, dictionary: "Dictionary | None", edits: dict[str, str]) -> "Knowledge":
        from subevent.models.detector import neighbours
        from subevent.models.detector.expansion import Knowledge
        from subevent.models.embeddings.encoder import load_encoder

        spaces = {"wordnet": neighbours.wordnet_space, "vectors": neighbours.vector_space(self.word_vectors())}
        if folder := self._embeddings_folder():
            spaces["embeddings"] = neighbours.embedding_space(load_encoder(folder).encode)
        return Knowledge(spaces, dictionary, edits)


def _dictionary(path: PathLike | None) -> "Dictionary | None":
    from subevent.models.detector.dictionary import read_dictionary

    return None if path is None else read_dictionary(Path(path).expanduser())


def _review(path: Path | None, sentences: "list[Annotated]") -> "Review":
    from subevent.models.detector.review import Review, read_review

    types = {event.type for sentence in sentences for event in sentence.events}
    return Review() if path is None else read_review(path, types)
