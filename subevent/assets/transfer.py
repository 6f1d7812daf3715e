"""Waiting for a download that another library or program makes, and saying why it failed."""

import os
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from subevent.errors import AssetError, InputError

DEFAULT_TIMEOUT_SECONDS = 120

_POLL_SECONDS = 0.5
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


def timeout_seconds() -> float:
    """Return how long a download may receive nothing before it is given up."""
    text = os.environ.get("SUBEVENT_DOWNLOAD_TIMEOUT") or str(DEFAULT_TIMEOUT_SECONDS)
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise InputError(f"SUBEVENT_DOWNLOAD_TIMEOUT is {text!r}; set it to a number of seconds above 0.")


def run_watched(download: Callable[[], object], folder: Path | None = None) -> None:
    """Call `download`, and raise `TimeoutError` once the files under `folder` have stopped changing.

    With no folder, the whole call must end within the time limit.

    The clients' own time limits will not do: one has none, and another's covers the whole transfer, which would
    fail a slow link. The call runs in a thread, which the caller should cancel if it can; Ctrl-C does not wait for it.
    """
    limit = timeout_seconds()
    errors: list[BaseException] = []

    def run() -> None:
        try:
            download()
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, name="download", daemon=True)
    thread.start()
    size, changed = 0, time.monotonic()
    while thread.is_alive():
        if folder and (now := folder_size(folder)) != size:
            size, changed = now, time.monotonic()
        elif time.monotonic() - changed > limit:
            raise TimeoutError(f"nothing arrived for {limit:g} seconds, the limit that SUBEVENT_DOWNLOAD_TIMEOUT sets")
        thread.join(_POLL_SECONDS)
    if errors:
        raise errors[0]


def folder_size(folder: Path) -> int:
    """Return the bytes in the files under a folder, which may be changing."""
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                size += Path(parent, name).lstat().st_size
    return size


def failure(what: str, source: str, cause: object) -> AssetError:
    """Return the error for a download that failed. `cause` is an exception or a client's message."""
    reason = without_credentials(" ".join(str(cause).split()))[:400] or type(cause).__name__
    return AssetError(
        f"Could not download {what} from {source} ({reason}); check the network and any proxy or mirror, and try again."
    )


def without_credentials(text: str) -> str:
    """Return `text` without the user names and passwords of its URLs."""
    return _URL_CREDENTIALS.sub("", text)
