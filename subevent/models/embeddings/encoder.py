"""A trained encoder, with both features of section 8.1: event embeddings and subevent links."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from subevent import assets
from subevent.errors import InputError
from subevent.ingest.tokens import Parse
from subevent.models.embeddings import bilstm, shipped
from subevent.models.embeddings import folder as stored
from subevent.models.embeddings.words import kept_words, tokenise
from subevent.phrase import Phrase, readings
from subevent.vectors import Matrix
from subevent.vectors import load as load_vectors

if TYPE_CHECKING:
    from subevent.models.embeddings.for_pykeen import ForPyKEEN
    from subevent.models.embeddings.torch_module import EncoderModule

Wording = str | Phrase
"""A `Phrase`, bracket notation (`[burn] tyre`) or plain wording (`burning tyres`)."""
NamedPairs = list[tuple[str, str]]
SHIPPED = "shipped"
_NO_VECTORS = np.empty((0, 0), dtype=np.float32)


def load_encoder(folder: str | os.PathLike[str] | None = None) -> "Encoder":
    """Open the shipped encoder, or the folder that `subevent export embeddings -o FOLDER` wrote.

    It needs no project and no database. The shipped encoder's word vectors are downloaded on first use.
    """
    path = encoder_path(folder)
    return Encoder(*stored.read(path), path.absolute())


def encoder_path(folder: str | os.PathLike[str] | None) -> Path:
    """Return an encoder's folder. None means the shipped one, and so does `shipped` if no folder has that name."""
    if folder is None or (str(folder) == SHIPPED and not Path(SHIPPED).is_dir()):
        return shipped_folder()
    return Path(folder).expanduser()


def shipped_folder() -> Path:
    """Return the shipped encoder as a folder like an exported one, in the cache."""

    def unpack(folder: Path) -> None:
        start, graph = shipped.read_start(), shipped.read_graph()
        details, phrases = graph.pop("details"), map(Phrase.split, graph["phrases"])
        words = kept_words(load_vectors(), phrases, details["settings"]["vocabulary"], start.centre)
        stored.write_model(folder, stored.Trained(start.network, start.scorer, words, details))
        stored.write_events(folder, stored.Events(vectors=_NO_VECTORS, **graph))

    return assets.cached(shipped.cache_name(), unpack, "Preparing")


