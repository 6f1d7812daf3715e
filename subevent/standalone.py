"""What works on strings with no project."""

from pathlib import Path
from typing import Any

from subevent.api.outcome import Outcome
from subevent.api.texts import Texts
from subevent.project import Project

NO_PROJECT = Path(__file__).with_name("no-project")
"""A folder that never exists, so that a project in the working directory has no effect."""


def extract(*, texts: Texts, **settings: Any) -> Outcome:
    """Return the pattern hits of strings, as `Project.extract` does. `settings` are those of `Project`."""
    with Project(NO_PROJECT, **settings) as project:
        return project.extract(texts=texts)


def annotate(*, texts: Texts, **settings: Any) -> Outcome:
    """Return the events of strings with their links, as `Project.annotate` does with the shipped model."""
    with Project(NO_PROJECT, **settings) as project:
        return project.annotate(texts=texts)
