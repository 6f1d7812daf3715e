"""The only code that decides whether a stage is current, runs it, and records its run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import polars as pl

from subevent import progress
from subevent.errors import DamagedFile
from subevent.files import discard, file_fingerprint, write_json
from subevent.ingest.corpus import Corpus
from subevent.ingest.repair import repair
from subevent.kg import ownership
from subevent.stages.base import CannotRun, Job, ModelStage, R, Run, Stage
from subevent.tables import READ_ERRORS, is_readable
from subevent.workspace import Rows, Workspace
from subevent.workspace.contents import ingest_settings, open_corpus

T = TypeVar("T")

_EMPTIED = "nothing"
"""The graph's stamp for a stage whose part of it has been taken away."""


class Runner:
    """Runs stages under the writer's lock. Get one from `running`."""

    def __init__(self, workspace: Workspace, keep_models: bool = False) -> None:
        self.workspace, self.keep_models = workspace, keep_models

    def update(self, stage: Stage[R], force: bool = False) -> R:
        """Run a stage unless it is current, and return its result."""
        return self._update(stage, any_settings=False, force=force)

    def require(self, stage: Stage[R]) -> R:
        """Update a stage, but accept a result that was made from the present inputs under other settings.

        The stages that another needs are brought up to date this way, so that a command's flags affect only its own.
        A trained model records one fingerprint for both, so it follows the settings in force.
        """
        return self._update(stage, any_settings=True)

    def build(self, stages: Sequence[Stage[Any]]) -> None:
        """Update each stage in turn. One that cannot run is skipped, and what it made before is taken away."""
        for stage in stages:
            if not stage.applies(self.workspace):
                self._skip(stage, None)
                continue
            try:
                self.update(stage)
            except CannotRun as reason:
                self._skip(stage, str(reason))

    def erase_removed_text(self, stages: Sequence[Stage[Any]]) -> None:
        """Let each stage erase removed text from its files, which then still count as whole."""
        for stage in stages:
            run = stage.last_run(self.workspace) if stage.files else None
            was_whole = run is not None and _has_whole_files(self.workspace, run)
            self._discard_unreadable(stage, run)
            stage.erase_removed_text(self.workspace)
            if run and run.files and was_whole:
                self._record(stage, replace(run, files=self._written(stage)))

    def repairing(self, work: Callable[[], T]) -> T:
        """Do some work on the corpus. If it trips over a damaged table, mend or name that, and start again."""
        try:
            return work()
        except (*READ_ERRORS, DamagedFile):
            if not repair(open_corpus(self.workspace), ingest_settings(self.workspace).parser):
                raise
        return work()

    def _update(self, stage: Stage[R], any_settings: bool, force: bool = False) -> R:
        for needed in stage.needs:
            self.require(needed)
        for used in stage.uses:
            run = used.last_run(self.workspace)
            self._discard_unreadable(used, run)
            if run and not _has_whole_files(self.workspace, run):
                Runner(self.workspace, keep_models=True).build([used])
        inputs, wanted = stage.fingerprints(self.workspace)
        if self.keep_models and isinstance(stage, ModelStage):
            kept = stage.stored_run(self.workspace)
            if kept and kept.result:
                discard(stage.record_path(self.workspace))
                return kept.result
        run = stage.last_run(self.workspace)
        if run and not force and (run.fingerprint == wanted or (any_settings and run.inputs == inputs)):
            if run.skipped:
                raise CannotRun(run.skipped)
            if run.result and _has_whole_files(self.workspace, run) and self._is_in_graph(stage, run):
                return run.result
        result = self.repairing(lambda: stage.run(Job(self.workspace, stage.name, wanted, self.keep_models)))
        if isinstance(stage, ModelStage):
            discard(stage.record_path(self.workspace))
        else:
            self._record(stage, Run(wanted, result, inputs, self._written(stage)))
        return result

    def _skip(self, stage: Stage[Any], reason: str | None) -> None:
        if not stage.writes_graph or self._has_written_graph(stage):
            stage.clear(Job(self.workspace, stage.name, _EMPTIED))
        if reason is None:
            discard(stage.record_path(self.workspace))
            return
        if not any((run := each.last_run(self.workspace)) and run.skipped for each in stage.needs):
            progress.log.info("Going on without the %s. %s", stage.name, reason)
        inputs, wanted = stage.fingerprints(self.workspace)
        self._record(stage, Run(wanted, None, inputs, skipped=reason))

    def _discard_unreadable(self, stage: Stage[Any], run: Run[Any] | None) -> None:
        """Delete a stage's damaged tables. They are opened only if its record does not show them to be whole."""
        if not (run and run.files and _has_whole_files(self.workspace, run)):
            for path in (self.workspace.folder / name for name in stage.files):
                if path.suffix == ".parquet" and not is_readable(path):
                    discard(path)

    def _is_in_graph(self, stage: Stage[Any], run: Run[Any]) -> bool:
        if not stage.writes_graph:
            return True
        database = self.workspace.database
        return ownership.intact_stamp(database.connect(), database.project_id(), stage.name) == run.fingerprint

    def _has_written_graph(self, stage: Stage[Any]) -> bool:
        """Return whether the graph holds something of a stage's, in full or in part."""
        database = self.workspace.database
        marker = ownership.marker(database.connect(), database.project_id()) or {}
        return stage.name in marker.get("pending", []) or marker.get(f"stage_{stage.name}", _EMPTIED) != _EMPTIED

    def _written(self, stage: Stage[Any]) -> dict[str, str]:
        paths = {name: self.workspace.folder / name for name in stage.files}
        return {name: _file_digest(path) for name, path in paths.items() if path.exists()}

    def _record(self, stage: Stage[Any], run: Run[Any]) -> None:
        summary = run.result.model_dump(mode="json") if run.result else {}
        record = {name: value for name, value in vars(run).items() if name != "result"}
        write_json(stage.record_path(self.workspace), record | {"summary": summary})


