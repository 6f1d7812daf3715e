"""A trained encoder as a torch module, for fine-tuning in a user's own model."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn

from subevent.errors import InputError
from subevent.files import replacing
from subevent.models.embeddings import bilstm, export
from subevent.models.embeddings import folder as stored
from subevent.models.embeddings.encoder import Encoder, Wording, computed_vectors, several
from subevent.models.embeddings.interactions import summed_pairs
from subevent.models.embeddings.network import PhraseNetwork
from subevent.models.embeddings.words import tokenise
from subevent.vectors import Matrix


class EncoderModule(nn.Module):
    """Maps phrases to vectors. The BiLSTMs and the subevent relation are parameters; the word vectors are frozen."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self._encoder, trained = encoder, encoder.trained
        dropout = trained.details["settings"]["dropout"]
        with torch.random.fork_rng([]):
            self.members = nn.ModuleList(_network(weights, dropout) for weights in bilstm.separated(trained.network))
        self.relation = nn.ParameterList(torch.tensor(part) for part in trained.scorer.relation)

    @property
    def size(self) -> int:
        """The length of a vector."""
        return self._encoder.size

    def forward(self, phrases: Iterable[Wording]) -> Tensor:
        """Return a tensor of phrases by `size`. In evaluation mode and before any training, it is that of `encode`."""
        meant, parameter = [self._encoder.phrase(each) for each in several(phrases)], self.relation[0]
        if not meant:
            return parameter.new_empty(0, self.size)
        tokens = tokenise(meant, self._encoder.trained.words)
        table = torch.from_numpy(tokens.table).to(parameter)
        return torch.cat([member(table, tokens.rows) for member in self.members], dim=1)

    def score(self, parents: Iterable[Wording], children: Iterable[Wording]) -> Tensor:
        """Return a tensor of parents by children, as `Encoder.score` does."""
        return summed_pairs(self._encoder.trained.scorer.interaction, self(parents), [*self.relation], self(children))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write a folder for `load_encoder`, with the graph's events encoded anew. It replaces only an encoder."""
        path, before, events = Path(folder).expanduser().resolve(), self._encoder.trained, self._encoder.events
        if path.is_file():
            raise InputError(f"{folder} is a file; name a folder for the encoder.")
        export.require_replaceable(path)
        trained = stored.Trained(
            bilstm.joined([member.weights() for member in self.members]),  # type: ignore[operator]
            replace(before.scorer, relation=[part.detach().float().cpu().numpy() for part in self.relation]),
            before.words,
            before.details | {"report": [], "fingerprint": "fine-tuned"},
        )
        with replacing(path) as scratch:
            stored.write_model(scratch, trained)
            stored.write_events(scratch, replace(events, vectors=computed_vectors(trained, events.phrases)))


def _network(weights: dict[str, Matrix], dropout: float) -> PhraseNetwork:
    sizes = weights["inputs.weight"].shape[1], weights["recurrent"].shape[1], len(weights["output.bias"])
    network = PhraseNetwork(*sizes, dropout)
    network.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    return network
