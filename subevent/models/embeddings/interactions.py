"""Scoring every parent against every child. TransE needs neither torch nor PyKEEN for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from subevent.vectors import Matrix

_OPTIONS = {name: {"p": 2, "power_norm": True} for name in ("transe", "transh", "pairre")}
_NUMBERS_PER_BLOCK = 1 << 22


@cache
def pykeen_interaction(name: str) -> Any:
    from pykeen.nn.modules import interaction_resolver

    return interaction_resolver.make(name, _OPTIONS.get(name))


def all_pairs(name: str, heads: Any, relation: Sequence[Any], tails: Any) -> Any:
    """Heads by tails scores under one relation, from torch tensors or, for TransE, NumPy arrays too."""
    if name == "transe":  # -|h + r - t|², expanded so that it is one matrix product
        moved = heads + relation[0]
        return (2 * moved) @ tails.T - (moved * moved).sum(1)[:, None] - (tails * tails).sum(1)
    import torch

    interaction = pykeen_interaction(name)
    parts = tuple(part[None, None] for part in relation)
    blocks = heads.split(max(1, _NUMBERS_PER_BLOCK // max(1, tails.numel())))
    return torch.cat([interaction(h[:, None], parts if len(parts) > 1 else parts[0], tails[None]) for h in blocks])


def summed_pairs(name: str, heads: Any, relation: Sequence[Any], tails: Any) -> Any:
    """`all_pairs` added up over the members, from torch tensors. Each part of `relation` has a row for each member."""
    members = len(relation[0])
    relations = [[part[i] for part in relation] for i in range(members)]
    return sum(map(partial(all_pairs, name), heads.chunk(members, dim=1), relations, tails.chunk(members, dim=1)))


@dataclass(frozen=True)
class TrainedInteraction:
    """A trained interaction with the parameters of the subevent relation. The members' scores add up."""

    interaction: str
    relation: list[Matrix]
    """Each of the interaction's parameters, with a row for each member."""

    def __call__(self, parents: Matrix, children: Matrix) -> Matrix:
        if self.interaction == "transe":
            return np.asarray(all_pairs(self.interaction, parents, [self.relation[0].ravel()], children))
        if not len(parents) or not len(children):
            return np.zeros((len(parents), len(children)), dtype=np.float32)
        import torch

        relation = [torch.tensor(part) for part in self.relation]
        return np.asarray(summed_pairs(self.interaction, torch.tensor(parents), relation, torch.tensor(children)))
