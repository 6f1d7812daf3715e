"""Pretrained word vectors: those of a spaCy pipeline, a word2vec file, or word2vec trained on the corpus."""

import re
import tempfile
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from subevent import assets
from subevent.errors import InputError
from subevent.files import discard, fingerprint, path_stamp

DEFAULT = "en_core_web_lg"
SPACY_PIPELINES = (DEFAULT, "en_core_web_md")
LARGE_FILE_BYTES = 50_000_000

_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")

Matrix = NDArray[np.float32]


class WordVectors:
    """A vector for each known word."""

    def __init__(self, words: Sequence[str], matrix: Matrix) -> None:
        self.words = words
        self.matrix = matrix
        self.index = dict(zip(words, range(len(words)), strict=True))

    @property
    def size(self) -> int:
        return int(self.matrix.shape[1])

    def lookup(self, words: Sequence[str]) -> Matrix:
        """Return a row for each word; zeros for an unknown one."""
        rows = np.fromiter((self.index.get(word, -1) for word in words), dtype=np.int64, count=len(words))
        found = np.asarray(self.matrix[rows], dtype=np.float32)
        found[rows < 0] = 0
        return found

    def mean_units(self, texts: Sequence[Sequence[str]]) -> Matrix:
        """Return the mean of the unit vectors of each text's known words; zeros if it has none.

        The dot product of two such rows is the mean cosine over all pairs of their words (subevent paper, 4.2.1).
        """
        from scipy.sparse import csr_array

        vocabulary: dict[str, int] = {}
        known = [[vocabulary.setdefault(w, len(vocabulary)) for w in text if w in self.index] for text in texts]
        lengths = np.array([len(text) for text in known], dtype=np.int64)
        shares = np.repeat(1 / np.maximum(lengths, 1), lengths).astype(np.float32)
        columns = np.array([word for text in known for word in text], dtype=np.int64)
        means = csr_array((shares, columns, np.r_[0, lengths.cumsum()]), shape=(len(texts), len(vocabulary)))
        return means @ unit(self.lookup(list(vocabulary)))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "words.txt").write_text("\n".join(self.words).replace("\r", " "), encoding="utf-8")
        np.save(folder / "vectors.npy", self.matrix)

    @classmethod
    def open(cls, folder: Path) -> "WordVectors":
        """Map what `save` wrote into memory."""
        words = (folder / "words.txt").read_text(encoding="utf-8").split("\n")
        return cls(words, np.load(folder / "vectors.npy", mmap_mode="r"))


def unit(matrix: Matrix) -> Matrix:
    """Return the rows scaled to length one; rows of zeros stay so."""
    return matrix / np.maximum(np.linalg.norm(matrix, axis=-1, keepdims=True), np.float32(1e-12))


def load(source: str = DEFAULT) -> WordVectors:
    """Return the vectors of a spaCy pipeline by name, or of a word2vec file as it is now."""
    if source in SPACY_PIPELINES:
        return _load_pipeline(source)
    path = Path(source).expanduser().resolve()
    try:
        return _load_file(path, fingerprint(path.is_file() and path_stamp(path)))
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise InputError(
            f"Cannot read word vectors from {source} ({error}); name a word2vec file, "
            f"{' or '.join(SPACY_PIPELINES)}, or 'corpus'."
        ) from error


def cache_name(pipeline: str) -> str:
    return f"{pipeline}-{assets.SPACY_MODEL_VERSION}-vectors"


def is_google_news(source: str) -> bool:
    """Tell by name whether a file holds the paper's vectors: `GoogleNews-…`, or gensim's `word2vec-google-news-…`."""
    return re.search("google.?news", Path(source).name, re.IGNORECASE) is not None


def train(sentences: Iterable[list[str]], seed: int) -> WordVectors:
    """Train skip-gram vectors on lower-case sentences that can be iterated more than once."""
    from gensim.models import Word2Vec

    # One worker, because several make the result depend on their timing.
    model = Word2Vec(vector_size=100, sg=1, min_count=2, seed=seed, workers=1)
    model.build_vocab(sentences)
    if not len(model.wv):
        raise InputError("The corpus is too small to train word vectors on; use pretrained ones.")
    model.train(sentences, total_examples=model.corpus_count, epochs=model.epochs)
    return WordVectors(model.wv.index_to_key, model.wv.vectors)


def _load_pipeline(name: str) -> WordVectors:
    return _opened(assets.cached(cache_name(name), lambda folder: _from_spacy(name, folder).save(folder)))


@cache
def _opened(folder: Path) -> WordVectors:
    return WordVectors.open(folder)


def _from_spacy(name: str, scratch: Path) -> WordVectors:
    """Download a pipeline and return the vectors of its lower-case words, which are all that phrases hold."""
    from spacy.vocab import Vocab

    with tempfile.TemporaryDirectory(dir=scratch) as pipeline:
        assets.download_spacy_model(name, Path(pipeline))
        vocab = Vocab().from_disk(Path(pipeline) / "vocab")
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    words = sorted((w for w in rows if w.islower() and w.replace("-", "").isalpha()), key=rows.__getitem__)
    return WordVectors(words, np.asarray(vocab.vectors.data)[[rows[word] for word in words]])


@lru_cache(maxsize=1)
def _load_file(path: Path, version: str) -> WordVectors:
    """Read a word2vec file. A large one is read once into the cache, and mapped into memory from there."""
    if not path.is_file() or path.stat().st_size < LARGE_FILE_BYTES:
        return _read_word2vec(path)
    prefix = f"word2vec-{fingerprint(path)}-"

    def convert(folder: Path) -> None:
        for earlier_version in folder.parent.glob(f"{prefix}*"):
            with suppress(OSError):  # on Windows, while it is mapped
                discard(earlier_version)
        _read_word2vec(path).save(folder)

    return WordVectors.open(assets.cached(prefix + version, convert, "Preparing"))


def _read_word2vec(path: Path) -> WordVectors:
    """Read a word2vec file, compressed or not. It is binary if it is named `.bin` or has control bytes."""
    from gensim import utils
    from gensim.models import KeyedVectors

    with utils.open(str(path), "rb") as file:
        binary = ".bin" in path.suffixes or _CONTROL_BYTE.search(file.read(4096)) is not None
    read = KeyedVectors.load_word2vec_format(str(path), binary=binary)
    words = list(read.key_to_index)  # `index_to_key` ends in a None for each word that the file repeats
    return WordVectors(words, read.vectors[: len(words)])
