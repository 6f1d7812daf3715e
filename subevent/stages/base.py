"""What a stage declares, and the record of its last run."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from subevent.errors import DamagedFile, ProjectError
from subevent.files import fingerprint, read_record, write_json
from subevent.kg.sync import Sync
from subevent.workspace import Workspace
from subevent.workspace.upgrade import TRAINING_RECORD


class CannotRun(ProjectError):
    """A stage has too little to work on. `build` goes on without it, and a command that asks for it fails."""


class Result(BaseModel, frozen=True, defer_build=True):
    """What a stage reports of its run."""

    def counts(self) -> dict[str, int]:
        """Return the figures that `status` shows."""
        return {name: value for name, value in self if type(value) is int}


R = TypeVar("R", bound=Result)


@dataclass(frozen=True)
class Run(Generic[R]):
    """A finished run of a stage."""

    fingerprint: str
    """A fingerprint of its code version, inputs and settings."""
    result: R | None
    """None if the stage was skipped, or if an earlier release ran it and recorded another kind of result."""
    inputs: str = ""
    """The same fingerprint without the settings."""
    files: dict[str, str] = field(default_factory=dict)
    """The fingerprint of each file that it wrote, by its path in the project folder."""
    skipped: str | None = None
    """The reason why it could not run."""


@dataclass(frozen=True)
class Job:
    """What the runner gives to a stage that is to run."""

    workspace: Workspace
    stage: str
    fingerprint: str
    keep_models: bool = False

    @contextmanager
    def writing_graph(self) -> Iterator[Sync]:
        """Write to the graph, which readers find incomplete until the block ends well."""
        with self.workspace.database.stage_writes(self.stage, self.fingerprint) as connection:
            self.workspace.remember_settings(["namespace"])
            yield Sync(connection, self.workspace.folder / "derived" / "ledger")


class Stage(ABC, Generic[R]):
    """One step of a build. It says what it reads and writes, and leaves it to the runner to decide when to run."""

    name: str
    version: int
    """Increase this when a code change alters what the stage makes of the same inputs and settings."""
    result_type: type[R]
    needs: tuple["Stage[Any]", ...] = ()
    """The stages whose outputs it reads. The runner brings them up to date first."""
    uses: tuple["Stage[Any]", ...] = ()
    """The stages whose outputs it reads if there are any. The runner remakes those only if they are damaged."""
    files: tuple[str, ...] = ()
    """The files that it writes, by their paths in the project folder."""
    writes_graph: bool = False
    """Whether it has to run again when the database in use lacks what it wrote."""

    @abstractmethod
    def inputs(self, workspace: Workspace) -> object:
        """Return JSON-like values that change exactly when the data that the stage reads does."""

    def settings(self, workspace: Workspace) -> object:
        """Return the settings that affect the stage's output."""
        return None

    @abstractmethod
    def run(self, job: Job) -> R:
        """Do the work, or raise `CannotRun` before changing anything."""

    def applies(self, workspace: Workspace) -> bool:
        """Return whether the project has this stage at all."""
        return True

    def clear(self, job: Job) -> None:
        """Take away what earlier runs made, as the stage no longer applies or cannot run."""
        return

    def erase_removed_text(self, workspace: Workspace) -> None:
        """Erase what the stage's files hold of documents that were just removed, if it may not run again soon."""
        return

    def fingerprints(self, workspace: Workspace) -> tuple[str, str]:
        """Return what `Run.inputs` and `Run.fingerprint` would be if the stage ran now."""
        inputs = fingerprint(self.name, self.version, self.inputs(workspace))
        return inputs, fingerprint(inputs, self.settings(workspace))

    def record_path(self, workspace: Workspace) -> Path:
        return workspace.folder / "stages" / f"{self.name}.json"

    def last_run(self, workspace: Workspace) -> Run[R] | None:
        """Return the last finished run. With its record missing or damaged there is none, and the stage runs again."""
        return self.read_run(self.record_path(workspace))

    def read_run(self, path: Path) -> Run[R] | None:
        try:
            record = read_record(path, fingerprint=str, summary=dict)
        except DamagedFile:
            return None
        try:
            result = None if record.get("skipped") else self.result_type.model_validate(record["summary"])
        except ValidationError:
            result = None
        return Run(
            record["fingerprint"], result, record.get("inputs", ""), record.get("files", {}), record.get("skipped")
        )

    def last_result(self, workspace: Workspace) -> R | None:
        run = self.last_run(workspace)
        return run.result if run else None

    def result(self, workspace: Workspace) -> R:
        """Return the result of a stage that is among the caller's `needs`, and so has run."""
        result = self.last_result(workspace)
        if result is None:
            raise ProjectError(f"The stage {self.name} has not run; run `subevent build`.")
        return result

    def output(self, workspace: Workspace, *files: str) -> object:
        """Return the fingerprints of the files that the stage wrote, or of some of them, for another's `inputs`."""
        run = self.last_run(workspace)
        return run and [run.files.get(name) for name in files or self.files]


class ModelStage(Stage[R]):
    """A stage that trains a model. The model's folder records its run, so that it outlives `stages/`.

    `--keep-models` keeps such a stage's model even if it is out of date.
    """

    @abstractmethod
    def stored_run(self, workspace: Workspace) -> Run[R] | None:
        """Return the run that the stored model came from, or None if the model is missing or damaged."""

    def write_training_record(self, job: Job, folder: Path, result: R) -> None:
        """Record a run in a model's folder, for a model whose own manifest has no place for it."""
        write_json(
            folder / TRAINING_RECORD,
            {"fingerprint": job.fingerprint, "summary": result.model_dump(mode="json", by_alias=True)},
        )

    def last_run(self, workspace: Workspace) -> Run[R] | None:
        recorded = super().last_run(workspace)
        return recorded if recorded and recorded.skipped else self.stored_run(workspace)
