"""Everything that a project's settings make the product download, for `doctor` and for the start of a build."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from subevent import assets, vectors
from subevent.assets import conda, jvm, maven
from subevent.ingest import parser
from subevent.kg import browser, server
from subevent.kg.connection import Address
from subevent.models.common import hub
from subevent.models.embeddings import shipped
from subevent.models.embeddings.encoder import shipped_folder
from subevent.settings.discourse import WORD_VECTORS
from subevent.workspace import Workspace

JAVA = "Java"
HUB = "huggingface.co"
STANZA_SOURCE = f"{HUB} and raw.githubusercontent.com"


@dataclass(frozen=True)
class Download:
    name: str
    source: str | None
    """None for a file or folder of the user's own, whose `fetch` only says why it cannot be used."""
    is_present: Callable[[], object]
    fetch: Callable[[], object]


def all_downloads(workspace: Workspace) -> list[Download]:
    """Return what the commands need under these settings, each after whatever its own download needs."""
    local = [] if Address.from_environment() else [_java(), _neo4j(), _browser()]
    return [_parser(workspace), *_vectors(workspace), _event_encoder(), *_encoders(workspace), *local]


def fetch_for_build(workspace: Workspace) -> None:
    """Fetch what a build needs after ingestion, so that a failed download stops it before anything is stored."""
    needs_server = not (Address.from_environment() or workspace.database.server.running())
    encoders = [_encoder(hub.SMALL_ENCODER)] if workspace.settings.check.scorer else []
    for download in [*_vectors(workspace), *encoders, *([_java(), _neo4j()] if needs_server else [])]:
        if not download.is_present():
            download.fetch()


def _parser(workspace: Workspace) -> Download:
    name = workspace.resolve(workspace.settings.ingest.parser)
    source = STANZA_SOURCE if name == parser.STANZA else conda.SOURCE if name.startswith("en_core_web_") else None
    return Download(f"parser {name}", source, partial(parser.is_fetched, name), partial(parser.fetch_parser, name))


def _vectors(workspace: Workspace) -> list[Download]:
    """Return the project's word vectors, and the default ones, which the shipped models read in any case."""
    names = [workspace.resolve(workspace.settings.vectors), vectors.DEFAULT]
    downloads = []
    for name in dict.fromkeys(names):
        title, load = f"word vectors {name}", partial(vectors.load, name)
        if name in vectors.SPACY_PIPELINES:
            downloads.append(Download(title, conda.SOURCE, partial(assets.is_cached, vectors.cache_name(name)), load))
        elif name != "corpus":
            downloads.append(Download(title, None, Path(name).expanduser().is_file, load))
    return downloads


def _event_encoder() -> Download:
    """Return the shipped event encoder's folder, which is made from the default word vectors."""
    return Download(
        "shipped event encoder", conda.SOURCE, partial(assets.is_cached, shipped.cache_name()), shipped_folder
    )


def _encoders(workspace: Workspace) -> list[Download]:
    settings = workspace.settings
    sections = (settings.classifier, settings.relations, settings.discourse, settings.detector)
    names = [workspace.resolve(each.encoder) for each in sections if each.encoder not in ("", WORD_VECTORS)]
    return list(map(_encoder, dict.fromkeys([hub.SMALL_ENCODER, *names])))


def _encoder(name: str) -> Download:
    source = None if Path(name).expanduser().is_dir() else HUB
    return Download(f"encoder {name}", source, partial(hub.cached_encoder, name), partial(hub.fetch_encoder, name))


def _java() -> Download:
    return Download(JAVA, conda.SOURCE, lambda: assets.is_cached(jvm.CACHE_NAME) or jvm.installed_java(), assets.java)


def _jars(name: str, cache_name: str, fetch: Callable[[], object]) -> Download:
    return Download(name, maven.SOURCE, partial(assets.is_cached, cache_name), fetch)


def _neo4j() -> Download:
    return _jars(f"Neo4j {server.VERSION}", server.CACHE_NAME, server.java_command)


def _browser() -> Download:
    return _jars(f"Neo4j Browser {browser.VERSION}", browser.CACHE_NAME, browser.jar)
