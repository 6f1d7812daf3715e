"""An open project: its folder, settings, stored inputs and database. Stages and commands take a `Workspace`."""

from subevent.workspace.folder import PathLike, Rows, Workspace

__all__ = ["PathLike", "Rows", "Workspace"]
