"""The conditions by which a command is restricted to some documents."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import TypedDict

from subevent.errors import InputError


@dataclass(frozen=True)
class Selection:
    """The conditions that a document must all meet. It is false if there are none."""

    where: Mapping[str, object] | None = None
    """A value, or a list of values, for each of some columns. Case does not matter."""
    since: str | int | date | None = None
    until: str | int | date | None = None
    """A year, a month or a day, which is included."""
    about: str | None = None

    def __bool__(self) -> bool:
        return bool(self.where) or any(each is not None for each in (self.since, self.until, self.about))

    @property
    def about_pattern(self) -> str | None:
        """A regular expression for `about` as whole words, in any case."""
        if self.about is None:
            return None
        if not (words := re.findall(r"\w+", self.about)):
            raise InputError(f"--about needs some words, and {self.about!r} has none.")
        return r"(?i)\b" + r"\W+".join(words) + r"\b"


class Conditions(TypedDict, total=False):
    """The fields of a `Selection`, as keyword arguments."""

    where: Mapping[str, object] | None
    since: str | int | date | None
    until: str | int | date | None
    about: str | None
