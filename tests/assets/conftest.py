"""An empty cache, and registries and proxies on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import rattler


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = self.server.files(self.path)
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "HEAD":
            return
        if self.server.stalls and self.path.endswith(self.server.stalls):
            self.wfile.write(body[: len(body) // 2])
            self.server.closed.wait()
        else:
            self.wfile.write(body)

    do_HEAD = do_GET

    def do_CONNECT(self):
        """Act as a proxy that asks for a password, and then refuses."""
        credentials = self.headers["Proxy-Authorization"]
        self.server.requests.append((self.path, credentials))
        self.send_response(403 if credentials else 407)
        self.send_header("Proxy-Authenticate", 'Basic realm="proxy"')
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


class Registry(ThreadingHTTPServer):
    """Serves `files(path)`, and stops halfway through a file whose name ends in `stalls`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.stalls, self.requests, self.closed = {}.get, None, [], threading.Event()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SUBEVENT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def cache_entries(cache):
    return lambda: [path.name for path in cache.iterdir() if not path.name.endswith(".lock")]


@pytest.fixture
def use_mirror(tmp_path, monkeypatch):
    """Set a URL as the user's mirror of conda-forge and Maven Central."""

    def use(url):
        channel = rattler.Channel("conda-forge").base_url
        files = {
            ".rattler/config.toml": f'[mirrors]\n"{channel}" = ["{url}/conda-forge/"]\n',
            ".m2/settings.xml": f"<settings><mirrors><mirror><id>mine</id><url>{url}</url><mirrorOf>*</mirrorOf>"
            "</mirror></mirrors></settings>",
        }
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.setenv("MAVEN_OPTS", f"-Duser.home={tmp_path} -XX:TieredStopAtLevel=1")

    return use


@pytest.fixture
def registry(cache, use_mirror, monkeypatch):
    """The user's mirror, which has nothing until a test sets its `files`."""
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with Registry() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        use_mirror(server.url)
        yield server
        server.closed.set()
        server.shutdown()


@pytest.fixture
def proxy(registry, use_mirror, monkeypatch):
    """A proxy with a password, in front of a mirror that is asked for over TLS."""
    use_mirror(registry.url.replace("http:", "https:"))
    monkeypatch.setenv("HTTPS_PROXY", registry.url.replace("//", "//ann:p%40ss%26word@"))
    return registry
