"""The `subevent` program: its commands, and failures as one sentence and an exit status."""

import os
import sys

from subevent import process, progress
from subevent.cli import (
    building,
    classifier,
    database,
    detection,
    discourse,
    doctor,
    embeddings,
    exploring,
    exporting,
    querying,
    relations,
    reviewing,
    summarising,
    viewing,
)
from subevent.cli.apps import app
from subevent.cli.common import register
from subevent.errors import SubeventError

register(
    building,
    reviewing,
    classifier,
    summarising,
    exploring,
    viewing,
    querying,
    exporting,
    embeddings,
    relations,
    discourse,
    detection,
    database,
    doctor,
)


def run() -> None:
    process.claim()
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