class Encoder:
    """Vectors that are stored with the graph's own events are looked up, and others are computed in NumPy."""

    def __init__(self, trained: stored.Trained, events: stored.Events, folder: Path | None = None) -> None:
        self.trained = trained
        self.events = events
        self._folder = folder
        self._rows = {phrase: row for row, phrase in enumerate(events.phrases)}

    @property
    def size(self) -> int:
        """The length of a vector."""
        return len(self.trained.network["output.bias"])

    def phrase(self, wording: Wording) -> Phrase:
        """The phrase that is meant. Of the readings of plain wording, one that the graph has comes first."""
        if isinstance(wording, Phrase):
            return wording
        if not isinstance(wording, str):
            raise InputError(f"{wording!r} is not an event phrase; pass text such as 'election' or '[burn] tyre'.")
        if wording in self._rows:
            return Phrase.split(wording)
        options = readings(wording)
        return next((option for option in options if str(option) in self._rows), options[0])

    def encode(self, phrases: Iterable[Wording]) -> Matrix:
        """A float32 array of phrases by `size`. Any phrase gets a vector, also one with unknown words."""
        phrases = list(several(phrases))
        vectors = np.empty((len(phrases), self.size), dtype=np.float32)
        for number, batch in enumerate(self.encode_batches(phrases)):
            vectors[number * bilstm.PHRASE_BATCH_SIZE :][: len(batch)] = batch
        return vectors

    def encode_batches(self, phrases: Iterable[Wording]) -> Iterator[Matrix]:
        """The rows of `encode` a batch at a time, for more phrases than fit in memory."""
        remaining = map(self.phrase, several(phrases))
        while batch := list(islice(remaining, bilstm.PHRASE_BATCH_SIZE)):
            vectors, rows = np.empty((len(batch), self.size), dtype=np.float32), np.full(len(batch), -1)
            if len(self.events.vectors):
                rows[:] = [self._rows.get(str(phrase), -1) for phrase in batch]
                vectors[rows >= 0] = self.events.vectors[rows[rows >= 0]]
            if new := [phrase for phrase, row in zip(batch, rows, strict=True) if row < 0]:
                vectors[rows < 0] = bilstm.encode(self.trained.network, tokenise(new, self.trained.words))
            yield vectors

    def score(self, parents: Iterable[Wording], children: Iterable[Wording]) -> Matrix:
        """A float32 array of parents by children; higher is likelier. Under TransE it is -|p + r - c|²."""
        return self.trained.scorer(self.encode(parents), self.encode(children))

    def encode_mentions(self, text: str, spans: Iterable[Sequence[int]]) -> Matrix:
        """A float32 array of spans by `size`. A span is the (start, end) character offsets of a trigger in `text`."""
        return self.encode(self.mention_phrases(text, spans))

    def mention_phrases(self, text: str, spans: Iterable[Sequence[int]]) -> list[Phrase]:
        """The phrase that each span stands for, with its argument from the parse. `link_counts` takes these."""
        from subevent.models.embeddings.mentions import span_phrases

        return span_phrases(text, list(spans), self._parser)

    def encode_tokens(self, mentions: Iterable[tuple[Parse, int]]) -> Matrix:
        """Return a vector for each (parse, token index) pair, as `encode_mentions` does. Nothing is parsed again."""
        from subevent.models.embeddings.mentions import token_phrases

        return self.encode(token_phrases(list(mentions), self._parser))

    def link_counts(self, pairs: Iterable[Sequence[Wording]]) -> NDArray[np.int64]:
        """An array of pairs by 2: for (X, Y), the edges from trigger X down to trigger Y, and those from Y down to X.

        X and Y are words or phrases, matched by trigger lemma alone. The paper's feature is `np.log1p` of this.
        """
        counts = []
        for pair in pairs:
            if isinstance(pair, str) or len(pair) != 2:
                raise InputError(f"{pair!r} is not a pair of events; pass a list such as [('election', 'vote')].")
            first, second = map(self._trigger, pair)
            counts.append((self._links[first, second], self._links[second, first]))
        return np.array(counts, dtype=np.int64).reshape(-1, 2)

    def trigger_edges(self, relation: str) -> Counter[tuple[str, str]]:
        """How many `subevent`, `before` or `causes` edges lead from one trigger lemma to another.

        For `step`, an event and a step of its summary count once.
        """
        if relation == "step":
            return Counter((event, step) for event, step in self.events.steps)
        pairs = self.events.pairs if relation == "subevent" else self.events.further.get(relation, [])
        triggers = [Phrase.split(phrase).trigger for phrase in self.events.phrases]
        return Counter((triggers[source], triggers[target]) for source, target in pairs)

    def module(self) -> "EncoderModule":
        """A copy of the encoder as a `torch.nn.Module` that can be fine-tuned. It starts in evaluation mode."""
        from subevent.models.embeddings.torch_module import EncoderModule

        return EncoderModule(self).eval()

    def pykeen(self, held_out: bool = False) -> "ForPyKEEN":
        """The model and its subevent edges as PyKEEN's objects.

        The encoder has learnt from every edge. With `held_out`, this gives the model that the report measured instead,
        with its training, validation and test parts.
        """
        from subevent.models.embeddings import for_pykeen

        if held_out:
            return for_pykeen.held_out(stored.read_held_out(self._folder), self.trained.words)
        return for_pykeen.whole(self.trained, self.events)

    def _trigger(self, wording: Wording) -> str:
        if isinstance(wording, str):
            word = wording.strip().lower()
            if word in self._triggers or not any(map(str.isalnum, word)):
                return word
        return self.phrase(wording).trigger

    @cached_property
    def _links(self) -> Counter[tuple[str, str]]:
        return self.trigger_edges("subevent")

    @cached_property
    def _triggers(self) -> set[str]:
        return {trigger for link in self._links for trigger in link}

    @property
    def _parser(self) -> str:
        return str(self.trained.details["parser"])


def encoded_events(
    trained: stored.Trained, phrases: list[str], pairs: NamedPairs, further: Mapping[str, NamedPairs] | None = None
) -> stored.Events:
    """The graph's side of an encoder, from canonical phrases, the (parent, child) pairs among them and other edges."""
    return stored.Events(phrases, computed_vectors(trained, phrases), *numbered_edges(phrases, pairs, further or {}))


def computed_vectors(trained: stored.Trained, phrases: list[str]) -> Matrix:
    """The vectors that a model's weights give to canonical phrases."""
    return Encoder(trained, stored.Events([], _NO_VECTORS, [])).encode(map(Phrase.split, phrases))


def numbered_edges(
    phrases: list[str], pairs: NamedPairs, further: Mapping[str, NamedPairs]
) -> tuple[list[list[int]], dict[str, list[list[int]]]]:
    """The `pairs` and `further` of `Events`."""
    rows = {phrase: row for row, phrase in enumerate(phrases)}

    def numbered(edges: NamedPairs) -> list[list[int]]:
        return [[rows[source], rows[target]] for source, target in edges]

    return numbered(pairs), {name: numbered(edges) for name, edges in further.items() if edges}


def several(phrases: Iterable[Wording] | Phrase) -> Iterable[Wording]:
    """One phrase counts as a list of one, never as its letters."""
    return [phrases] if isinstance(phrases, str | Phrase) else phrases
