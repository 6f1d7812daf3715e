"""Where neural models run. Importing this module does not import torch."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from subevent import progress
from subevent.errors import ProjectError

NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}
"""The environment of a worker. Each worker would otherwise load a model of its own on the same GPU."""

_setting = ContextVar("device", default="auto")


@contextmanager
def using_device(setting: str) -> Iterator[None]:
    """Apply the `device` setting within the block, and report a full GPU as one sentence."""
    token = _setting.set(setting)
    try:
        yield
    except RuntimeError as error:
        if "torch" in sys.modules and isinstance(error, sys.modules["torch"].OutOfMemoryError):
            raise ProjectError(
                'The GPU ran out of memory; free some of it, or set device = "cpu" (SUBEVENT_DEVICE=cpu).'
            ) from error
        raise
    finally:
        _setting.reset(token)


def current_device() -> str:
    """Return torch's name for the device to use: the chosen GPU if it can run, and otherwise `cpu`."""
    return _resolve(_setting.get())


def try_device(setting: str) -> tuple[str, str | None]:
    """Return the device that a setting leads to, and the reason if a GPU was passed over."""
    if setting == "cpu":
        return "cpu", None
    import torch

    name = "cuda" if setting == "auto" else setting
    with warnings.catch_warnings(action="ignore"):
        if not torch.cuda.is_available():
            return "cpu", None if setting == "auto" else "torch finds none"
        try:  # a GPU that is too old for this build of torch, or is full, still counts as available
            square = torch.ones(2, 2, device=name)
            (square @ square).cpu()
        except RuntimeError as error:
            return "cpu", str(error).partition("\n")[0].rstrip(".")
    return name, None


@cache
def _resolve(setting: str) -> str:
    name, reason = try_device(setting)
    if reason:
        progress.log.warning("Using the CPU, as the GPU cannot run (%s).", reason)
    return name
