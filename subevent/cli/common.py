"""What every command shares: the options that choose a project and its settings."""

import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from subevent.project import Project


class Preset(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


def _option(name: str, kind: Any, text: str, **details: Any) -> inspect.Parameter:
    option = typer.Option(f"--{name}", help=text, rich_help_panel="Project", show_default=False, **details)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )


_CONTEXT = inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)
PROJECT_OPTIONS = [
    _option("project", Path, "The project folder. Default: SUBEVENT_PROJECT, else ./subevent-project."),
    _option("namespace", str, "Which graph of a shared database to write or read.", metavar="NAME"),
    _option("preset", Preset, "Our best settings, or those nearest to the papers."),
    _option("seed", int, "The random seed."),
    _option("workers", int, "Worker processes. Default: all cores."),
    _option("ray", str, "Run shard work on the Ray cluster at this address.", metavar="ADDRESS"),
]


def remember_options(context: typer.Context, **options: Any) -> None:
    """The root callback, so that the project's options may also come before the command's name."""
    context.obj = options


remember_options.__signature__ = inspect.Signature([_CONTEXT, *PROJECT_OPTIONS])  # type: ignore[attr-defined]


def chosen_options(context: typer.Context, given: dict[str, Any]) -> dict[str, Any]:
    """The project's options from before and after the command's name; those after win."""
    layers = (context.obj or {}, given)
    return {name: value for layer in layers for name, value in layer.items() if value is not None}


@dataclass(frozen=True)
class Command:
    """A command that is ready to be added to its group."""

    group: typer.Typer
    name: str | None
    callback: Callable[..., None]
    details: dict[str, Any]


def command(
    group: typer.Typer, name: str | None = None, folder: str | None = None, **details: Any
) -> Callable[[Callable[..., None]], Command]:
    """Make a command of a function whose first parameter is the `Project`. It gets the project's options instead.

    `folder` is this command's own default for the project folder.
    """

    def decorate(function: Callable[..., None]) -> Command:
        @wraps(function)
        def run(context: typer.Context, **arguments: Any) -> None:
            options = chosen_options(context, {option.name: arguments.pop(option.name) for option in PROJECT_OPTIONS})
            with _open(options, folder) as project:
                function(project, **arguments)

        parameters = [*list(inspect.signature(function).parameters.values())[1:], _CONTEXT, *PROJECT_OPTIONS]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return Command(group, name, run, details)

    return decorate


def register(*modules: ModuleType) -> None:
    """Add the modules' commands to their groups, in the order in which `--help` is to list them."""
    for each in (value for module in modules for value in vars(module).values() if isinstance(value, Command)):
        each.group.command(each.name, **each.details)(each.callback)


def _open(options: dict[str, Any], folder: str | None) -> "Project":
    from subevent.project import Project  # only now, so that `--help` is quick and the process has been claimed

    if "preset" in options:
        options["preset"] = options["preset"].value
    return Project(options.pop("project", None) or os.environ.get("SUBEVENT_PROJECT") or folder, **options)
