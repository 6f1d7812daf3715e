"""The stages that `build` runs and `status` shows, in order."""

from typing import Any

from subevent.errors import ProjectError
from subevent.stages import (
    acquire,
    check,
    classifier,
    embeddings,
    encoder,
    event_types,
    ingest,
    publish,
    statements,
    steps,
)
from subevent.stages.base import Stage
from subevent.stages.runner import Runner

STAGES: tuple[Stage[Any], ...] = (
    ingest.INGEST,
    statements.STATEMENTS,
    steps.STEPS,
    check.CHECK,
    classifier.CLASSIFIER,
    acquire.ACQUIRE,
    publish.PUBLISH,
    encoder.ENCODER,
    embeddings.EMBEDDINGS,
    event_types.TYPES,
)


def update_graph(runner: Runner) -> publish.Published:
    """Make the graph's events, edges and evidence match the project folder, without training anything."""
    return runner.update(publish.PUBLISH)


def require_graph(runner: Runner) -> None:
    """Catch up with the project's inputs, for a command that works on scored pairs and refuses to make the first."""
    if check.CHECK.last_run(runner.workspace) is None and not runner.workspace.database.holds_graph():
        raise ProjectError("This project has no scored pairs yet; run `subevent check` or `subevent build` first.")
    update_graph(runner)
