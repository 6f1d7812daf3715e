"""The small text encoder's speed at each precision, and how far its states move from those of float32.

python benchmarks/encoder.py
"""

import time

import torch

from subevent.models.common.encoder import TextEncoder
from subevent.models.common.hub import SMALL_ENCODER
from subevent.models.common.training import one_thread

SENTENCE = (
    "During the {} days of the riot, the crowd burned tyres and smashed the windows of shops along the main road."
)
BATCH, ROUNDS = 32, 5

if __name__ == "__main__":
    encoders = {name: TextEncoder(SMALL_ENCODER).for_inference(name) for name in ("float32", "bfloat16", "int8")}
    plain = encoders["float32"]
    inputs = [plain.wrap(plain.pieces(SENTENCE.format(number), [])[0]) for number in range(BATCH)]
    seconds, states = dict.fromkeys(encoders, float("inf")), {}
    with one_thread(), torch.inference_mode():
        for name in [*encoders] * ROUNDS:
            start = time.process_time()
            states[name] = encoders[name].run(inputs).last_hidden_state.float().cpu()
            seconds[name] = min(seconds[name], time.process_time() - start)
    for name, taken in seconds.items():
        cosine = torch.cosine_similarity(states[name], states["float32"], 2).min()
        print(f"{name}: {seconds['float32'] / taken:.1f} times float32's speed; lowest cosine {cosine:.4f}")
