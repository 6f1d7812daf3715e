"""Importing a library without the large ones that it loads only in case they are wanted.

The library then lacks its support for them, so this happens only in the product's own processes, never in a user's.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

_own_process = False


def claim_process() -> None:
    """Say that nothing but the product runs here, as in the CLI and its workers."""
    global _own_process
    _own_process = True


@contextmanager
def without(*modules: str) -> Iterator[None]:
    """Within the block, these modules count as not installed, unless they are loaded already."""
    hidden = [name for name in modules if _own_process and name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
