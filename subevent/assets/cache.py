"""The user's cache folder, in which each entry is whole or absent."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

from subevent import progress
from subevent.errors import AssetError
from subevent.files import discard_leftovers, replacing


def cache_folder() -> Path:
    """Return `SUBEVENT_CACHE`, or the platform's cache folder for this user."""
    if chosen := os.environ.get("SUBEVENT_CACHE"):
        return Path(chosen).expanduser().resolve()
    return platformdirs.user_cache_path("subevent")


def is_cached(name: str) -> bool:
    return (cache_folder() / name).exists()


def cached(name: str, make: Callable[[Path], None], doing: str = "Fetching") -> Path:
    """Return the cache entry `name`. On first use `make` fills an empty folder, which appears only once it is whole."""
    target = cache_folder() / name
    if target.exists():
        return target
    from filelock import FileLock  # slow to import, and needed only on first use

    lock = FileLock(target.with_name(f".{name}.lock"))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        held = lock.acquire()
    except OSError as error:
        raise AssetError(
            f"Cannot write to the cache {target.parent} ({error.strerror}); set SUBEVENT_CACHE to a folder of yours."
        ) from error
    with held:
        if not target.exists():
            discard_leftovers(target.parent.glob(f".*-{name}"))
            progress.log.info("%s %s in %s (first use only).", doing, name, target.parent)
            with progress.task(f"{doing} {name}"), replacing(target) as scratch:
                scratch.mkdir()
                make(scratch)
    return target
