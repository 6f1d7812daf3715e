"""The encoder in ONNX Runtime, with 8-bit arithmetic and no torch."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from subevent.models.common.types import Floats, Indices
from subevent.models.statements.weights import FROZEN_LAYERS, HEADS, LAYERS, NORM_EPSILON, WIDTH, Arrays

_CONTRIB = "com.microsoft"
_LARGEST_WEIGHT = 63
"""Seven bits, since the sums of larger products overflow on a CPU that has only AVX2."""
_NO_TELEMETRY = "ORT_DISABLE_TELEMETRY"
_SLOWER_WHEN_FUSED = ["SkipLayerNormFusion"]
"""That operator is not vectorised, and takes several times as long as the two that it replaces."""


class Encoder:
    """Encodes one window at a time on one thread, so that no other text and no setting can change its vectors."""

    def __init__(self, weights: Arrays) -> None:
        self._words, self._positions, self._tags = weights["words"], weights["positions"], weights["tags.weight"]
        with _without_telemetry():
            import onnxruntime

            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = options.inter_op_num_threads = 1
            self._session = onnxruntime.InferenceSession(
                _Graph(weights).model(), options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER_WHEN_FUSED
            )

    def encode(self, pieces: Indices, tags: Indices, wanted: Indices) -> Floats:
        """Return the vectors at the `wanted` places. The last layer works only on those. Shape (wanted, width)."""
        words, tagged = self._words[pieces] + self._positions[: len(pieces)], self._tags[tags].sum(1)
        return self._session.run(None, {"words": words[None], "tags": tagged[None], "wanted": wanted})[0][0]


@contextmanager
def _without_telemetry() -> Iterator[None]:
    """ONNX Runtime reports its use to its makers, unless this variable is set at the moment when it starts."""
    earlier = os.environ.get(_NO_TELEMETRY)
    os.environ[_NO_TELEMETRY] = "1"
    try:
        yield
    finally:
        if earlier is None:
            del os.environ[_NO_TELEMETRY]
        else:
            os.environ[_NO_TELEMETRY] = earlier


class _Graph:
    """The layers of `network.Network`. Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Arrays) -> None:
        self._weights, self._nodes, self._constants = weights, list[Any](), list[Any]()

    def model(self) -> bytes:
        states = self._norm("words", "norm")
        for number in range(LAYERS):
            if number == FROZEN_LAYERS:
                states = self._node("Add", states, "tags")
            states = self._layer(states, f"layers.{number}", is_last=number == LAYERS - 1)
        words, tags, output = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, rows, WIDTH])
            for name, rows in (("words", "pieces"), ("tags", "pieces"), (states, "places"))
        )
        wanted = helper.make_tensor_value_info("wanted", TensorProto.INT64, ["places"])
        graph = helper.make_graph(self._nodes, "encoder", [words, tags, wanted], [output], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()

    def _layer(self, states: str, name: str, is_last: bool) -> str:
        parts = [f"{name}.{part}" for part in ("query", "key", "value")]
        self._nodes.append(helper.make_node("Split", [self._linear(states, f"{name}.attend")], parts, axis=2))
        attended = self._node("MultiHeadAttention", *parts, domain=_CONTRIB, num_heads=HEADS)
        if is_last:
            states, attended = (self._node("Gather", each, "wanted", axis=1) for each in (states, attended))
        states = self._norm(self._node("Add", states, self._linear(attended, f"{name}.mix")), f"{name}.first_norm")
        wide = self._node("Gelu", self._linear(states, f"{name}.widen"), domain=_CONTRIB)
        return self._norm(self._node("Add", states, self._linear(wide, f"{name}.narrow")), f"{name}.second_norm")

    def _linear(self, states: str, name: str) -> str:
        weight, bias = self._weights[f"{name}.weight"].T, self._weights[f"{name}.bias"]
        scale = abs(weight).max(0) / _LARGEST_WEIGHT
        arrays = np.rint(weight / scale).astype(np.int8), scale, np.zeros(len(scale), np.int8), bias
        return self._node("DynamicQuantizeMatMul", states, *map(self._constant, arrays), domain=_CONTRIB)

    def _norm(self, states: str, name: str) -> str:
        scale, bias = (self._constant(self._weights[f"{name}.{kind}"]) for kind in ("weight", "bias"))
        return self._node("LayerNormalization", states, scale, bias, epsilon=NORM_EPSILON)

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant {len(self._constants)}"))
        return self._constants[-1].name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append(helper.make_node(operator, inputs, [f"node {len(self._nodes)}"], **attributes))
        return self._nodes[-1].output[0]
