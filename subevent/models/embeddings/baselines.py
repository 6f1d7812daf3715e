"""What the embeddings must beat."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
import torch
from pykeen.models import TransE
from pykeen.training import SLCWATrainingLoop
from pykeen.triples import CoreTriplesFactory
from pykeen.utils import NoRandomSeedNecessary
from scipy.sparse import csr_array

from subevent.models.common.training import one_thread, seeded
from subevent.models.embeddings.edges import SUBEVENT, Edges, Ids
from subevent.models.embeddings.ranking import SIDES, Side, System, answers
from subevent.phrase import Phrase
from subevent.vectors import Matrix, WordVectors, unit

_NEIGHBOURS = 50
_SHARPNESS = 8
_STOCK_NORM = 1
_STOCK_EPOCHS = 20
_STOCK_BATCH = 2048
_STOCK_LEARNING_RATE = 0.03
_FROZEN_BY_PYTHON = 1000  # 3.12 starts with a few hundred frozen objects


def most_frequent(train: Edges) -> System:
    """The parents with the most children, or the reverse, whatever the given phrase."""
    counts = {side: answers(train, side).sum(axis=0) for side in SIDES}
    return lambda given, missing: np.tile(counts[missing], (len(given), 1))


def word_neighbours(train: Edges, words: WordVectors) -> System:
    """The answers of the phrases nearest to the given one by mean word vector, weighted by a power of the cosine."""
    means = unit(words.mean_units([Phrase.split(phrase).words for phrase in train.phrases]))
    known = {side: answers(train, side) for side in SIDES}

    def scores(given: Ids, missing: Side) -> Matrix:
        voters = np.flatnonzero(known[missing].sum(axis=1))
        cosines = means[given] @ means[voters].T
        cosines[given[:, None] == voters] = 0
        count = min(_NEIGHBOURS, len(voters))
        nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
        weights = np.take_along_axis(cosines, nearest, axis=1).clip(min=0) ** _SHARPNESS
        votes = csr_array((weights.ravel(), nearest.ravel(), np.arange(len(given) + 1) * count), shape=cosines.shape)
        frequency = known[missing].sum(axis=0)
        return np.asarray((votes @ known[missing][voters]).toarray() + 1e-12 * frequency)  # frequency breaks ties

    return scores


def stock_transe(train: Edges, seed: int) -> System:
    """PyKEEN's TransE and training loop as they come, with a free vector for each phrase."""
    triples = CoreTriplesFactory(torch.from_numpy(train.triples), len(train.phrases), len(train.relations))
    with _brief_collections(), one_thread(), seeded(seed):
        model = TransE(triples_factory=triples, scoring_fct_norm=_STOCK_NORM, random_seed=NoRandomSeedNecessary)
        loop = SLCWATrainingLoop(
            model=model,
            triples_factory=triples,
            optimizer_kwargs={"lr": _STOCK_LEARNING_RATE},
            automatic_memory_optimization=False,
        )
        loop.train(triples, _STOCK_EPOCHS, _STOCK_BATCH, use_tqdm=False, pin_memory=False)
    vectors = model.entity_representations[0]().detach()
    relation = model.relation_representations[0]().detach()[SUBEVENT]

    def scores(given: Ids, missing: Side) -> Matrix:
        moved = vectors[given] + (relation if missing == "child" else -relation)
        with one_thread():
            return -torch.cdist(moved, vectors, p=_STOCK_NORM).numpy()

    return scores


@contextmanager
def _brief_collections() -> Iterator[None]:
    """Hide existing objects from PyKEEN's two garbage collections an epoch, which take longer than the epoch."""
    with ExitStack() as undo:
        if gc.get_freeze_count() <= _FROZEN_BY_PYTHON:  # unfreezing would undo a freeze of the caller's too
            gc.freeze()
            undo.callback(gc.unfreeze)
        yield
