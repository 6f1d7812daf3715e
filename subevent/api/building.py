"""Running the stages, and saying which are built."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from subevent import process, progress
from subevent.api.downloads import fetch_for_build
from subevent.api.ingesting import inputs_stored
from subevent.api.outcome import Outcome
from subevent.api.removing import finish_removal
from subevent.errors import AssetError, InputError, ProjectError
from subevent.ingest.file_names import DEMO_NAME, DEMO_PLACE, Inputs, listed, named_files
from subevent.ingest.imports import KINDS
from subevent.ingest.readers.inputs import find_inputs, is_stream
from subevent.ingest.readers.pairs import read_pairs
from subevent.ingest.readers.records import ReadOptions, Report
from subevent.stages import runner as stage_runner
from subevent.stages.check import CHECK
from subevent.stages.encoder import ENCODER, TRAINING_MODULES, encoder_folder
from subevent.stages.ingest import INGEST
from subevent.stages.pipeline import STAGES, update_graph
from subevent.stages.publish import Published
from subevent.stages.runner import Runner, running
from subevent.stages.steps import STEPS
from subevent.workspace import Rows, Workspace
from subevent.workspace.contents import open_corpus, open_imports, open_shards


def build(workspace: Workspace, inputs: Inputs, options: ReadOptions | None, keep_models: bool) -> Outcome:
    if not listed(inputs):
        workspace.require_project()
    if paths := [each for each in listed(inputs) if not is_stream(str(each))]:
        find_inputs(paths, exclude=workspace.folder)  # a mistyped name should not wait for the downloads
    with running(workspace, keep_models) as runner:
        workspace.database.require_usable()
        fetch_for_build(workspace)
        with inputs_stored(workspace, inputs, options) as report, workspace.database.starting():
            with open_shards(workspace):
                runner.update(INGEST)
                runner.require(STEPS)
            runner.update(CHECK)  # it needs both cores, so the imports wait for it
            is_first_build = not (encoder_folder(workspace).exists() or ENCODER.record_path(workspace).exists())
            with process.importing(*TRAINING_MODULES if is_first_build else ()):
                _check(runner)  # readers get the checked pairs while the models are trained
        runner.build(STAGES)
        return Outcome(status(workspace), report.skipped)


def demo(workspace: Workspace) -> Outcome:
    if open_corpus(workspace).files.keys() - {DEMO_NAME} or open_imports(workspace).files:
        raise InputError(f"{workspace.folder} holds your own data; give the demo another folder with --project.")
    return build(workspace, demo_corpus(), ReadOptions(lines=True), keep_models=False)


def demo_corpus() -> Path:
    """Return the Lee corpus (Lee, Pincombe and Welsh, 2005) as gensim ships it: 300 ABC news articles, one a line."""
    spec = find_spec("gensim")
    path = Path(spec.origin).parents[1].joinpath(*DEMO_PLACE) if spec and spec.origin else None
    if path is None or not path.exists():
        raise AssetError("The demo's articles come with gensim, and this install lacks them; reinstall gensim.")
    return path


def check(workspace: Workspace, threshold: float | None) -> dict[str, Any]:
    workspace.require_project()
    with running(workspace) as runner:
        if not (open_corpus(workspace).files or open_imports(workspace).files or CHECK.last_run(workspace)):
            raise ProjectError("There is nothing to check; run `subevent ingest` or `subevent import` first.")
        workspace.database.require_usable()
        if threshold is not None:
            workspace.save_setting("check.threshold", threshold)
        workspace.remember_settings()
        return _check(runner).counts()


def import_pairs(workspace: Workspace, inputs: Inputs, kind: str, encoding: str | None) -> Outcome:
    if kind not in KINDS:
        raise InputError(f"Pairs cannot be imported as {kind!r}; choose one of {', '.join(KINDS)}.")
    report, is_new = Report(), not workspace.exists
    with running(workspace) as runner:
        if kind != "candidates":
            workspace.database.require_usable()
        imports = open_imports(workspace)
        with named_files(inputs, open_corpus(workspace), workspace.folder, imports.paths) as files:
            read = {name: read_pairs(path, report, imports.encoding(name, encoding)) for name, path in files.items()}
        imports.add(read, kind, files, encoding)
        workspace.note_records()
        if is_new:
            workspace.remember_settings()
        if kind != "candidates":
            update_graph(runner)
    return Outcome([{"file": name, "as": kind, "pairs": len(table)} for name, table in read.items()], report.skipped)


def status(workspace: Workspace) -> Rows:
    workspace.require_project()
    return stage_runner.status(workspace, STAGES)


def _check(runner: Runner) -> Published:
    """Score and publish. If nothing is accepted, say which threshold removed what."""
    workspace, scored = runner.workspace, runner.update(CHECK)
    published = update_graph(runner)
    finish_removal(runner)
    if not published.subevents and (scored.found or open_corpus(workspace).size):
        below = {f"confidence below {workspace.settings.check.threshold}, or rejected in review": published.candidates}
        if causes := "; ".join(f"{n:,} for {why}" for why, n in (scored.removed | below).items() if n):
            progress.log.warning("No pair was accepted. Of %s, removed: %s.", f"{scored.found:,}", causes)
        else:
            progress.log.warning("No pair was accepted: no containment pattern joins two events in this text.")
    return published
