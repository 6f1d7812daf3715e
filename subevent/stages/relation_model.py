"""Training a relation model for `annotate`. It needs the user's annotated corpus, so `build` never does."""

from pathlib import Path

from subevent.errors import InputError, ProjectError
from subevent.experiments.relations.cross_validation import Experiment
from subevent.files import replacing
from subevent.models.embeddings.encoder import Encoder, load_encoder
from subevent.models.relations.knowledge import BASE
from subevent.models.relations.model import RelationModel, refuse_newer_model
from subevent.stages.base import Job, ModelStage, Result, Run
from subevent.workspace import Workspace
from subevent.workspace.contents import relation_folder
from subevent.workspace.upgrade import TRAINING_RECORD

_KNOWLEDGE = "knowledge"
"""The folder, within a model's, for its copy of the encoder that it was trained with."""


class TrainedRelations(Result, frozen=True):
    relation: str
    dataset: str
    system: str
    documents: int
    pairs: int


class RelationTraining(ModelStage[TrainedRelations]):
    version = 1
    result_type = TrainedRelations

    def __init__(self, experiment: Experiment, system: str) -> None:
        self.name = f"relations-{experiment.task.relation}"
        self._experiment, self._system = experiment, system

    def inputs(self, workspace: Workspace) -> object:
        return self._experiment.fingerprint(self._system, workspace.settings.seed)

    def stored_run(self, workspace: Workspace) -> Run[TrainedRelations] | None:
        folder = relation_folder(workspace, self._experiment.task.relation)
        refuse_newer_model(folder)
        try:
            load_relation_model(folder)
        except (ProjectError, InputError):
            return None
        return self.read_run(folder / TRAINING_RECORD)

    def run(self, job: Job) -> TrainedRelations:
        experiment, task, system = self._experiment, self._experiment.task, self._system
        model, _ = experiment.fit(experiment.examples(system), task.split(None), system, job.workspace.settings.seed)
        result = TrainedRelations(
            relation=task.relation,
            dataset=task.dataset,
            system=system,
            documents=len(task.documents),
            pairs=sum(map(len, task.instances)),
        )
        with replacing(relation_folder(job.workspace, task.relation)) as scratch:
            model.save(scratch)
            if experiment.knowledge:
                experiment.knowledge.copy_to(scratch / _KNOWLEDGE)
            self.write_training_record(job, scratch, result)
        return result


def load_relation_model(folder: Path) -> tuple[RelationModel, Encoder | None]:
    """Return a stored model with the knowledge that it was trained with."""
    model = RelationModel.load(folder)
    return model, None if model.design.system == BASE else load_encoder(folder / _KNOWLEDGE)
