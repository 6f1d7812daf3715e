"""The phrase encoder of section 8.1, a BiLSTM with max pooling, unrolled for phrases of a few words.

Each distinct word of a batch passes through the input weights once, the first step needs no recurrent product, and
no step sees padding. This NumPy form serves trained encoders without torch; `network` is the form that is trained.
"""

from typing import NamedTuple

import numpy as np

from subevent.models.embeddings.edges import Ids
from subevent.models.embeddings.words import PADDING, Tokens
from subevent.vectors import Matrix

INPUT_GAIN = 10.0
"""Word vectors have length one, which is too faint for the gates as they are initialised."""
PHRASE_BATCH_SIZE = 1024


class Plan(NamedTuple):
    """The order of work for a batch, whose phrases are taken longest first."""

    words: Ids
    """The rows of the token table that the batch uses."""
    reads: Ids
    """Step by step, forwards and then backwards, what each running phrase reads: 2 * word + direction."""
    running: list[int]
    """How many phrases each step has."""
    places: Ids
    """Where each phrase of the batch stands once they are sorted."""


def plan(rows: Ids) -> Plan:
    lengths = np.count_nonzero(rows != PADDING, axis=1)
    order = np.argsort(-lengths, kind="stable")
    lengths = lengths[order]
    words, rows = np.unique(np.maximum(rows[order], 0), return_inverse=True)
    running = [int(np.count_nonzero(lengths > step)) for step in range(lengths[0])]
    reads = []
    for step, n in enumerate(running):
        reads += [2 * rows[:n, step], 2 * rows[np.arange(n), lengths[:n] - 1 - step] + 1]
    return Plan(words, np.concatenate(reads), running, np.argsort(order))


def joined(networks: list[dict[str, Matrix]]) -> dict[str, Matrix]:
    """The weights of several networks as those of one, whose vector is theirs in a row."""
    from scipy.linalg import block_diag

    weights = {name: np.concatenate([network[name] for network in networks]) for name in networks[0]}
    return weights | {"output.weight": block_diag(*(network["output.weight"] for network in networks))}


def separated(weights: dict[str, Matrix]) -> list[dict[str, Matrix]]:
    """The networks whose weights were `joined`."""
    members = len(weights["recurrent"]) // 2
    parts = {name: np.split(value, members) for name, value in weights.items()}
    parts["output.weight"] = [np.hsplit(rows, members)[i] for i, rows in enumerate(parts["output.weight"])]
    return [{name: each[i] for name, each in parts.items()} for i in range(members)]


def encode(weights: dict[str, Matrix], tokens: Tokens) -> Matrix:
    """A vector for each phrase, from the `joined` weights of one or more networks."""
    work = plan(tokens.rows)
    words = tokens.table[work.words]
    words[:, :-1] *= INPUT_GAIN
    size = weights["recurrent"].shape[1]
    recurrent = weights["recurrent"].reshape(-1, 2, size, 4 * size)
    members = len(recurrent)
    projected = (words @ weights["inputs.weight"].T + weights["inputs.bias"]).reshape(len(words), members, -1)
    projected = projected.swapaxes(0, 1).reshape(members, 2 * len(words), -1)
    hidden, cell = np.zeros((2, members, 2, len(tokens.rows), size), dtype=np.float32)
    pooled = np.full_like(hidden, -1)
    for step, reads in enumerate(np.split(work.reads, 2 * np.cumsum(work.running)[:-1])):
        n = work.running[step]
        gates = projected.take(reads, axis=1).reshape(members, 2, n, -1)
        if step:
            gates += hidden[:, :, :n] @ recurrent
        input_gate, forget_gate, candidate, output_gate = np.split(gates, 4, axis=-1)
        cell = _sigmoid(forget_gate) * cell[:, :, :n] + _sigmoid(input_gate) * np.tanh(candidate)
        hidden = _sigmoid(output_gate) * np.tanh(cell)
        np.maximum(pooled[:, :, :n], hidden, out=pooled[:, :, :n])
    states = pooled.transpose(2, 0, 1, 3)[work.places].reshape(len(tokens.rows), -1)
    return states @ weights["output.weight"].T + weights["output.bias"]


def _sigmoid(values: Matrix) -> Matrix:
    return np.asarray(np.tanh(values / 2) / 2 + 0.5)
