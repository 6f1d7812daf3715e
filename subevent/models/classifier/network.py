"""The contextual classifier (section 5): the vectors at two masked triggers, concatenated, into three classes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from subevent.device import current_device
from subevent.errors import AssetError
from subevent.models.classifier.folder import FORMAT, read_details
from subevent.models.classifier.masking import Masked, Masker
from subevent.models.common.encoder import TextEncoder, length_batches
from subevent.models.common.labels import CLASSES
from subevent.models.common.precision import resolve_precision

_TOKENS_PER_BATCH = {"cpu": 1024, "cuda": 32_768}


class Classifier(nn.Module):
    def __init__(self, encoder: str | Path, max_tokens: int, margin: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.text = TextEncoder(encoder)
        self.encoder = self.text.model
        self.masker = Masker(self.text.tokenizer, max_tokens, margin)
        size = self.encoder.config.hidden_size
        self.head = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(2 * size, size),
            nn.GELU(),
            nn.Dropout(dropout),
            nn.Linear(size, len(CLASSES)),
        )

    @property
    def device(self) -> torch.device:
        return next(self.head.parameters()).device

    def forward(self, batch: Sequence[Masked]) -> Tensor:
        """Each sentence's three logits."""
        vectors = self.text.run([each.tokens for each in batch]).last_hidden_state
        places = torch.tensor([(each.first, each.second) for each in batch], device=self.device)
        triggers = torch.take_along_dim(vectors, places[:, :, None], 1)
        logits: Tensor = self.head(triggers.flatten(1).float())
        return logits

    @torch.inference_mode()
    def probabilities(self, texts: Sequence[str], spans: Sequence[Sequence[int]]) -> NDArray[np.float32]:
        """Return the probability of each class, for each text and the four offsets of its two triggers."""
        self.eval()
        masked = self.masker(texts, spans)
        found = np.zeros((len(masked), len(CLASSES)), np.float32)
        for batch in length_batches([len(each.tokens) for each in masked], _TOKENS_PER_BATCH[self.device.type]):
            found[batch] = self([masked[i] for i in batch]).float().softmax(1).cpu().numpy()
        return found

    def for_scoring(self, precision: str) -> "Classifier":
        """Move to the device in use and lower the precision. The encoder can then be neither trained nor saved."""
        self.to(current_device()).eval()
        self.text.for_inference(resolve_precision(precision, self.device, int8=True))
        return self


def load_classifier(folder: Path) -> Classifier:
    details = read_details(folder)
    with FORMAT.reading(folder), torch.random.fork_rng([]):
        try:
            classifier = Classifier(folder, details["max_tokens"], details["margin"])
        except AssetError as error:
            raise FORMAT.damaged(folder) from error
        FORMAT.load_module(folder, classifier.head)
    return classifier
