"""The BiLSTM in torch, for training. `bilstm` runs the same weights afterwards."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from subevent.models.embeddings import bilstm
from subevent.models.embeddings.edges import Ids
from subevent.vectors import Matrix


class PhraseNetwork(nn.Module):
    """Computes what `torch.nn.LSTM` does, then max pooling and a linear map that frees the vectors' scale."""

    def __init__(self, input_size: int, hidden_size: int, output_size: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout = dropout
        # A stream of its own, as networks train side by side in threads.
        self.random = np.random.default_rng(int(torch.randint(1 << 62, ())))
        self.inputs = nn.Linear(input_size, 2 * 4 * hidden_size)
        self.recurrent = nn.Parameter(torch.empty(2, hidden_size, 4 * hidden_size))
        self.output = nn.Linear(2 * hidden_size, output_size)
        nn.init.uniform_(self.recurrent, -(hidden_size**-0.5), hidden_size**-0.5)

    def weights(self) -> dict[str, Matrix]:
        return {name: value.float().cpu().numpy().copy() for name, value in self.state_dict().items()}

    def forward(self, table: Tensor, rows: Ids) -> Tensor:
        """A vector for each phrase of `Tokens`."""
        work = bilstm.plan(rows)
        counts = work.running
        # The first step depends on the word alone, so it too is taken once for each.
        openers, opened = np.unique(work.reads[: 2 * counts[0]], return_inverse=True)
        orders = work.words, np.r_[openers, work.reads[2 * counts[0] :]], opened, work.places
        used, reads, firsts, places = (torch.from_numpy(ids).to(table.device) for ids in orders)
        gains = np.full((len(used), table.shape[1]), bilstm.INPUT_GAIN, dtype=np.float32)
        if self.training:
            gains *= (self.random.random(gains.shape, dtype=np.float32) >= self.dropout) / np.float32(1 - self.dropout)
        gains[:, -1] = 1  # the trigger's mark
        words = table.index_select(0, used) * torch.from_numpy(gains).to(table.device)
        projected = self.inputs(words).view(2 * len(used), -1)
        gate_inputs = projected.index_select(0, reads).split([len(openers), *(2 * n for n in counts[1:])])

        hidden, cell = (state.index_select(0, firsts).view(2, counts[0], -1) for state in _step(gate_inputs[0], None))
        pooled, finished = hidden, []
        for n, read in zip(counts[1:], gate_inputs[1:], strict=True):
            hidden, cell = _step(torch.baddbmm(read.view(2, n, -1), hidden[:, :n], self.recurrent), cell[:, :n])
            going, ended = pooled.split([n, pooled.shape[1] - n], dim=1)
            finished.append(ended)
            pooled = going + functional.relu(hidden - going)  # their maximum, with a far cheaper gradient
        pooled = torch.cat([pooled, *reversed(finished)], dim=1).transpose(0, 1).flatten(1)
        return self.output(pooled.index_select(0, places))


def _step(gates: Tensor, cell: Tensor | None) -> tuple[Tensor, Tensor]:
    input_gate, forget_gate, candidate, output_gate = gates.chunk(4, dim=-1)
    written = input_gate.sigmoid() * _tanh(candidate)
    cell = written if cell is None else torch.addcmul(written, forget_gate.sigmoid(), cell)
    return output_gate.sigmoid() * _tanh(cell), cell


def _tanh(values: Tensor) -> Tensor:
    """Compute tanh by way of the sigmoid, which is faster in torch on a CPU."""
    return 2 * (2 * values).sigmoid() - 1
