"""How the user's verdicts enter the keys of the stages that train models."""

from subevent.tables import content_digest
from subevent.workspace import Workspace
from subevent.workspace.contents import stored_verdicts

VERDICTS_PER_TRAINING = 20
"""A model learns from all verdicts whenever it is trained, but verdicts alone make it stale only in such batches."""


def verdict_batches(workspace: Workspace) -> int:
    return len(stored_verdicts(workspace)) // VERDICTS_PER_TRAINING


def verdicts_digest(workspace: Workspace) -> str:
    return content_digest(stored_verdicts(workspace))
