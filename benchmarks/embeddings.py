"""Event embeddings on the published pairs: ranking quality, epoch time against PyKEEN's text representation, encoding.

python benchmarks/embeddings.py VALID_PAIRS.txt speed
python benchmarks/embeddings.py VALID_PAIRS.txt quality [--preset paper] [--seed N] [--keep FOLDER]
python benchmarks/embeddings.py VALID_PAIRS.txt splits
"""

import argparse
import hashlib
import random
import tempfile
import time
import tracemalloc
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from pykeen.nn import TextRepresentation
from pykeen.nn.text import TextEncoder
from pykeen.training import SLCWATrainingLoop
from pykeen.triples import CoreTriplesFactory
from torch.nn.utils import rnn

from subevent import load_encoder, vectors
from subevent.cli.embeddings import REPORT_COLUMNS
from subevent.cli.output import Format, print_rows
from subevent.ingest.readers.pairs import read_pairs
from subevent.ingest.readers.records import Report
from subevent.models.common.training import one_thread
from subevent.models.embeddings import baselines, shipped
from subevent.models.embeddings import folder as stored
from subevent.models.embeddings.bilstm import INPUT_GAIN
from subevent.models.embeddings.edges import Edges, Split, split
from subevent.models.embeddings.encoder import Encoder, encoded_events
from subevent.models.embeddings.model import EventModel, PhraseRepresentation
from subevent.models.embeddings.pipeline import fit_held_out, train
from subevent.models.embeddings.ranking import embedding_system, filtered_ranks, metrics
from subevent.models.embeddings.training import epochs
from subevent.models.embeddings.words import kept_words, tokenise, word_centre
from subevent.phrase import Phrase
from subevent.settings import Settings
from subevent.settings.embeddings import EmbeddingSettings

TIMED_EPOCHS = 3
MANY = 100_000


class StockEncoder(TextEncoder):
    """The same network as PyKEEN's interface has it: strings in, and torch's LSTM over packed sequences."""

    def __init__(self, words: vectors.WordVectors, settings: EmbeddingSettings) -> None:
        super().__init__()
        self.words, self.settings = words, settings
        self.dropout = torch.nn.Dropout(settings.dropout)
        self.lstm = torch.nn.LSTM(words.size + 1, settings.hidden_size, bidirectional=True)
        self.output = torch.nn.Linear(2 * settings.hidden_size, settings.output_size)

    def __deepcopy__(self, memo: dict) -> "StockEncoder":
        return StockEncoder(self.words, self.settings)  # shares the word vectors

    def forward_normalized(self, texts: Sequence[str]) -> torch.Tensor:
        table, rows = map(torch.from_numpy, tokenise(list(map(Phrase.split, texts)), self.words))
        table = torch.cat([self.dropout(table[:, :-1]) * INPUT_GAIN, table[:, -1:]], dim=1)
        packed = rnn.pack_padded_sequence(table[rows], (rows >= 0).sum(1), batch_first=True, enforce_sorted=False)
        states, _ = rnn.pad_packed_sequence(self.lstm(packed)[0], padding_value=-1.0)
        return self.output(states.max(dim=0).values)


def pykeen_epochs(model: EventModel, edges: Edges, settings: EmbeddingSettings) -> Iterator[None]:
    """PyKEEN's own loop, with its one negative for an edge where the product's has hundreds."""
    triples = CoreTriplesFactory(torch.from_numpy(edges.triples), len(edges.phrases), 1)
    loop = SLCWATrainingLoop(model=model, triples_factory=triples, automatic_memory_optimization=False)
    for epoch in range(TIMED_EPOCHS):
        loop.train(triples, epoch + 1, settings.batch_size, continue_training=epoch > 0, use_tqdm=False)
        yield


