"""What a parser offers, and how one is chosen."""

from collections.abc import Sequence
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Protocol

from subevent import assets, process
from subevent.assets import conda
from subevent.files import file_fingerprint
from subevent.ingest.tokens import Parse

STANZA = "stanza"
_WITHOUT_TORCH = ("en_core_web_sm", "en_core_web_md", "en_core_web_lg")
_ADAPTERS = 2  # Increase this when a code change gives a sentence other tokens or another tree.


class Parser(Protocol):
    def parse(self, sentences: Sequence[str]) -> list[Parse]:
        """One parse for each text, which is taken to be one sentence. Names are left unrecognised."""

    def parse_words(self, sentences: Sequence[Sequence[str]]) -> list[Parse]:
        """Parse sentences that are tokenised already. The text of each parse is its words joined by spaces."""

    def recognise_names(self, parses: Sequence[Parse]) -> None:
        """Fill in `names`. It costs more than parsing, so it is asked for only where a name matters."""


@cache
def load_parser(name: str = "en_core_web_sm") -> Parser:
    """Stanza, or a spaCy pipeline by name or folder."""
    if name == STANZA:
        from subevent.ingest.stanza_parser import StanzaParser

        return StanzaParser()
    with process.without(*["torch"] * (name in _WITHOUT_TORCH)):
        from subevent.ingest.spacy_parser import SpacyParser

    return SpacyParser(name)


@cache
def parser_version(name: str) -> str:
    """A folder name that changes whenever a parser could give other trees, under which its parses are cached."""
    if name == STANZA:
        return f"stanza-{_version(STANZA)}-{_ADAPTERS}"
    if name.startswith("en_core_web_"):
        return f"{name}-{assets.SPACY_MODEL_VERSION}-{_ADAPTERS}"
    meta = Path(name).expanduser() / "meta.json"
    return f"spacy-{file_fingerprint(meta) if meta.exists() else 'missing'}-{_ADAPTERS}"


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "missing"


def is_fetched(name: str) -> bool:
    """Return whether a parser is ready with no download. A user's folder has to be loaded to tell."""
    if name == STANZA:
        from subevent.ingest.stanza_parser import cache_name

        return assets.is_cached(cache_name())
    return name.startswith("en_core_web_") and assets.is_cached(conda.spacy_cache_name(name))


def fetch_parser(name: str) -> None:
    """Fail now if a parser cannot be had, without the cost of loading one that is known to work."""
    if name.startswith("en_core_web_"):
        assets.spacy_model(name)
    else:
        load_parser(name)
