"""Saving and loading models, and caching arrays. Importing this module imports neither torch nor NumPy."""

import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from safetensors import SafetensorError

from subevent.errors import InputError, refuse_newer
from subevent.files import read_json, replacing, write_json

Arrays = TypeVar("Arrays", bound=tuple[Any, ...])

_UNREADABLE = (OSError, ValueError, LookupError, TypeError, EOFError, SafetensorError, zipfile.BadZipFile)


class DamagedModel(InputError):
    """A model is missing or unreadable, so it may be trained again. One from a newer version raises `ProjectError`."""


@dataclass(frozen=True)
class ModelFormat:
    """One kind of model folder: a JSON manifest with a `format` number, beside a safetensors file."""

    name: str
    manifest: str
    weights: str
    remedy: str
    """What an error tells the user to do."""
    version: int = 1

    def save(self, folder: Path, details: Mapping[str, Any], weights: Any = None) -> None:
        """Write the manifest, and `weights`: a torch module, or NumPy arrays by name."""
        folder.mkdir(parents=True, exist_ok=True)
        if isinstance(weights, Mapping):
            from safetensors.numpy import save

            (folder / self.weights).write_bytes(save({name: each.copy("C") for name, each in weights.items()}))
        elif weights is not None:
            from safetensors.torch import save_model

            save_model(weights, str(folder / self.weights))
        write_json(folder / self.manifest, {**details, "format": self.version})

    @contextmanager
    def reading(self, folder: Path) -> Iterator[dict[str, Any]]:
        """Yield the manifest. A failure to read the model, here or within the block, raises `DamagedModel`."""
        if not (folder / self.manifest).is_file():
            raise DamagedModel(f"{folder} holds no {self.name}; {self.remedy}.")
        try:
            details = read_json(folder / self.manifest)
            refuse_newer(f"The {self.name} in {folder}", details["format"], self.version)
            yield details
        except _UNREADABLE as error:
            raise self.damaged(folder) from error

    def damaged(self, folder: Path) -> DamagedModel:
        return DamagedModel(f"The {self.name} in {folder} is damaged; {self.remedy}.")

    def load_arrays(self, folder: Path) -> dict[str, Any]:
        """Return the weights as NumPy arrays. Call this within `reading`."""
        from safetensors.numpy import load_file

        return load_file(folder / self.weights)

    def load_module(self, folder: Path, module: Any) -> None:
        """Load the weights into a torch module that is on the CPU. Call this within `reading`."""
        from safetensors.torch import load_model

        try:
            load_model(module, folder / self.weights)
        except RuntimeError as error:  # the weights have other names or shapes
            raise self.damaged(folder) from error


def cached_arrays(file: Path | None, kind: Callable[..., Arrays], compute: Callable[[], Arrays]) -> Arrays:
    """Return the arrays in `file`. If it is missing or damaged, they are computed and kept there."""
    import numpy as np

    if file is None:
        return compute()
    with suppress(*_UNREADABLE), file.open("rb") as opened, np.load(opened) as stored:
        return kind(*stored.values())
    arrays = compute()
    with replacing(file) as scratch:
        np.savez(scratch, *arrays)
    return arrays
