"""A tiny embedding model in a folder, which gives each word a random vector."""

import json

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from tests.support.corpus import stories


def write_model(folder, seed, dimensions=8):
    words = ["?", *sorted({word for story in stories(200) for word in story.split()})]
    table = np.random.default_rng(seed).normal(size=(len(words), dimensions)).astype(np.float32)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "words",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(table, "table")],
    )
    network = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    vocabulary = {word: number for number, word in enumerate(words)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "?"},
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.onnx").write_bytes(network.SerializeToString())
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder
