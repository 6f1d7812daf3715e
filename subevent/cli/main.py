"""The `subevent` program: its commands, and failures as one sentence and an exit status."""

import os
import sys
from importlib import import_module

from subevent import lean, progress
from subevent.cli.apps import app
from subevent.errors import SubeventError

# Each registers its commands when imported, in the order that `--help` lists them.
for _module in (
    "building",
    "reviewing",
    "classifier",
    "exploring",
    "embeddings",
    "relations",
    "discourse",
    "detection",
    "database",
):
    import_module(f"subevent.cli.{_module}")


def run() -> None:
    lean.claim_process()
    progress.show()
    try:
        app(prog_name="subevent")
    except SubeventError as error:
        sys.exit(f"Error: {progress.printable(str(error))}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except UnicodeEncodeError as error:
        text = ascii(error.object[error.start : error.end])
        sys.exit(f"Error: {text} is not {error.encoding} text; use UTF-8 in the terminal, or set PYTHONUTF8=1.")
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        sys.exit(f"Error: {progress.printable(f'{error.strerror or error}{place}')}.")
