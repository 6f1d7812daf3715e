"""Progress bars and notices. The library is silent until `show()` is called, as the CLI does."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("subevent")
log.addHandler(logging.NullHandler())  # without a handler, Python would print our warnings

_SECONDS_BETWEEN_LINES = 15.0
_shown = False
_drawing = False


def show() -> None:
    """Send notices and progress to standard error."""
    global _shown
    if not _shown:
        log.addHandler(_StandardError())
        log.setLevel(logging.INFO)
        log.propagate = False
    _shown = True


def printable(text: str) -> str:
    """`text` without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() or c in "\n\t" else " " for c in text)


class _StandardError(logging.Handler):
    """Looks `sys.stderr` up for each message, since a live bar replaces it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr, flush=True)


@contextmanager
def task(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show work in progress; yields a function that takes the amount newly done.

    A terminal gets a bar. A log file gets a line now and then. A nested or background task gets no bar.
    """
    global _drawing
    if not (_shown and sys.stderr.isatty()) or _drawing or threading.current_thread() is not threading.main_thread():
        yield _line_reporter(description, total)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    _drawing = True
    try:
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            row = bar.add_task(printable(description), total=total)
            yield lambda amount: bar.advance(row, amount)
    finally:
        _drawing = False


def _line_reporter(description: str, total: float | None) -> Callable[[float], None]:
    done, last = 0.0, time.monotonic()

    def advance(amount: float) -> None:
        nonlocal done, last
        done += amount
        if time.monotonic() - last > _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            log.info("%s: %s", description, f"{done / total:.0%}" if total else f"{done:,.0f}")

    return advance


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Iterate over `items` under a progress bar."""
    with task(description, len(items) if isinstance(items, Sized) else total) as advance:
        for item in items:
            yield item
            advance(1)
