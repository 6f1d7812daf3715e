"""Training batches: edges drawn by confidence, with negatives that the whole batch shares."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from subevent.models.embeddings.edges import Edges, Ids

FEWEST_BATCHES = 40
"""In an epoch from random weights. A smaller graph gets smaller batches, since it needs about as many steps."""
FEWEST_PRETRAINED_BATCHES = 10
"""In an epoch from the shipped weights, which overfit a small graph with more."""
_SMALL_BATCH = 16


class Pool(NamedTuple):
    """The phrases on one side of a batch."""

    phrases: Ids
    positions: Ids
    """Where each of the batch's edges has its end in `phrases`."""
    log_chance: NDArray[np.float32]
    """Each phrase's log chance of being in a pool. Taken off its score, it makes the pool stand for all phrases."""


class Batch(NamedTuple):
    relation: int
    heads: Pool
    tails: Pool
    linked: NDArray[np.bool_]
    """Heads by tails: the training edges, which are no negatives."""


class Sampler:
    """Draws the batches of one relation."""

    def __init__(
        self, edges: Edges, relation: int, batch_size: int, negatives: int, fewest: int = FEWEST_BATCHES
    ) -> None:
        own = edges.subset(edges.triples[:, 1] == relation)
        self.relation = relation
        self.ends = own.triples[:, 0], own.triples[:, 2]
        self.shares = own.confidence / own.confidence.sum()
        self.size = min(batch_size, max(len(own) // fewest, min(_SMALL_BATCH, 1 + len(own) // 8)))
        self.batches = -(-len(own) // self.size)
        self.linked = csr_array((np.ones(len(own), dtype=bool), self.ends), shape=(len(edges.phrases),) * 2)
        self.as_negative, self.log_chance = [], []
        for end in self.ends:
            share = np.bincount(end, self.shares, len(edges.phrases))
            # Phrases that occur on this side are the hard negatives; the rest need far fewer draws.
            mixture = 0.75 * (share > 0) / np.count_nonzero(share) + 0.25 * edges.seen / edges.seen.sum()
            chance = np.minimum(negatives * mixture, 1)
            left_out = (1 - chance) * (1 - np.minimum(share * self.size, 1))
            self.as_negative.append(chance)
            self.log_chance.append(np.log(np.maximum(1 - left_out, 1e-12)).astype(np.float32))

    def epoch(self, random: np.random.Generator) -> Iterator[Batch]:
        # Systematic sampling: an edge is drawn its expected number of times, rounded up or down.
        draws = (np.arange(len(self.shares)) + random.random()) / len(self.shares)
        drawn = np.minimum(np.searchsorted(self.shares.cumsum(), draws), len(self.shares) - 1)
        for rows in np.array_split(random.permutation(drawn), self.batches):
            heads, tails = (self._pool(side, self.ends[side][rows], random) for side in (0, 1))
            yield Batch(self.relation, heads, tails, self.linked[heads.phrases][:, tails.phrases].toarray())

    def _pool(self, side: int, ends: Ids, random: np.random.Generator) -> Pool:
        chosen = random.random(len(self.as_negative[side])) < self.as_negative[side]
        chosen[ends] = True
        phrases = np.flatnonzero(chosen)
        return Pool(phrases, np.searchsorted(phrases, ends), self.log_chance[side][phrases])


def interleaved(samplers: list[Sampler], random: np.random.Generator) -> Iterator[Batch]:
    """One epoch of every relation, in random turns."""
    epochs = [sampler.epoch(random) for sampler in samplers]
    for turn in random.permutation(np.repeat(np.arange(len(samplers)), [sampler.batches for sampler in samplers])):
        yield next(epochs[turn])