@contextmanager
def running(workspace: Workspace, keep_models: bool = False) -> Iterator[Runner]:
    """Take the writer's lock, and yield a runner. `keep_models` reuses trained models that are out of date."""
    with workspace.writing():
        yield Runner(workspace, keep_models)


def whole_corpus(workspace: Workspace) -> Corpus:
    """Return the corpus to a command that reads it outside a stage. A missing or cut table is first mended or named."""

    def opened() -> Corpus:
        corpus = open_corpus(workspace)
        pl.collect_all(table.select(pl.len()) for table in (corpus.documents(), corpus.sentences()))
        return corpus

    try:
        return opened()
    except READ_ERRORS:
        with running(workspace) as runner:
            return runner.repairing(opened)


def status(workspace: Workspace, stages: Sequence[Stage[Any]]) -> Rows:
    """Return each stage's state and what it holds, without changing anything or asking the database."""
    states: dict[str, str] = {}

    def state(stage: Stage[Any]) -> str:
        if stage.name not in states:
            run = stage.last_run(workspace)
            is_current = (
                run is not None
                and all(state(needed) == "built" for needed in stage.needs)
                and _has_whole_files(workspace, run)
                and run.fingerprint == stage.fingerprints(workspace)[1]
            )
            states[stage.name] = "built" if is_current else "stale" if run else "missing"
        return states[stage.name]

    return [
        {"stage": stage.name, "state": state(stage), "holds": _described(stage.last_run(workspace))}
        for stage in stages
        if stage.applies(workspace)
    ]


def _described(run: Run[Any] | None) -> str:
    if run and run.skipped:
        return f"skipped: {run.skipped.partition(';')[0].removesuffix('.')}"
    counts = run.result.counts() if run and run.result else {}
    return ", ".join(f"{name.replace('_', ' ')} {count:,}" for name, count in counts.items())


def _has_whole_files(workspace: Workspace, run: Run[Any]) -> bool:
    paths = {workspace.folder / name: digest for name, digest in run.files.items()}
    return all(path.is_file() and _file_digest(path) == digest for path, digest in paths.items())


def _file_digest(path: Path) -> str:
    details = path.stat()
    return _digest_of_version(path, details.st_ino, details.st_size, details.st_ctime_ns)


@lru_cache(maxsize=256)
def _digest_of_version(path: Path, *_version: int) -> str:
    return file_fingerprint(path)
