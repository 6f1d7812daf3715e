"""Turn English text into a Neo4j graph of what events consist of, and train event embeddings from it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from subevent.errors import SubeventError
from subevent.ingest.readers.records import ReadOptions

if TYPE_CHECKING:
    from subevent.models.embeddings.encoder import load_encoder
    from subevent.models.embeddings.vectorizer import PhraseVectorizer
    from subevent.phrase import Phrase
    from subevent.project import Project
    from subevent.standalone import annotate, extract

__all__ = [
    "Phrase",
    "PhraseVectorizer",
    "Project",
    "ReadOptions",
    "SubeventError",
    "annotate",
    "extract",
    "load_encoder",
]

# Imported on first use, so that `import subevent` loads neither torch nor the database driver.
_HOMES = {
    "Phrase": "subevent.phrase",
    "PhraseVectorizer": "subevent.models.embeddings.vectorizer",
    "Project": "subevent.project",
    "annotate": "subevent.standalone",
    "extract": "subevent.standalone",
    "load_encoder": "subevent.models.embeddings.encoder",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'subevent' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
