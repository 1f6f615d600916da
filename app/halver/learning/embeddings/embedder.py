"""Runs an embedding model on texts."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from tokenizers import Tokenizer, Truncation

from halver.learning.arrays import Vectors
from halver.learning.embeddings.download import ModelFiles, ModelUnavailableError
from halver.learning.embeddings.passages import embed_passages

_CHARACTERS_PER_TOKEN = 20  # more than enough, and spares the tokenizer a long text


class Embedder:
    def __init__(self, files: ModelFiles, threads: int = 1) -> None:
        try:
            import onnxruntime
        except (ImportError, OSError) as error:
            raise ModelUnavailableError(
                "The library onnxruntime, which runs the embedding model, does not load. "
                "On Windows it needs the Microsoft Visual C++ Redistributable."
            ) from error
        self.recipe, self._threads = files.recipe, threads
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a text to each thread keeps more cores busy
        try:
            self._tokenizer = Tokenizer.from_file(str(files.tokenizer)).compile()
            self._session = onnxruntime.InferenceSession(
                files.network, options, providers=["CPUExecutionProvider"]
            )
            self._inputs = [each.name for each in self._session.get_inputs()]
            self.dimensions = len(self._embed_one("trial"))
        except Exception as error:  # neither library has a base class for its errors
            raise ModelUnavailableError(
                f"The embedding model in {files.tokenizer.parent} could not be read or run."
            ) from error

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A vector of unit length for each text."""
        # One at a time: an 8-bit model rounds by the range of its whole batch, which would make a
        # text's vector depend on its company. It also spends nothing on padding.
        vectors = np.empty((len(texts), self.dimensions), dtype=np.float32)
        with ThreadPoolExecutor(self._threads) as threads:
            whole = partial(embed_passages, self._embed_one, self.recipe)
            for row, vector in enumerate(threads.map(whole, texts)):
                vectors[row] = vector
        return vectors

    def _embed_one(self, text: str) -> Vectors:
        limit = self.recipe.token_limit
        start = (self.recipe.prefix or "") + text[: limit * _CHARACTERS_PER_TOKEN]
        start = start.lower() if self.recipe.lower_case else start
        start = start.encode(errors="replace").decode()  # no lone surrogates
        encoding = self._tokenizer.encode(start, padding=None, truncation=Truncation(limit))
        ids = np.array([encoding.ids], dtype=np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size, dtype=np.int64)[None],
        }
        # A line for each token, or a single one from a model that does its own pooling.
        states = np.atleast_2d(self._session.run(None, {n: known[n] for n in self._inputs})[0][0])
        pooled = {"cls": states[:1], "last": states[-1:]}.get(str(self.recipe.pooling), states)
        vector = pooled.mean(axis=0)
        return np.asarray(vector / np.linalg.norm(vector), dtype=np.float32)
