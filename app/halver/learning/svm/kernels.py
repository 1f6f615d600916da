"""How alike the documents of a pool are. The SVM sees the pool through this alone."""

from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from halver.learning.arrays import Floats, Rows


class Kernel(Protocol):
    @property
    def diagonal(self) -> Floats:
        """K(x, x) for every document."""

    def gram(self, rows: Rows, columns: Rows) -> Floats:
        """K(x, z), with a line for each x in `rows`."""

    def combine(self, support: Rows, weights: Floats) -> Floats:
        """The sum of weight × K(x, z) over z in `support`, for every document x."""

    def subset(self, rows: Rows) -> "Kernel":
        """The same kernel on a pool of only these documents."""


class LinearKernel:
    """The dot product of feature vectors."""

    def __init__(self, features: csr_array) -> None:
        self.features = csr_array(features, dtype=np.float64)
        self.diagonal: Floats = self.features.power(2).sum(axis=1)

    def gram(self, rows: Rows, columns: Rows) -> Floats:
        return np.asarray((self.features[rows] @ self.features[columns].T).toarray())

    def combine(self, support: Rows, weights: Floats) -> Floats:
        return np.asarray(self.features @ (weights @ self.features[support]))

    def subset(self, rows: Rows) -> "LinearKernel":
        return LinearKernel(self.features[rows])
