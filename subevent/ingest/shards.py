"""Running a function over blocks: in this process, on local workers or on a Ray cluster.

Shard functions know nothing of this. Each writes its result to a file in one step, so a rerun skips finished work.
"""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from multiprocessing import resource_tracker
from typing import Any, Self, TypeVar

import loky
import psutil
from threadpoolctl import threadpool_limits

from subevent import process, progress
from subevent.device import NO_GPU
from subevent.errors import ProjectError
from subevent.ingest.cluster import Cluster

T = TypeVar("T")
R = TypeVar("R")

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
# loky restarts a worker that grows by 300 MB, which loading the parser after a task that needed none already does.
_ROOM_TO_GROW = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1.5e9"}


class Shards:
    """Workers start when first needed, and last until the outermost `with` block ends, or any ends in an error."""

    def __init__(self, workers: int = 1, ray: str | None = None) -> None:
        self.workers, self.ray = workers, ray
        self._pool: Any = None
        self._cluster: Cluster | None = None
        self._depth = 0

    def __enter__(self) -> Self:
        self._depth += 1
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._depth -= 1
        if self._depth and not error:
            return
        self.stop_workers()
        if self._cluster:
            self._cluster.close()
        self._cluster = None

    def stop_workers(self) -> None:
        """End the local workers, to free their memory. Further work starts new ones."""
        if self._pool:
            self._pool.shutdown(kill_workers=True)
        self._pool = None

    def map(self, function: Callable[[T], R], tasks: Sequence[T], description: str) -> list[R]:
        """The function's result for each task, in order. Both must be picklable."""
        return list(progress.track(self._results(function, tasks), description, len(tasks))) if tasks else []

    def _results(self, function: Callable[[T], R], tasks: Sequence[T]) -> Iterator[R]:
        if self.ray:
            self._cluster = self._cluster or Cluster(self.ray, _ONE_THREAD | NO_GPU)
            yield from self._cluster.results(function, tasks)
        elif self.workers == 1 or len(tasks) == 1:
            for task in tasks:
                with threadpool_limits(self.workers):
                    result = function(task)
                yield result
        else:
            self._pool = self._pool or loky.ProcessPoolExecutor(
                self.workers,
                initializer=_follow_parent,
                initargs=(os.getpid(),),
                env=_ONE_THREAD | NO_GPU | _ROOM_TO_GROW,
            )
            try:
                with _interrupts_held():
                    futures = [self._pool.submit(function, task) for task in tasks]
                yield from map(_awaited, futures)
            except loky.BrokenProcessPool as error:
                raise ProjectError(
                    "A worker was killed, perhaps for lack of memory; finished work is kept, so run the command "
                    "again, with fewer --workers if need be."
                ) from error


def _awaited(future: "Future[R]") -> R:
    """Wait in short spells, since importing Polars makes one long wait deaf to Ctrl-C."""
    while not wait([future], timeout=0.2).done:
        pass
    return future.result()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit the mask, so that a Ctrl-C cannot reach one that is still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # its start would lift the mask
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    process.claim()

    def watch() -> None:
        # On Windows an orphan keeps its parent's id, and elsewhere a parent that nobody has waited for still exists.
        while os.getppid() == parent and psutil.pid_exists(parent):
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
