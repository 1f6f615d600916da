"""Kernels that only simulations use: non-linear ones, and a precomputed matrix."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigvalsh

from halver.errors import UserError
from halver.learning.arrays import Floats, Rows
from halver.learning.svm.kernels import Kernel

LARGEST_PRECOMPUTED = 1500
"""In a larger pool, the whole matrix costs more than the few lines of it that a run reads."""
LARGEST_INDEFINITE = 3000
_BLOCK_ENTRIES = 4_000_000


def _polynomial(dots: Floats, degree: float) -> Floats:
    return np.asarray(((dots + 1) / 2) ** int(degree))


def _rbf(dots: Floats, gamma: float) -> Floats:
    return np.exp(2 * gamma * (dots - 1))


def _sigmoid(dots: Floats, gamma: float) -> Floats:
    return np.asarray(np.tanh(gamma * dots) / np.tanh(gamma))


Shape = Callable[[Floats, float], Floats]
"""Maps the dot products of unit vectors, and a parameter, to a kernel with K(x, x) = 1."""


class Family(NamedTuple):
    shape: Shape | None
    default: float
    grid: tuple[float, ...]
    """The values of the parameter that a search tries."""
    whole_numbers: bool = False
    definite: bool = True


KERNELS = {
    "linear": Family(None, 1, (1,)),
    "polynomial": Family(_polynomial, 2, (1, 2, 3, 4), whole_numbers=True),
    "rbf": Family(_rbf, 1, (0.03, 0.1, 0.3, 1, 3)),
    "sigmoid": Family(_sigmoid, 0.5, (0.1, 0.5, 1, 2), definite=False),
    "string": Family(None, 4, (3, 4, 5), whole_numbers=True),
}


class ShapedKernel:
    """A non-linear function of the cosine between two documents."""

    def __init__(self, linear: Kernel, shape: Shape, parameter: float) -> None:
        self._linear, self._shape, self._parameter = linear, shape, parameter
        has_length = linear.diagonal > 0
        self._lengths = np.sqrt(np.where(has_length, linear.diagonal, 1))
        self.diagonal: Floats = shape(has_length.astype(float), parameter)

    def gram(self, rows: Rows, columns: Rows) -> Floats:
        lengths = np.outer(self._lengths[rows], self._lengths[columns])
        return self._shape(self._linear.gram(rows, columns) / lengths, self._parameter)

    def combine(self, support: Rows, weights: Floats) -> Floats:
        size = len(self.diagonal)
        blocks = np.array_split(np.arange(size), 1 + size * len(support) // _BLOCK_ENTRIES)
        return np.concatenate([self.gram(block, support) @ weights for block in blocks])

    def subset(self, rows: Rows) -> "ShapedKernel":
        return ShapedKernel(self._linear.subset(rows), self._shape, self._parameter)


class MatrixKernel:
    """A symmetric matrix of every K(x, z)."""

    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix
        self.diagonal: Floats = matrix.diagonal()

    def gram(self, rows: Rows, columns: Rows) -> Floats:
        return self.matrix[columns].take(rows, axis=1).T

    def combine(self, support: Rows, weights: Floats) -> Floats:
        size = len(self.matrix)
        if 4 * len(support) < size:
            return weights @ self.matrix[support]
        return self.matrix @ np.bincount(support, weights, size)  # cheaper than copying the rows

    def subset(self, rows: Rows) -> "MatrixKernel":
        return MatrixKernel(self.gram(rows, rows))


def precomputed(kernel: Kernel, definite: bool = True) -> Kernel:
    """The kernel as a matrix, if it is small enough, with no negative eigenvalue left in it."""
    everything = np.arange(len(kernel.diagonal))
    if definite and len(everything) > LARGEST_PRECOMPUTED:
        return kernel
    if len(everything) > LARGEST_INDEFINITE:
        raise UserError(f"This kernel needs a pool size of at most {LARGEST_INDEFINITE}.")
    matrix = np.ascontiguousarray(kernel.gram(everything, everything))
    if not definite:
        # Raising the diagonal makes the SVM's problem convex, and only softens its margin.
        matrix[everything, everything] -= min(0, eigvalsh(matrix, subset_by_index=(0, 0))[0])
    return MatrixKernel(matrix)
