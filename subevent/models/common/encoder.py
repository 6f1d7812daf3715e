"""A pretrained text encoder of the BERT family, as every model here uses one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from safetensors import SafetensorError
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from subevent.device import current_device
from subevent.errors import AssetError
from subevent.models.common import hub
from subevent.models.common.mentions import one_line
from subevent.models.common.precision import lower_precision
from subevent.models.common.types import Span

_LONGEST_INPUT = 512


class TextEncoder:
    """The `tokenizer` and bare `model` of a hub name or a folder, on the CPU and in float32.

    It is no torch module: a network that fine-tunes the encoder keeps `model` as an attribute of its own.
    """

    def __init__(self, name: str | Path, **config: Any) -> None:
        folder = hub.encoder_folder(name)
        try:
            self.tokenizer, self.model = _load(name, folder, config)
        except AssetError:  # this mends a damaged download
            self.tokenizer, self.model = _load(name, hub.fetch_encoder(name), config)
        self.max_pieces = int(min(self.tokenizer.model_max_length, _LONGEST_INPUT)) - 2
        """How many pieces fit between the opening and closing tokens."""

    def for_inference(self, precision: str) -> Self:
        """Move to the device in use and lower the precision. The model can then be neither trained nor saved."""
        lower_precision(self.model.to(current_device()), precision)
        return self

    def save(self, folder: Path) -> None:
        with _quiet():
            self.model.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)

    def pieces(self, text: str, spans: Sequence[Span]) -> tuple[list[int], list[Span]]:
        """Return the word pieces of a text, and for each span of characters a range of at least one piece."""
        spaced = " " + one_line(text)  # byte-pair encoders tell a word by the space before it
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        encoded = self.tokenizer(spaced, return_offsets_mapping=True, **options)
        kept = [
            (piece, start - 1, end - 1)
            for piece, (start, end) in zip(encoded.input_ids, encoded.offset_mapping, strict=True)
            if spaced[start:end].strip()
        ]
        ids, starts, ends = zip(*kept or [(self.tokenizer.unk_token_id, 0, len(text))], strict=True)
        firsts = [min(int(np.searchsorted(ends, start, "right")), len(ids) - 1) for start, _ in spans]
        lasts = np.searchsorted(starts, [end for _, end in spans]).tolist()
        return list(ids), [(first, max(last, first + 1)) for first, last in zip(firsts, lasts, strict=True)]

    def wrap(self, *segments: Sequence[int]) -> list[int]:
        """Return one input: the opening token, then each segment of pieces with a closing token."""
        closing = self.tokenizer.sep_token_id
        return [self.tokenizer.cls_token_id, *(piece for segment in segments for piece in (*segment, closing))]

    def run(self, inputs: Sequence[Sequence[int]], second_segments: Sequence[int] = (), **outputs: bool) -> Any:
        """Pad a batch of inputs and return the model's output. `second_segments` has where each one's starts."""
        ids = pad_sequence([torch.tensor(each) for each in inputs], True, self.tokenizer.pad_token_id or 0)
        places = torch.arange(ids.shape[1])
        given = {"input_ids": ids, "attention_mask": places < torch.tensor([[len(each)] for each in inputs])}
        if second_segments and getattr(self.model.config, "type_vocab_size", 0) > 1:
            given["token_type_ids"] = places >= torch.tensor(second_segments)[:, None]
        return self.model(**{name: value.long().to(self.model.device) for name, value in given.items()}, **outputs)

    @torch.inference_mode()
    def layer_states(self, pieces: Sequence[int], attention: bool = False) -> tuple[Tensor, Sequence[Tensor]]:
        """Return the states by piece, layer and dimension, and each layer's attention if it is asked for."""
        output = self.run([self.wrap(pieces)], output_hidden_states=True, output_attentions=attention)
        return torch.stack(output.hidden_states[1:], 2)[0, 1:-1].cpu(), output.attentions


def middle_layers(states: Tensor) -> Tensor:
    """Return the mean of the middle layers of `layer_states`, which say more about events than the last."""
    layers = states.shape[1]
    return states[:, layers // 3 : max(5 * layers // 6, 1)].float().mean(1)


def length_batches(lengths: Sequence[int], max_tokens: int) -> Iterator[list[int]]:
    """Group indices by similar length, each group at most `max_tokens` once padded, so that little is padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > max_tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def windows(sentences: Sequence[Span], size: int) -> Iterator[Span]:
    """Cover consecutive sentences once, in ranges of at most `size`. Only a longer sentence is cut."""
    start, ends = 0, [end for _, end in sentences]
    while start < ends[-1]:
        stop = max((end for end in ends if start < end <= start + size), default=start + size)
        yield start, stop
        start = stop


def _load(name: str | Path, folder: Path, config: dict[str, Any]) -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer

    # With kernels, a model on a GPU downloads compiled code from the hub.
    options: dict[str, Any] = {"use_safetensors": True, "use_kernels": False, "dtype": torch.float32}
    local: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
    try:
        with _quiet(), torch.random.fork_rng([]):
            tokenizer = AutoTokenizer.from_pretrained(folder, **local)
            model, report = AutoModel.from_pretrained(folder, output_loading_info=True, **local, **options, **config)
    except (OSError, ValueError, LookupError, RuntimeError, SafetensorError) as error:
        raise AssetError(
            f"Cannot load the encoder {str(name)!r}; name a hub model or folder that has safetensors weights."
        ) from error
    if missing := [key for key in report["missing_keys"] if "pooler" not in key]:  # they would be left random
        raise AssetError(f"The encoder {str(name)!r} lacks the weights {min(missing)}; save or download it again.")
    if len(tokenizer) <= len(tokenizer.all_special_ids):  # which is what transformers makes of missing files
        raise AssetError(f"The encoder {str(name)!r} has no vocabulary; save its tokenizer beside its weights.")
    if tokenizer.cls_token_id is None or tokenizer.sep_token_id is None:
        raise AssetError(f"{str(name)!r} is not an encoder like BERT or RoBERTa; name one that is.")
    return tokenizer, model.eval()


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the reports and progress bars of transformers, within the block alone."""
    from transformers.utils.logging import set_tqdm_hook

    earlier = set_tqdm_hook(lambda bar, arguments, options: bar(*arguments, **options | {"disable": True}))
    try:
        with hub.errors_only("transformers"):
            yield
    finally:
        set_tqdm_hook(earlier)
