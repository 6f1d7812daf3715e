"""Training the typed event detector (the second paper). It needs the user's annotated corpus, so `build` never does."""

from pathlib import Path

from pydantic import Field

from subevent import progress
from subevent.errors import InputError
from subevent.experiments.detection.datasets import read_dataset
from subevent.files import file_fingerprint, fingerprint, replacing
from subevent.ingest.parser import load_parser
from subevent.models.common.hub import absolute_name, encoder_stamp
from subevent.models.common.storage import DamagedModel
from subevent.models.detector import folder, neighbours
from subevent.models.detector.cameo import CameoCoder
from subevent.models.detector.context import TrainingSentence
from subevent.models.detector.detector import Detector
from subevent.models.detector.dictionary import Dictionary, read_dictionary
from subevent.models.detector.expansion import TriggerSources
from subevent.models.detector.records import Annotated
from subevent.models.detector.review import Review, read_review, write_review
from subevent.models.detector.training import parsed, train
from subevent.models.embeddings.encoder import encoder_path, load_encoder
from subevent.settings.detector import DetectorSettings
from subevent.stages.base import Job, ModelStage, Result, Run
from subevent.stages.encoder import encoder_folder
from subevent.stages.event_types import detector_folder
from subevent.workspace import PathLike, Workspace
from subevent.workspace.contents import ingest_settings, word_vectors, word_vectors_stamp
from subevent.workspace.folder import TRIGGER_REVIEW
from subevent.workspace.upgrade import TRAINING_RECORD


class TrainedDetector(Result, frozen=True):
    inputs: dict[str, str]
    """The `path`, `dataset`, `split` and `dictionary` that it was trained on, as far as they were given."""
    examples: str
    """A fingerprint of all that its encoder's weights depend on."""
    sizes: dict[str, int] = Field(alias="counts")


class DetectorTraining(ModelStage[TrainedDetector]):
    name = "detector"
    version = 1
    result_type = TrainedDetector

    def __init__(self, workspace: Workspace, inputs: dict[str, str]) -> None:
        """Read the inputs. With none, they are those of the stored detector."""
        recorded = self.read_run(detector_folder(workspace) / TRAINING_RECORD)
        self._given = inputs or (recorded.result.inputs if recorded and recorded.result else {})
        if not self._given:
            raise InputError("Give an annotated corpus with --dataset NAME, a --dictionary FILE, or both.")
        self._dictionary = optional_dictionary(self._given.get("dictionary"))
        self._sentences: list[Annotated] = []
        if "path" in self._given:
            corpus = read_dataset(self._given["path"], self._given["dataset"], self._given.get("split"))
            self._sentences = corpus.training or corpus.test
            if not any(sentence.events for sentence in self._sentences):
                raise InputError(
                    f"The training part of {self._given['path']} has no events; check its files and split."
                )

    def inputs(self, workspace: Workspace) -> object:
        dictionary = self._dictionary and file_fingerprint(Path(self._given["dictionary"]))
        return self._given, self._examples_fingerprint(workspace), dictionary, self._review(workspace).edits

    def settings(self, workspace: Workspace) -> object:
        embeddings = _embeddings_folder(workspace)
        weights = [file_fingerprint(file) for file in sorted(embeddings.glob("*.safetensors"))] if embeddings else []
        return self._sentences and (workspace.settings.detector.model_dump(), word_vectors_stamp(workspace), weights)

    def stored_run(self, workspace: Workspace) -> Run[TrainedDetector] | None:
        if _stored_detector(workspace) is None or (
            self._sentences and not (workspace.folder / TRIGGER_REVIEW).exists()
        ):
            return None
        return self.read_run(detector_folder(workspace) / TRAINING_RECORD)

    def run(self, job: Job) -> TrainedDetector:
        detector, counts = self._fit(job.workspace)
        result = TrainedDetector(inputs=self._given, examples=self._examples_fingerprint(job.workspace), counts=counts)
        with replacing(detector_folder(job.workspace)) as scratch:
            folder.write(scratch, detector)
            self.write_training_record(job, scratch, result)
        return result

    def _fit(self, workspace: Workspace) -> tuple[Detector | CameoCoder, dict[str, int]]:
        if self._dictionary and not self._sentences:
            verbs, patterns = (sum(map(len, part)) for part in zip(*self._dictionary.entries, strict=True))
            return CameoCoder(self._dictionary), {"verbs": verbs, "patterns": patterns}
        edits, earlier = self._review(workspace).edits, self.read_run(detector_folder(workspace) / TRAINING_RECORD)
        same_examples = earlier and earlier.result and earlier.result.examples == self._examples_fingerprint(workspace)
        encoder = getattr(_stored_detector(workspace), "encoder", None) if same_examples else None
        known = knowledge(workspace, self._dictionary, edits)
        detector, candidates = train(examples(workspace, self._sentences), known, detector_settings(workspace), encoder)
        path = workspace.folder / TRIGGER_REVIEW
        write_review(path, candidates, self._review(workspace))  # read again, as the user may have saved it meanwhile
        progress.log.info("To correct the new triggers, edit %s and run `subevent train detector`.", path)
        return detector, {
            "sentences": len(self._sentences),
            "triggers": sum(len(sentence.events) for sentence in self._sentences),
            "patterns": len(list(detector.baseline.patterns)),
            "candidates": len(candidates),
            "new_triggers": len(detector.imported.by_anchor),
            "edits": len(edits),
        }

    def _review(self, workspace: Workspace) -> Review:
        path = workspace.folder / TRIGGER_REVIEW
        return optional_review(path if self._sentences and path.exists() else None, self._sentences)

    def _examples_fingerprint(self, workspace: Workspace) -> str:
        encoder = detector_settings(workspace).encoder
        stamp = encoder and encoder_stamp(encoder)
        return fingerprint(sorted(map(str, self._sentences)), workspace.settings.ingest.parser, stamp)