def speed(edges: Edges, settings: Settings, folder: Path) -> None:
    words, chosen, stream = vectors.load(), settings.embeddings, np.random.default_rng(0)
    tokens = tokenise(list(map(Phrase.split, edges.phrases)), words)

    def stock() -> EventModel:
        return EventModel(TextRepresentation(edges.phrases, encoder=StockEncoder(words, chosen)), 1, "transe")

    runs = {
        "ours": epochs(EventModel(PhraseRepresentation(tokens, chosen), 1, "transe"), edges, chosen, stream),
        "TextRepresentation in our loop": epochs(stock(), edges, chosen, stream),
        "TextRepresentation in PyKEEN's loop": pykeen_epochs(stock(), edges, chosen),
    }
    fastest = dict.fromkeys(runs, np.inf)
    with one_thread():
        for name in [*runs] * TIMED_EPOCHS:
            start = time.perf_counter()
            next(runs[name])
            fastest[name] = min(fastest[name], time.perf_counter() - start)
    print()
    for name, seconds in fastest.items():
        print(f"epoch of one member, {name}: {seconds:.2f} s, ratio {seconds / fastest['ours']:.2f}")

    encoder = trained_encoder(edges, settings, chosen.changed(epochs=1, test_edges=0), folder)
    known, draw = list(map(Phrase.split, edges.phrases)), random.Random(0).choice
    nouns = [phrase.argument for phrase in known if phrase.argument]
    texts = [f"[{draw(known).trigger}] {draw(nouns)}" for _ in range(MANY + 1000)]
    start = time.perf_counter()
    encoder.encode(texts[:MANY])
    seconds = time.perf_counter() - start
    print(f"encode, {MANY:,} new phrases: {seconds:.1f} s, {MANY / seconds:,.0f} a second")
    start = time.perf_counter()
    for text in texts[MANY:]:
        encoder.encode([text])
    print(f"encode, one new phrase: {time.perf_counter() - start:.2f} ms")
    phrases = list(map(Phrase.split, texts))
    for count in (MANY // 10, MANY):
        tracemalloc.start()
        result = encoder.encode(phrases[:count])
        beside = tracemalloc.get_traced_memory()[1] - result.nbytes
        tracemalloc.stop()
        print(f"peak memory beside the result, {count:,} phrases: {beside / 1e6:.0f} MB")


def quality(edges: Edges, settings: Settings, folder: Path) -> None:
    start = time.perf_counter()
    details = trained_encoder(edges, settings, settings.embeddings, folder).trained.details
    print_rows(details["report"], Format.TABLE, REPORT_COLUMNS)
    print(f"{details['epochs']} epochs; {time.perf_counter() - start:.0f} s with the baselines and the final fit")


def single_edges(edges: Edges, size: int, seed: int) -> Split:
    """Hold out single edges, which leaves near copies of the test edges in training."""
    draws = [hashlib.blake2b(f"{seed}\t{p}\t{c}".encode(), digest_size=8).digest() for p, c in edges.named_pairs()]
    test, training, validation = np.split(sorted(range(len(edges)), key=draws.__getitem__), [size, -size // 3])
    return Split(*(edges.subset(np.sort(part)) for part in (training, validation, test)))


def splits(edges: Edges, settings: Settings, _: Path) -> None:
    """Rank parents under both splits, with the shipped encoder as it is and after training, and two baselines."""
    chosen, words, phrases = settings.embeddings, vectors.load(), list(map(Phrase.split, edges.phrases))
    encoder, start = load_encoder(), shipped.start_for(chosen, vectors.DEFAULT)
    tokens = tokenise(phrases, kept_words(words, phrases, 0, start.centre if start else word_centre(words, phrases)))
    own = {(encoder.events.phrases[parent], encoder.events.phrases[child]) for parent, child in encoder.events.pairs}
    for draw in (single_edges, split):
        parts = draw(edges, chosen.test_edges, settings.seed)
        model, _epochs = fit_held_out(parts, tokens, chosen, settings.seed, settings.workers, start)
        systems = {
            "shipped, as it is": embedding_system(encoder.encode(phrases), encoder.trained.scorer),
            f"trained from the {chosen.start} start": embedding_system(model.vectors(), model.scorer()),
            "word-vector neighbours": baselines.word_neighbours(parts.train, words),
            "most frequent": baselines.most_frequent(parts.train),
        }
        new = np.array([pair not in own for pair in parts.test.named_pairs()])
        for name, system in systems.items():
            ranks = filtered_ranks(system, parts.test, edges, "parent")
            apart = f"the {new.sum():,} edges that the shipped graph lacks: {metrics(ranks[new])}"
            print(f"{draw.__name__}, {name}: {metrics(ranks)}; {apart}", flush=True)


def trained_encoder(edges: Edges, settings: Settings, chosen: EmbeddingSettings, folder: Path) -> Encoder:
    weights, parser = shipped.start_for(chosen, vectors.DEFAULT), settings.ingest.parser
    trained = train(folder, edges, vectors.load(), chosen, settings.seed, settings.workers, weights, parser=parser)
    stored.write_events(folder, encoded_events(trained, edges.phrases, edges.named_pairs()))
    return load_encoder(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("measure", nargs="?", default="speed", choices=["speed", "quality", "splits"])
    parser.add_argument("--preset")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--keep", type=Path, help="a new folder for the trained encoder")
    given = parser.parse_args()
    pairs = read_pairs(given.pairs, Report()).select("source", "target").rows()
    edges = Edges.of((parent, child, 1.0) for parent, child in pairs if parent != child)
    print(f"{len(edges):,} edges among {len(edges.phrases):,} phrases")
    with tempfile.TemporaryDirectory() as scratch:
        measure = {"speed": speed, "quality": quality, "splits": splits}[given.measure]
        measure(edges, Settings.load(preset=given.preset, seed=given.seed), given.keep or Path(scratch) / "encoder")


if __name__ == "__main__":
    main()
