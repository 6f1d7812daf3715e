import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent.models.classifier.masking import Masker, cropped
from subevent.models.common.encoder import TextEncoder
from subevent.models.common.hub import SMALL_ENCODER


@pytest.fixture(scope="module")
def tokenizer():
    return TextEncoder(SMALL_ENCODER).tokenizer


def shown(tokenizer, text, first, second, max_tokens=48, margin=8):
    spans = [offset for word in (first, second) for offset in (text.index(word), text.index(word) + len(word))]
    [masked] = Masker(tokenizer, max_tokens, margin)([text], [spans])
    assert [i for i, id in enumerate(masked.tokens) if id == tokenizer.mask_token_id] == [masked.first, masked.second]
    return " ".join(tokenizer.convert_ids_to_tokens(masked.tokens))


def test_each_trigger_becomes_one_mask_whichever_is_given_first(tokenizer):
    text = "Rebels defenestrated guards during the war."
    expected = "[CLS] rebels [MASK] guards during the [MASK] . [SEP]"
    assert shown(tokenizer, text, "war", "defenestrated") == expected
    assert shown(tokenizer, text, "defenestrated", "war") == expected


def test_a_mask_in_the_users_text_is_only_text(tokenizer):
    assert shown(tokenizer, "The [MASK] fell in the war", "fell", "war").count("[MASK]") == 2


def test_a_long_sentence_keeps_the_words_around_both_triggers(tokenizer):
    text = f"{'far ' * 900}they fought hard {'and so on ' * 900}during the war there {'far ' * 900}"
    assert shown(tokenizer, text, "fought", "war", max_tokens=12, margin=1) == (
        "[CLS] they [MASK] hard and so on during the [MASK] there [SEP]"
    )


@given(st.tuples(*[st.integers(0, 90)] * 3), st.integers(8, 128), st.integers(0, 128))
def test_cropping_fills_the_room_with_the_tokens_nearest_to_the_triggers(sizes, max_tokens, margin):
    whole = [list(range(size)) for size in sizes]
    left, middle, right = cropped(*whole, max_tokens, margin)
    wanted = min(sizes[0], margin) + sizes[1] + min(sizes[2], margin)
    assert len(left) + len(middle) + len(right) == min(wanted, max_tokens - 4)
    assert left == whole[0][sizes[0] - len(left) :]
    assert right == whole[2][: len(right)]
    assert max(len(left), len(right)) <= margin
    assert middle == sorted(set(middle))
    assert middle[:1] + middle[-1:] == whole[1][:1] + whole[1][-1:]
