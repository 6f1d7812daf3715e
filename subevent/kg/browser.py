"""Neo4j Browser on a local server, with a guide to the query library and a style sheet.

Each local server has a folder on its class path, and serves whatever is in it at the time. So starting a server
downloads nothing, and fetching the Browser restarts nothing.
"""

import hashlib
import re
import zipfile
from pathlib import Path

from subevent import assets, progress
from subevent.cypher import library
from subevent.errors import AssetError
from subevent.files import fingerprint, replacing
from subevent.kg.guide import guide
from subevent.kg.namespace import stored_name
from subevent.kg.ownership import WholeGraph

VERSION = "5.24.0"
CACHE_NAME = f"neo4j-browser-{VERSION}"

_PAGES = Path(__file__).parent / "pages"
_STYLE, _WELCOME = "subevent-style.grass", "welcome.html"
_PLACEHOLDER = "<!doctype html><title>subevent</title><p>Run <code>subevent db browser</code> to fetch Neo4j Browser."


class Site:
    """The pages of the local server whose files are in `home`."""

    def __init__(self, home: Path) -> None:
        self.folder = home / "site"
        self._pages = self.folder / "browser"
        self._index = self._pages / "index.html"

    def prepare(self) -> None:
        """Until the Browser is fetched, leave a page that says how to do so."""
        if not self._index.exists():
            _write(self._index, _PLACEHOLDER)

    def install(self, namespace: str | None) -> None:
        """Fetch the Browser unless it is there, and write the style for a namespace."""
        self.prepare()
        with zipfile.ZipFile(jar()) as archive:
            layout = (_PAGES / "browser.css").read_text(encoding="utf-8")
            index = archive.read("browser/index.html").decode().replace("</head>", f"<style>{layout}</style></head>")
            if self._index.read_text(encoding="utf-8") != index:
                skipped = ("browser/index.html", "browser/preview/")
                names = [
                    name for name in archive.namelist() if name.startswith("browser/") and not name.startswith(skipped)
                ]
                archive.extractall(self.folder, names)
                _write(self._index, index)  # last, so that an interrupted run is done again
        _write(self._pages / _STYLE, style(namespace))
        _write(self._pages / _WELCOME, (_PAGES / _WELCOME).read_text(encoding="utf-8"))

    def write_guide(self, graph: WholeGraph, url: str, password: str) -> None:
        """Write the guide for a graph. `url` is the Browser's address."""
        # Finding the guide's examples runs every query, so it is done once for each state of the graph.
        file, queries = self._pages / _guide_name(password), [library.load(name).text for name in library.names()]
        stamp = f"<!-- {fingerprint(graph.version, graph.address.namespace, url, queries)} -->"
        if not (file.exists() and file.read_text(encoding="utf-8").endswith(stamp)):
            with progress.task("Choosing examples for the guide"):
                _write(file, guide(graph, url + file.name) + stamp)

    def forget_examples(self) -> None:
        """Replace the guide, whose examples may come from documents that have been removed, by a note."""
        for file in self._pages.glob("guide-*.html"):
            _write(file, "<title>Your events</title><p>Run <code>subevent db browser</code> to renew this guide.")


def _guide_name(password: str) -> str:
    """Pages need no sign-in and the guide names events of the corpus, so its address is as secret as the password."""
    return f"guide-{hashlib.sha256(f'guide {password}'.encode()).hexdigest()[:24]}.html"


def settings(host: str, http_port: int, password: str) -> dict[str, str]:
    """Return server settings that load the style and guide after sign-in, and keep the page from other hosts."""
    pages = f"http://{host}:{http_port}/browser"
    # autoComplete would add every candidate and similarity edge between the nodes of a result.
    commands = ["config autoComplete: false", "clear", f"style {pages}/{_STYLE}"]
    commands += [f"guide {pages}/{_guide_name(password)}", f"play {pages}/{_WELCOME}"]
    return {
        "browser.post_connect_cmd": "; ".join(commands),
        "browser.remote_content_hostname_whitelist": host,
        "dbms.security.http_static_content_security_policy_header": (
            "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
            f"object-src 'none'; frame-ancestors 'none'; connect-src 'self' http://{host}:* ws://{host}:* "
            "ws://localhost:*"
        ),
    }


def style(namespace: str | None) -> str:
    """Return the style sheet for the labels and types of a namespace."""
    text = (_PAGES / "style.grass").read_text(encoding="utf-8")
    return re.sub(r"(?m)^(?:node|relationship)\.\w+", lambda selector: stored_name(selector[0], namespace), text)


def sign_in_url(page: str, bolt: str, user: str) -> str:
    """Return the Browser's address with its sign-in form filled in, but for the password."""
    return f"{page}?dbms={bolt.replace('://', f'://{user}@')}"


def jar() -> Path:
    """Return the Browser's archive, which is fetched on first use."""
    try:
        folder = assets.cached(
            CACHE_NAME, lambda to: assets.download_jars([f"org.neo4j.client:neo4j-browser:{VERSION}"], to)
        )
    except AssetError as error:
        raise AssetError(
            f"{error} Only Neo4j Browser is affected: `subevent query` and `view` work without it."
        ) from error
    return folder / f"{CACHE_NAME}.jar"


def _write(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode())
