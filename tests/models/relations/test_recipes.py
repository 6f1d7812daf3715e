from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent.experiments.relations.task import read_tasks
from subevent.models.common.encoder import windows
from subevent.models.common.hub import SMALL_ENCODER
from subevent.models.relations.annotator import PASSAGE_EVENTS, passages
from subevent.models.relations.document import EventDocument
from subevent.models.relations.model import RelationModel, fit
from subevent.models.relations.pair_classifier import PairClassifier
from subevent.models.relations.preparing import Preparer
from subevent.settings import Settings
from tests.relation_corpora import write_hieve


@pytest.fixture(scope="module")
def preparer():
    return Preparer(SMALL_ENCODER, "en_core_web_sm")


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    return read_tasks(write_hieve(tmp_path_factory.mktemp("hieve"), 8), "hieve")[0]


def long_example(preparer, recipe):
    """A sentence that no window holds, between two short ones."""
    text = "It rained. A war " + "and so on " * 200 + "ended. We left."
    events = {word: (text.index(word), text.index(word) + len(word)) for word in ("rained", "war", "ended", "left")}
    document = EventDocument.of("long", text, [(0, 10), (11, len(text) - 9), (len(text) - 8, len(text))], events)
    return preparer.example(document, np.array(document.pairs()), np.zeros(6, np.int64), recipe)


@given(st.lists(st.integers(1, 30), min_size=1), st.integers(1, 20))
def test_windows_cover_each_piece_once_and_cut_only_long_sentences(lengths, size):
    ends = np.cumsum(lengths).tolist()
    sentences = list(zip([0, *ends], ends, strict=False))
    found = list(windows(sentences, size))
    assert [piece for start, end in found for piece in range(start, end)] == list(range(ends[-1]))
    assert all(end - start <= size for start, end in found)
    assert all(end - start > size for start, end in sentences for _, cut in found if start < cut < end)


def test_a_long_document_is_taken_in_passages_of_whole_sentences():
    document = EventDocument.of(
        "many", "x" * 210, [(i, i + 7) for i in range(0, 210, 7)], {i: (i, i + 1) for i in range(210)}
    )
    assert PASSAGE_EVENTS == 100
    assert list(passages(document)) == [(0, 98), (98, 196), (196, 210)]


def test_only_mentions_in_one_window_attend_to_each_other(preparer):
    context = long_example(preparer, "document").context
    assert context.attention.any(1).tolist() == [False] * 5 + [True]
    assert np.isfinite(context.mentions).all()


def test_the_paper_recipe_joins_two_sentences_by_sep_and_finds_the_event_words(preparer, task):
    classifier = PairClassifier(SMALL_ENCODER, "cross", 0)
    short = task.examples(preparer, "pair")[0]
    for example in (short, long_example(preparer, "pair")):
        for pair, (ids, _, events) in zip(example.pairs, classifier.inputs(example), strict=True):
            tokens = classifier.text.tokenizer.convert_ids_to_tokens(ids)
            assert [tokens[event] for event in events] == [example.document.words(mention) for mention in pair]
    ids, second_segment, _ = list(classifier.inputs(short))[1]
    expected = "[CLS] people cast votes during the election . [SEP] they also counted ballots . [SEP]".split()
    assert (classifier.text.tokenizer.convert_ids_to_tokens(ids), second_segment) == (expected, 9)


def test_the_paper_recipe_learns_a_model_for_each_scope_and_can_be_kept(preparer, task, tmp_path):
    examples = task.examples(preparer, "pair")
    settings = Settings.load(preset="paper").relations.changed(encoder=SMALL_ENCODER, epochs=5, learning_rate=4e-4)
    fitted, _ = fit(examples[:6], examples[6:], "subevent", "base", True, settings, 1)
    assert [network.scope for network in fitted.networks] == ["intra", "cross"]
    fitted.save(tmp_path)
    [before], [after] = (model.probabilities(examples[7:]) for model in (fitted, RelationModel.load(tmp_path)))
    assert after == pytest.approx(before)
    assert fitted.decode(examples[7], after).tolist() == examples[7].labels.tolist()


def test_knowledge_is_used_and_a_document_does_not_depend_on_its_batch(preparer, task):
    """The labels are random, so only the link features can tell them."""
    random, examples = np.random.default_rng(0), []
    for example in task.examples(preparer, "document") * 6:
        labels = random.integers(0, 3, len(example.pairs))
        examples.append(
            replace(example, labels=labels, knowledge=example.knowledge._replace(pairs=np.eye(3)[labels, 1:]))
        )
    settings = Settings.load().relations.changed(encoder=SMALL_ENCODER, learning_rate=0.01)
    fitted, _ = fit(examples[:32], examples[32:40], "causal", "links", True, settings, 1)
    together = fitted.probabilities([*examples[40:], *examples[:20]])
    right = np.vstack(together[:8]).argmax(1) == np.concatenate([example.labels for example in examples[40:]])
    assert right.mean() > 0.9
    assert fitted.probabilities(examples[40:41])[0] == pytest.approx(together[0], abs=1e-4)
