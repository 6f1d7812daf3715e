"""The base of each table in `subevent.toml`."""

from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from subevent.errors import InputError

Precision = Literal["auto", "float32", "bfloat16"]
"""The arithmetic of a text encoder. `auto` is bfloat16 where the hardware has it."""


class Section(BaseModel):
    """Field defaults are the `default` preset. `PAPER` holds the values that the `paper` preset changes."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    PAPER: ClassVar[dict[str, Any]] = {}

    def as_published(self) -> Self:
        """Return a copy with the paper's value for each setting that the user has not chosen."""
        return self.model_copy(update={k: v for k, v in self.PAPER.items() if k not in self.model_fields_set})

    def changed(self, **values: Any) -> Self:
        """Return a copy with other values, such as a command's flags. None leaves a setting as it is."""
        given = {name: value for name, value in values.items() if value is not None}
        return validated(type(self), self.model_dump() | given)


def validated(model: Any, values: dict[str, Any]) -> Any:
    """Build a settings model, with a mistake reported as one sentence."""
    try:
        return model(**values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            raise InputError(f"There is no setting {name!r}; check its spelling.") from error
        raise InputError(f"The setting {name} cannot be {problem['input']!r}: {problem['msg'].lower()}.") from error
