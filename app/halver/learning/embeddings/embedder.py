"""Runs an embedding model on texts."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from halver.learning.arrays import Vectors
from halver.learning.embeddings.download import ModelFiles, ModelUnavailableError

_CHARACTERS_PER_TOKEN = 20  # more than enough, and spares the tokenizer a long text


class Embedder:
    def __init__(self, files: ModelFiles, threads: int = 1) -> None:
        self.recipe = files.recipe
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._tokenizer = Tokenizer.from_file(str(files.tokenizer)).compile()
            self._session = onnxruntime.InferenceSession(
                files.network, options, providers=["CPUExecutionProvider"]
            )
            self._inputs = [each.name for each in self._session.get_inputs()]
            self.dimensions = len(self._embed_one("trial"))
        except Exception as error:  # neither library has a base class for its errors
            raise ModelUnavailableError(
                f"The embedding model in {files.tokenizer.parent} could not be read."
            ) from error

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A vector of unit length for each text."""
        # One at a time: an 8-bit model rounds by the range of its whole batch, which would make a
        # text's vector depend on its company. It also spends nothing on padding.
        vectors = np.empty((len(texts), self.dimensions), dtype=np.float32)
        for row, text in enumerate(texts):
            vectors[row] = self._embed_one(text)
        return vectors

    def _embed_one(self, text: str) -> Vectors:
        limit = self.recipe.token_limit
        start = self.recipe.prefix + text[: limit * _CHARACTERS_PER_TOKEN]
        start = start.encode(errors="replace").decode()  # no lone surrogates
        encoding = self._tokenizer.encode(start, padding=None, truncation=Truncation(limit))
        ids = np.array([encoding.ids], dtype=np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        # A line for each token, or a single one from a model that does its own pooling.
        states = np.atleast_2d(self._session.run(None, {n: known[n] for n in self._inputs})[0][0])
        vector = states[0] if self.recipe.pooling == "cls" else states.mean(axis=0)
        return np.asarray(vector / np.linalg.norm(vector), dtype=np.float32)
