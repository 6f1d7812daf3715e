"""Arguments that take an event phrase, with completion from the graph."""

from typing import Annotated, Any

import typer

from subevent.errors import SubeventError

_OPTIONS = ("project", "namespace")


def complete_phrase(context: typer.Context, incomplete: str) -> list[str]:
    from subevent.project import Project

    folder, namespace = (context.params.get(name) or context.find_root().params.get(name) for name in _OPTIONS)
    try:
        with Project(folder, namespace=namespace) as project:
            return project.completions(incomplete)
    except SubeventError:
        return []


def phrase_argument(text: str) -> Any:
    return typer.Argument(help=text, autocompletion=complete_phrase, show_default=False)


PhraseArgument = Annotated[
    str, phrase_argument("An event in plain words, or one exact phrase with its trigger in brackets.")
]
