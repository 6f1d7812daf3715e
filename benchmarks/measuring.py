"""What the benchmarks share: a clock, a memory watch, and one way to print a comparison."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Self, TypeVar

import psutil

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def compare(name: str, peer: float, ours: float, note: str = "") -> None:
    print(f"{name}: peer {peer:.2f} s, ours {ours:.2f} s, {peer / ours:.1f} times as fast. {note}", flush=True)


class Memory:
    """The peak resident gigabytes of this process and those it starts: `total`, `python` alone, and the `started`."""

    def __init__(self) -> None:
        self.total = self.python = self.started = 0.0
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        this = psutil.Process()
        while not self._done.wait(0.5):
            python, server = (own := this.memory_info().rss / 1e9), 0.0
            for child in this.children(recursive=True):
                with suppress(psutil.Error):
                    size = child.memory_info().rss / 1e9
                    if child.name() == "java":
                        server += size
                    else:
                        python += size
            self.python, self.total = max(self.python, python), max(self.total, python + server)
            self.started = max(self.started, python + server - own)
