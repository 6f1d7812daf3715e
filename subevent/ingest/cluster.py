"""Shard work on a Ray cluster whose nodes see the project folder at the same path."""

import logging
import socket
from collections.abc import Callable, Iterator, Sequence
from importlib import metadata
from importlib.util import find_spec
from typing import Any, TypeVar
from urllib.parse import urlsplit

from subevent.errors import InputError, ProjectError, SubeventError

T = TypeVar("T")
R = TypeVar("R")

_RETRIES = 5
_CONNECT_SECONDS = 10
_NEEDS = "every node needs this version of subevent, and the project folder at the same path"


def require_reachable(address: str) -> None:
    """Fail at once where Ray would retry for minutes."""
    if find_spec("ray") is None:
        raise InputError("--ray needs Ray; install subevent with its `ray` extra.")
    if address == "auto":
        return
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not (host and port):
        raise InputError(f"{address!r} is not a Ray address; write HOST:PORT as `ray start` prints it, or auto.")
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except OSError as error:
        raise _unreachable(address, error) from error


class Cluster:
    """A connection to Ray. One that the calling program has already made is used, and left open."""

    def __init__(self, address: str, environment: dict[str, str]) -> None:
        require_reachable(address)
        import ray

        self._address, self._ours = address, not ray.is_initialized()
        if self._ours:
            try:
                ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
            except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
                raise _unreachable(address, error) from error
        self._remote: Any = ray.remote(max_retries=_RETRIES, runtime_env={"env_vars": environment})(_run)

    def results(self, function: Callable[[T], R], tasks: Sequence[T]) -> Iterator[R]:
        """Yield the results in order. Ray runs the tasks of a lost node again on another."""
        import ray

        shared, version = ray.put(function), metadata.version("subevent")
        try:
            for result in [self._remote.remote(version, shared, task) for task in tasks]:
                yield ray.get(result)
        except ray.exceptions.RayTaskError as error:
            if isinstance(error.cause, SubeventError):
                raise error.cause from None
            raise ProjectError(f"A task failed on the Ray cluster ({_reason(error.cause)}); {_NEEDS}.") from error
        except ray.exceptions.RayError as error:
            raise ProjectError(
                f"The Ray cluster at {self._address} lost a task ({_reason(error)}); finished work is kept, so run "
                "the command again."
            ) from error

    def close(self) -> None:
        """Unfinished tasks end with the connection."""
        import ray

        if self._ours:
            ray.shutdown()


def _run(version: str, function: Callable[[T], R], task: T) -> R:
    if (installed := metadata.version("subevent")) != version:
        raise ProjectError(f"{socket.gethostname()} has subevent {installed} and this machine {version}; {_NEEDS}.")
    return function(task)


def _unreachable(address: str, error: Exception) -> ProjectError:
    return ProjectError(f"Cannot reach Ray at {address} ({_reason(error)}); check the address, or leave out --ray.")


def _reason(error: BaseException) -> str:
    text = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
    return text.splitlines()[0][:200].rstrip(".")
