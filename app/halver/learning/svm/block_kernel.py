"""The product's kernel: a weighted sum of the dot products of feature blocks."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from halver.learning.arrays import Arrays, Floats, Rows
from halver.learning.features.blocks import Features
from halver.learning.svm.gram_cache import places_in

_FEW_DOCUMENTS = 32
_SMALL_SIDE, _SMALL_MATRIX = 400, 10_000
_COMMON_SHARE = 0.1


class BlockKernel:
    """Reads the features where they lie, so that kernels with other shares can use them too."""

    def __init__(self, features: Features, shares: Mapping[str, float]) -> None:
        self.features = features
        self.shares = shares
        self._taken: tuple[Rows, Features] | None = None

    @cached_property
    def diagonal(self) -> Floats:
        lengths = self.features.squared_lengths
        return np.asarray(sum(share * lengths[name] for name, share in self.shares.items()))

    def gram(self, rows: Rows, columns: Rows) -> Floats:
        # In double precision, so that an entry is the same whenever and wherever it is computed.
        gram = np.zeros((len(rows), len(columns)))
        for name, share in self.shares.items():
            block = self.features.blocks[name]
            if name in self.features.sparse:
                gram += share * _sparse_gram(block, rows, columns)
            else:
                gram += share * (block[rows].astype(np.float64) @ block[columns].T)
        return gram

    def combine(self, support: Rows, weights: Floats) -> Floats:
        return dot(self.features, self.weight_vector(support, weights))

    def dot_of(self, rows: Rows, vector: Arrays) -> Floats:
        """w·x for some documents. Their copy is kept, since the next pick has nearly the same."""
        if (taken := self._taken) and len(rows) <= len(taken[0]) < 2 * len(rows):
            places = places_in(taken[0], rows)
            if places.min() >= 0:
                return dot(taken[1], vector)[places]
        self._taken = taken = rows.copy(), self.features.take(rows)
        return dot(taken[1], vector)

    def subset(self, rows: Rows) -> "BlockKernel":
        return BlockKernel(self.features.take(rows), self.shares)

    def weight_vector(self, support: Rows, weights: Floats) -> Arrays:
        """For each block, the w for which w·x is the sum of weight × K(x, z) over `support`."""
        blocks = self.features.blocks
        is_all = np.array_equal(support, np.arange(len(self.features)))  # then no row is copied
        return {
            name: (share * weights).astype(np.float32)
            @ (blocks[name] if is_all else blocks[name][support])
            for name, share in self.shares.items()
        }


def dot(features: Features, vector: Mapping[str, NDArray[Any]]) -> Floats:
    """w·x for every document."""
    total = np.zeros(len(features))
    for name, weights in vector.items():
        if name in features.sparse:
            total += features.sparse[name] @ weights
        else:
            # Unlike BLAS, einsum gives equal rows equal sums wherever they stand.
            total += np.einsum("ij,j->i", features.dense[name], weights)
    return total


def _sparse_gram(block: csr_array, rows: Rows, columns: Rows) -> Floats:
    if len(columns) == 1:  # a new label
        terms, vector = slice(*block.indptr[columns[0] : columns[0] + 2]), np.zeros(block.shape[1])
        np.add.at(vector, block.indices[terms], block.data[terms])
        return np.asarray(block[rows] @ vector)[:, None]
    if max(len(rows), len(columns)) <= _SMALL_SIDE and len(rows) * len(columns) <= _SMALL_MATRIX:
        return _small_sparse_gram(block, rows, columns)
    right = block[columns].astype(np.float64)
    # A few documents use few of the hashed columns, and the others need not be multiplied.
    used, uses = np.unique(right.indices, return_counts=True)
    # Rows are copied to be picked, so past half of them it is quicker to pick from the product.
    is_most = 2 * len(rows) > block.shape[0]
    left, right = (block if is_most else block[rows])[:, used], right[:, used]
    if len(columns) <= _FEW_DOCUMENTS:
        product = left @ right.T.toarray()
    else:
        # Most of the work lies in a few common terms, which BLAS gets through far quicker.
        common = uses > _COMMON_SHARE * len(columns)
        product = (left[:, ~common] @ right[:, ~common].T).toarray()
        product += left[:, common].toarray() @ right[:, common].toarray().T
    return np.asarray(product[rows] if is_most else product)


def _small_sparse_gram(block: csr_array, rows: Rows, columns: Rows) -> Floats:
    """Picking columns costs SciPy more than this product does, so they are renumbered instead."""
    both = block[np.concatenate([rows, columns])]
    numbers = np.empty(block.shape[1], dtype=np.int32)
    numbers[both.indices] = np.arange(both.nnz)
    terms, split = numbers[both.indices], both.indptr[len(rows)]
    values, width = both.data.astype(np.float64), max(1, both.nnz)
    left = (values[:split], terms[:split], both.indptr[: len(rows) + 1])
    right = (values[split:], terms[split:], both.indptr[len(rows) :] - split)
    product = csr_array(left, (len(rows), width)) @ csc_array(right, (width, len(columns)))
    return np.asarray(product.toarray())
