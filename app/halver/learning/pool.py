"""The documents that a learner can score, and which of them it may ask about."""

from collections.abc import Collection

import numpy as np

from halver.learning.arrays import Flags, Floats, Rows
from halver.learning.svm.gram_cache import GramBlock, gram_block
from halver.learning.svm.kernels import Kernel

_DENSITY_SAMPLE = 2500
_NEIGHBOURS = 15


class Pool:
    """What it remembers follows from the kernel alone, so threads and learners can share it."""

    def __init__(self, kernel: Kernel, askable: Flags | None = None, seed: int = 0) -> None:
        self.kernel = kernel
        self.size = len(kernel.diagonal)
        order = np.random.default_rng(seed).permutation(self.size)
        self.order: Rows = order if askable is None else order[askable[order]]
        """The askable documents in one fixed shuffled order, which breaks every tie."""
        self._block: GramBlock | None = None
        self._density: dict[int, float] = {}

    def mask(self, rows: Collection[int]) -> Flags:
        """For each document, whether it is among these."""
        is_among = np.zeros(self.size, dtype=bool)
        is_among[rows if isinstance(rows, np.ndarray) else list(rows)] = True
        return is_among

    def gram(self, rows: Rows, columns: Rows) -> Floats:
        """The kernel's, for a matrix that changes little from one pick to the next."""
        self._block = block = gram_block(self.kernel, rows, columns, self._block)
        return block.matrix

    def density(self, rows: Rows) -> Floats:
        """Each document's mean similarity to its nearest neighbours in a fixed sample."""
        sample = self.order[:_DENSITY_SAMPLE]
        if missing := [row for row in rows.tolist() if row not in self._density]:
            similarity = self.kernel.gram(sample, np.array(missing)).T
            similarity = np.where(np.equal.outer(missing, sample), 0, similarity)
            count = min(_NEIGHBOURS, len(sample))
            nearest = np.partition(similarity, -count, axis=1)[:, -count:]
            self._density.update(zip(missing, nearest.mean(axis=1).tolist(), strict=True))
        return np.array([self._density[row] for row in rows.tolist()])