def detector_settings(workspace: Workspace) -> DetectorSettings:
    """Return the `[detector]` settings with an encoder's folder in full, since the detector is used from anywhere."""
    encoder = workspace.resolve(workspace.settings.detector.encoder)
    return workspace.settings.detector.changed(encoder=encoder and absolute_name(encoder))


def examples(workspace: Workspace, sentences: list[Annotated]) -> list[TrainingSentence]:
    return parsed(sentences, load_parser(ingest_settings(workspace).parser), workspace.settings.detector.names)


def knowledge(workspace: Workspace, dictionary: Dictionary | None, edits: dict[str, str]) -> TriggerSources:
    """Return all that proposes new triggers."""
    spaces = {"wordnet": neighbours.wordnet_space, "vectors": neighbours.vector_space(word_vectors(workspace))}
    if embeddings := _embeddings_folder(workspace):
        spaces["embeddings"] = neighbours.embedding_space(load_encoder(embeddings).encode)
    return TriggerSources(spaces, dictionary, edits)


def optional_dictionary(path: PathLike | None) -> Dictionary | None:
    return None if path is None else read_dictionary(Path(path).expanduser())


def optional_review(path: Path | None, sentences: list[Annotated]) -> Review:
    types = {event.type for sentence in sentences for event in sentence.events}
    return Review() if path is None else read_review(path, types)


def _stored_detector(workspace: Workspace) -> Detector | CameoCoder | None:
    try:
        return folder.read(detector_folder(workspace))
    except DamagedModel:
        return None


def _embeddings_folder(workspace: Workspace) -> Path | None:
    chosen = workspace.settings.detector
    if "embeddings" not in chosen.neighbours:
        return None
    if chosen.embeddings:
        return encoder_path(workspace.resolve(chosen.embeddings))
    return encoder_folder(workspace) if encoder_folder(workspace).is_dir() else None
