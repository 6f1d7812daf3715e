import pytest

from subevent import progress
from subevent.ingest.readers.documents import read_documents
from subevent.ingest.readers.records import ReadOptions, Report


@pytest.fixture
def report():
    return Report()


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write, report):
    """`read(name, content, **options)` gives the documents of such a file."""
    return lambda name, content, **options: list(read_documents(write(name, content), ReadOptions(**options), report))


@pytest.fixture
def sentences(read):
    """`sentences(name, content, **options)` gives a list of sentences for each document of such a file."""
    return lambda *file, **options: [document.sentences for document in read(*file, **options)]


@pytest.fixture
def notices(monkeypatch):
    """The notices that are given during a test."""
    given = []
    monkeypatch.setattr(progress.log, "info", lambda message, *values: given.append(message % values))
    return given
