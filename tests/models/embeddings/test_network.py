import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from subevent.models.embeddings import bilstm
from subevent.models.embeddings.network import PhraseNetwork
from subevent.models.embeddings.words import kept_words, tokenise, word_units
from subevent.phrase import Phrase
from subevent.vectors import WordVectors

WORDS = WordVectors(["burn", "tyre", "car", "Paris", "bomb"], np.random.default_rng(0).normal(size=(5, 30)))
word = st.sampled_from([*WORDS.words, "unknown"])
side = st.lists(word, max_size=3).map(tuple)


def reference(network, tokens):
    """The same weights in torch's own LSTM, a phrase at a time."""
    size = network.recurrent.shape[1]
    lstm = torch.nn.LSTM(tokens.table.shape[1], size, bidirectional=True)
    state = {}
    for direction, suffix in enumerate(("l0", "l0_reverse")):
        state[f"weight_ih_{suffix}"] = network.inputs.weight.chunk(2)[direction]
        state[f"bias_ih_{suffix}"] = network.inputs.bias.chunk(2)[direction]
        state[f"weight_hh_{suffix}"] = network.recurrent[direction].T
        state[f"bias_hh_{suffix}"] = torch.zeros(4 * size)
    lstm.load_state_dict(state)
    table = torch.tensor(tokens.table)
    table[:, :-1] *= bilstm.INPUT_GAIN
    return network.output(torch.stack([lstm(table[row[row >= 0]])[0].amax(0) for row in tokens.rows]))


@given(st.lists(st.builds(Phrase, word, side, side), min_size=1, max_size=6))
def test_both_forms_compute_a_max_pooled_bilstm(phrases):
    torch.manual_seed(0)
    networks, tokens = [PhraseNetwork(WORDS.size + 1, 5, 3, 0.5).eval() for _ in range(3)], tokenise(phrases, WORDS)
    with torch.no_grad():
        expected = np.hstack([reference(network, tokens) for network in networks])
        np.testing.assert_allclose(networks[0](torch.tensor(tokens.table), tokens.rows), expected[:, :3], atol=1e-5)
    weights = bilstm.joined([network.weights() for network in networks])
    np.testing.assert_allclose(bilstm.encode(weights, tokens), expected, atol=1e-5)


def test_the_trigger_is_marked():
    tokens = tokenise([Phrase.split("[bomb] car"), Phrase.split("bomb [car]")], WORDS)
    assert tokens.table[tokens.rows][:, :, -1].tolist() == [[1, -1], [-1, 1]]


def test_unknown_words_get_vectors_from_their_parts_or_spelling():
    compound, car, bomb, first, alike, other = word_units(
        ["car-bomb", "car", "bomb", "zorblaxing", "zorblaxes", "quuxify"], WORDS
    )
    np.testing.assert_allclose(compound, (car + bomb) / np.linalg.norm(car + bomb), atol=1e-6)
    assert first @ alike > 0.5 > first @ other


def test_an_encoder_keeps_the_first_words_and_its_own():
    assert kept_words(WORDS, [Phrase.split("[explode] car-bomb")], 1, 0).words == ["burn", "bomb", "car"]
