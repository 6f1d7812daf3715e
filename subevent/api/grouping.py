"""Groups of parents that share subevents."""

from contextlib import suppress

from subevent import progress
from subevent.errors import InputError
from subevent.files import fingerprint, read_json, write_json
from subevent.kg.hierarchy import all_edges
from subevent.kg.lookup import require_events
from subevent.workspace import Rows, Workspace
from subevent.workspace.folder import GROUPS

LEVELS = 3

_GROUPS_VERSION = 1


def groups(workspace: Workspace, phrase: str | None, level: int | None) -> Rows:
    if level is not None and not 1 <= level <= LEVELS:
        raise InputError(f"The level must be from 1 (broad) to {LEVELS} (fine), not {level}.")
    members = set(require_events(workspace.database.graph(), phrase, "children")) if phrase is not None else None
    groups = _all_groups(workspace)
    if level:
        groups = [group for group in groups if group["level"] <= level]
        divided = {group["group"].rpartition(".")[0] for group in groups}
        groups = [group for group in groups if group["group"] not in divided]
    groups = [group for group in groups if members is None or members.intersection(group["parents"])]
    if not groups:
        subject = "No parent shares a" if phrase is None else f"{phrase!r} shares no"
        progress.log.info("%s subevent with another parent, so there is no group to show.", subject)
    return groups


def _all_groups(workspace: Workspace) -> Rows:
    """Return the groups of all levels, which are cached until the edges change."""
    graph = workspace.database.graph()
    edges = sorted(edge[:3] for edge in all_edges(graph))
    version = fingerprint(_GROUPS_VERSION, workspace.settings.seed, edges)
    cache = workspace.folder / GROUPS / "groups.json"
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        return list(read_json(cache)[version])
    from subevent.kg.groups import group_parents  # its libraries take seconds to import

    subevents: dict[str, dict[str, float]] = {}
    for parent, child, confidence in edges:
        subevents.setdefault(parent, {})[child] = confidence
    with progress.task("Grouping parents"):
        groups = [group._asdict() for group in group_parents(subevents, LEVELS, workspace.settings.seed)]
    if workspace.database.is_own(graph):
        with suppress(OSError):  # a reader may not be allowed to write to the folder
            write_json(cache, {version: groups})
    return groups
