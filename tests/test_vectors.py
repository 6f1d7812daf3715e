import numpy as np
import pytest
from gensim.models import KeyedVectors

from subevent import vectors
from subevent.errors import InputError

WORDS = ["riot", "vote", "Café"]


def write(path, seed=0, binary=True):
    written = KeyedVectors(20 + seed)
    written.add_vectors(WORDS, np.random.default_rng(seed).normal(size=(len(WORDS), 20 + seed)))
    written.save_word2vec_format(str(path), binary=binary)
    return written.vectors


@pytest.fixture(params=["small", "large"])
def size(request, tmp_path, monkeypatch):
    monkeypatch.setenv("SUBEVENT_CACHE", str(tmp_path / "cache"))
    if request.param == "large":
        monkeypatch.setattr(vectors, "LARGE_FILE_BYTES", 0)
    return request.param


@pytest.mark.parametrize("binary", [True, False])
@pytest.mark.parametrize("name", ["word2vec-google-news-300.gz", "words.vec", "words"])
def test_a_file_is_read_whatever_its_name(tmp_path, size, name, binary):
    matrix = write(tmp_path / name, binary=binary)
    loaded = vectors.load(str(tmp_path / name))
    np.testing.assert_array_equal(loaded.lookup(WORDS), matrix)
    assert isinstance(loaded.matrix, np.memmap) == (size == "large")


def test_a_replaced_file_is_read_again_and_leaves_no_old_copy(tmp_path, size):
    path = tmp_path / "words.bin"
    for seed in (0, 1):
        matrix = write(path, seed)
        np.testing.assert_array_equal(vectors.load(str(path)).lookup(WORDS), matrix)
        assert vectors.load(str(path)) is vectors.load(str(path))
    assert len(list((tmp_path / "cache").glob("word2vec-*"))) == (size == "large")


def test_repeated_and_odd_words_keep_their_rows(tmp_path, size):
    (tmp_path / "words.txt").write_bytes(b"4 2\nriot 1 2\na\rb 3 4\nriot 5 6\nvote 7 8\n")
    assert vectors.load(str(tmp_path / "words.txt")).lookup(["riot", "vote"]).tolist() == [[1, 2], [7, 8]]


@pytest.mark.parametrize("content", [b"", b"2 2\nriot 0.125 0.25\n", b"1 2\nriot 0.125 0.25 0.5\n", b"\x00\x01"])
def test_a_damaged_file_is_refused(tmp_path, size, content):
    (tmp_path / "words.txt").write_bytes(content)
    with pytest.raises(InputError, match="Cannot read word vectors"):
        vectors.load(str(tmp_path / "words.txt"))


def test_the_papers_vectors_are_known_by_both_their_names():
    assert vectors.is_google_news("data/GoogleNews-vectors-negative300.bin.gz")
    assert vectors.is_google_news("gensim-data/word2vec-google-news-300.gz")
    assert not vectors.is_google_news("google-news/mine.bin")
