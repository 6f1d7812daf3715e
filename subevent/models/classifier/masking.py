"""A sentence as the classifier reads it: both triggers masked (section 5), and cropped around them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from subevent.errors import AssetError

_FIXED_TOKENS = 4  # the two masks, and the tokens that open and close the input


class Masked(NamedTuple):
    tokens: list[int]
    first: int
    second: int
    """The positions of the two masks."""


def cropped(
    left: list[int], middle: list[int], right: list[int], max_tokens: int, margin: int
) -> tuple[list[int], list[int], list[int]]:
    """Fit the tokens before, between and after the triggers into `max_tokens`, keeping those nearest to a trigger."""
    room = max_tokens - _FIXED_TOKENS
    before, after = min(len(left), margin), min(len(right), margin)
    outside = min(before + after, max(room - len(middle), room // 4))
    before = min(before, max(outside - after, (outside + 1) // 2))
    inside = room - outside
    if len(middle) > inside:
        middle = middle[: inside // 2] + middle[len(middle) - (inside + 1) // 2 :]
    return left[len(left) - before :], middle, right[: outside - before]


class Masker:
    def __init__(self, tokenizer: Any, max_tokens: int, margin: int) -> None:
        self.tokenizer, self.max_tokens, self.margin = tokenizer, max_tokens, margin
        self._special = tokenizer.cls_token_id, tokenizer.mask_token_id, tokenizer.sep_token_id
        if tokenizer.mask_token_id is None:
            raise AssetError(
                f"The encoder {tokenizer.name_or_path!r} has no mask token; choose one of the BERT family."
            )

    def __call__(self, texts: Sequence[str], spans: Sequence[Sequence[int]]) -> list[Masked]:
        """`spans` has the start and end of each text's two triggers, in either order."""
        pieces = []
        for text, offsets in zip(texts, spans, strict=True):
            (start, end), (next_start, next_end) = sorted((tuple(offsets[:2]), tuple(offsets[2:])))
            pieces += [text[:start].rstrip(), text[end:next_start].rstrip(), text[next_end:]]
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        ids = self.tokenizer(pieces, **options)["input_ids"] if pieces else []
        opening, mask, closing = self._special
        masked = []
        for i in range(0, len(ids), 3):
            left, middle, right = cropped(ids[i], ids[i + 1], ids[i + 2], self.max_tokens, self.margin)
            tokens = [opening, *left, mask, *middle, mask, *right, closing]
            masked.append(Masked(tokens, len(left) + 1, len(left) + len(middle) + 2))
        return masked
