"""Reading a document once with a frozen encoder, for all its pairs."""

import numpy as np
import torch
from torch.nn.functional import normalize

from subevent.models.common.encoder import TextEncoder, middle_layers, windows
from subevent.models.common.types import Indices
from subevent.models.relations.document import EventDocument
from subevent.models.relations.example import EncoderFeatures
from subevent.models.relations.pieces import split_document

_COMPARED_DEPTHS = (0.0, 0.3, 0.6, 0.9)


class DocumentReader:
    def __init__(self, name: str, precision: str) -> None:
        self.encoder = TextEncoder(name, attn_implementation="eager").for_inference(precision)  # to get the attention
        self.layers = self.encoder.model.config.num_hidden_layers
        self.heads = self.layers * self.encoder.model.config.num_attention_heads

    @torch.inference_mode()
    def read(self, document: EventDocument, pairs: Indices) -> EncoderFeatures:
        """Return a document's features. Two mentions in different windows pay each other no attention."""
        pieces = split_document(document, self.encoder)
        count = len(pieces.mentions)
        starts, ends = torch.tensor(pieces.mentions).T
        positions = torch.arange(len(pieces.ids))
        covers = ((starts[:, None] <= positions) & (positions < ends[:, None])).float()
        attention, parts = torch.zeros(count, count, self.heads), []
        for start, end in windows(list(pieces.sentences.values()), self.encoder.max_pieces):
            states, weights = self.encoder.layer_states(pieces.ids[start:end], attention=True)
            parts.append(states)
            inside = ((start <= starts) & (starts < end)).nonzero()[:, 0]
            given = torch.cat([layer[0, :, starts[inside] - start + 1, 1:-1] for layer in weights]).float().cpu()
            attention[inside[:, None], inside] = (given @ covers[inside, start:end].T).permute(1, 2, 0)
        states = torch.cat(parts)
        mentions = torch.stack([states[start:end].float().mean(0) for start, end in pieces.mentions])
        means = {index: middle_layers(states[start:end]).mean(0) for index, (start, end) in pieces.sentences.items()}
        sentences = torch.stack([means[mention.sentence] for mention in document.mentions])
        first, second = torch.from_numpy(pairs).T
        compared = [mentions[:, int(depth * self.layers)] for depth in _COMPARED_DEPTHS] + [sentences]
        centred = [normalize(vectors - vectors.mean(0)) for vectors in compared]
        likeness = torch.stack([3 * (vectors @ vectors.T)[first, second] for vectors in centred], 1)
        both_ways = torch.cat([attention[first, second], attention[second, first]], 1).sqrt()
        return EncoderFeatures(
            *(part.numpy().astype(np.float16) for part in (middle_layers(mentions), both_ways, likeness))
        )
