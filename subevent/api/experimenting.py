"""What the downstream experiments share: the knowledge that they use, and the reports that they write."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from subevent import progress
from subevent.api.outputs import output_path
from subevent.errors import InputError
from subevent.experiments.reports import ExperimentReport, require_report_name, write_report
from subevent.models.embeddings.encoder import SHIPPED, encoder_path
from subevent.models.embeddings.knowledge_source import KnowledgeSource
from subevent.stages.encoder import encoder_folder
from subevent.workspace import PathLike, Rows, Workspace

KNOWLEDGE_HINT = f"pass --knowledge with `{SHIPPED}` or an exported encoder, or run `subevent train embeddings`"


def knowledge_source(workspace: Workspace, folder: PathLike | None) -> KnowledgeSource | None:
    """Return the encoder in `folder`, else the project's own, else none. `shipped` names the shipped encoder."""
    if folder is not None:
        return KnowledgeSource(encoder_path(folder))
    return KnowledgeSource(encoder_folder(workspace)) if encoder_folder(workspace).is_dir() else None


def runnable_systems(
    asked: Sequence[str], offered: Sequence[str], knowledge: KnowledgeSource | None, self_sufficient: Iterable[str] = ()
) -> list[str]:
    """Return the systems asked for, or else all that can run.

    The first on offer needs no knowledge, nor do the `self_sufficient` ones.
    """
    if unknown := set(asked) - set(offered):
        raise InputError(f"There is no system {min(unknown)!r}; choose from {', '.join(offered)}.")
    if knowledge is None and (needy := set(asked) - {offered[0], *self_sufficient}):
        raise InputError(f"The system {min(needy)} needs subevent knowledge; {KNOWLEDGE_HINT}.")
    if knowledge is None and not asked:
        progress.log.warning("Running only %s, as there is no subevent knowledge; %s.", offered[0], KNOWLEDGE_HINT)
        return [offered[0]]
    return [system for system in offered if system in (asked or offered)]


def experiment_output(workspace: Workspace, output: PathLike, *inputs: PathLike | None) -> Path:
    """Return an output's path, unless it would replace a file among `inputs`, or one in a folder among them."""
    path = output_path(workspace, output)
    for given in inputs:
        read = Path(given).expanduser().resolve() if given is not None else None
        if read and (read.is_relative_to(path) or (path.exists() and path.is_relative_to(read))):
            raise InputError(f"{output} is among this command's inputs; choose another place.")
    return path


def report_paths(workspace: Workspace, outputs: Sequence[PathLike], *inputs: PathLike | None) -> list[Path]:
    paths = [experiment_output(workspace, output, *inputs) for output in outputs]
    for path in paths:
        require_report_name(path)
    return paths


def deliver_report(report: ExperimentReport, paths: Sequence[Path]) -> Rows:
    for note in report.notes:
        progress.log.info("%s", note)
    for path in paths:
        write_report(report, path)
        progress.log.info("Wrote %s.", path)
    return report.rows
