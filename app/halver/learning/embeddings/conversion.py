"""Writes a BERT encoder that is published only as safetensors as an 8-bit ONNX model."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_RUNTIME_OPERATORS = "com.microsoft"
_LARGEST_WEIGHT = 63  # seven bits, because eight can overflow on processors without VNNI


def bert_to_onnx(folder: Path) -> bytes:
    """The model takes one text's tokens, without padding, and gives a vector for each."""
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    kind = config.get("model_type"), config.get("hidden_act")
    if kind != ("bert", "gelu") or config.get("position_embedding_type", "absolute") != "absolute":
        raise ValueError("only BERT models can be converted")
    graph = _Graph(load_file(folder / "model.safetensors"), config["layer_norm_eps"])
    state = graph.embed("input_ids")
    for number in range(config["num_hidden_layers"]):
        state = graph.layer(f"encoder.layer.{number}", state, config["num_attention_heads"])

    tokens = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])
    vectors = helper.make_tensor_value_info(state, TensorProto.FLOAT, None)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", [tokens], [vectors], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_OPERATORS, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


class _Graph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, weights: dict[str, NDArray[Any]], epsilon: float) -> None:
        self._weights = {name.removeprefix("bert."): value for name, value in weights.items()}
        self._epsilon = epsilon
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def embed(self, tokens: str) -> str:
        words, places, kinds = (
            self._weights[f"embeddings.{table}_embeddings.weight"]
            for table in ("word", "position", "token_type")
        )
        halves = self._node("Gather", words.astype(np.float16), tokens)
        length = self._node("Shape", tokens, start=1)
        offsets = self._node("Slice", (places + kinds[0]).astype(np.float32), np.array([0]), length)
        return self._add_norm(
            "embeddings", self._node("Cast", halves, to=TensorProto.FLOAT), offsets
        )

    def layer(self, name: str, state: str, heads: int) -> str:
        parts = [
            self._dense(f"{name}.attention.self.{p}", state) for p in ("query", "key", "value")
        ]
        mixed = self._node("MultiHeadAttention", *parts, domain=_RUNTIME_OPERATORS, num_heads=heads)
        mixed = self._dense(f"{name}.attention.output.dense", mixed)
        state = self._add_norm(f"{name}.attention.output", mixed, state)
        wide = self._dense(f"{name}.intermediate.dense", state)
        wide = self._node("Gelu", wide, domain=_RUNTIME_OPERATORS)
        return self._add_norm(f"{name}.output", self._dense(f"{name}.output.dense", wide), state)

    def _dense(self, name: str, state: str) -> str:
        matrix, bias = self._weight_and_bias(name)
        steps = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / _LARGEST_WEIGHT
        rounded = np.rint(matrix.T / steps).astype(np.int8)
        inputs = state, rounded, steps, np.zeros(len(steps), dtype=np.int8), bias
        return self._node("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME_OPERATORS)

    def _add_norm(self, name: str, left: str, right: str) -> str:
        scale, shift = self._weight_and_bias(f"{name}.LayerNorm")
        total = self._node("Add", left, right)
        return self._node("LayerNormalization", total, scale, shift, epsilon=self._epsilon)

    def _weight_and_bias(self, name: str) -> list[NDArray[np.float32]]:
        return [self._weights[f"{name}.{part}"].astype(np.float32) for part in ("weight", "bias")]

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"result{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def _constant(self, value: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name
