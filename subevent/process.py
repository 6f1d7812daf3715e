"""Changes to the whole process. They are made only in the product's own processes, never in a user's program."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module

_claimed = False


def claim() -> None:
    """Declare that nothing but the product runs in this process, as in the CLI and its workers."""
    global _claimed
    _claimed = True
    gc.set_threshold(50_000, 20, 20)  # parses are many small objects without cycles, which the default scans in vain


def set_default_variable(name: str, value: str) -> None:
    """Set an environment variable that the user has not set."""
    if _claimed:
        os.environ.setdefault(name, value)


def hear_interrupts() -> None:
    """Let Ctrl-C end a blocking read again. Importing Polars makes such reads resume after a signal."""
    if _claimed and hasattr(signal, "siginterrupt"):
        signal.siginterrupt(signal.SIGINT, True)


@contextmanager
def importing(*modules: str) -> Iterator[None]:
    """Import modules on another core while the block waits for a server. Its end waits for at most one of them."""
    thread = ThreadPoolExecutor(1)
    try:
        for name in modules if _claimed else ():
            thread.submit(import_module, name)
        yield
    finally:
        thread.shutdown(cancel_futures=True)


@contextmanager
def without(*modules: str) -> Iterator[None]:
    """Treat modules as not installed within the block, so that a library skips large imports that we never use."""
    hidden = [name for name in modules if _claimed and name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
