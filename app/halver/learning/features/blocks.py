"""The stored features of some documents: named blocks, in each of which a row has unit length."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, get_index_dtype

from halver.learning.arrays import Arrays, Floats, Rows, Vectors
from halver.learning.features.terms import COLUMNS

_ROWS_AT_ONCE = 1000  # few enough to stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Features:
    sparse: Mapping[str, csr_array]
    dense: Mapping[str, Vectors]
    known_lengths: Mapping[str, Floats] = field(default_factory=dict)
    """Those `squared_lengths` that were stored, which spares a pass over all documents."""

    def __len__(self) -> int:
        return len(next(iter(self.dense.values())))

    @property
    def blocks(self) -> dict[str, Any]:
        return {**self.sparse, **self.dense}

    @cached_property
    def squared_lengths(self) -> dict[str, Floats]:
        """1, but for the rounding of single precision, which the exact solvers would notice."""
        known, blocks = self.known_lengths, self.blocks
        return {n: known[n] if n in known else _squared_lengths(blocks[n]) for n in blocks}

    def take(self, rows: Rows) -> "Features":
        return Features(
            {name: block[rows] for name, block in self.sparse.items()},
            {name: block[rows] for name, block in self.dense.items()},
        )

    def __or__(self, other: "Features") -> "Features":
        """The blocks of both, for the same documents."""
        return Features(
            {**self.sparse, **other.sparse},
            {**self.dense, **other.dense},
            {**self.known_lengths, **other.known_lengths},
        )

    def to_arrays(self) -> Arrays:
        """Each can be appended to that of the documents before."""
        arrays: Arrays = dict(self.dense)
        for name, block in self.sparse.items():
            parts = (
                block.data,
                block.indices.astype(np.int32),
                np.diff(block.indptr).astype(np.int32),
            )
            arrays |= dict(zip(_sparse_parts(name), parts, strict=True))
        return arrays | {f"{name}.squared": each for name, each in self.squared_lengths.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Features":
        """It uses the arrays where they lie."""
        lengths = {k.removesuffix(".squared"): arrays[k] for k in arrays if k.endswith(".squared")}
        sparse = {}
        for name in [name for name in lengths if name not in arrays]:
            data, indices, sizes = map(arrays.__getitem__, _sparse_parts(name))
            ends = np.zeros(len(sizes) + 1, get_index_dtype(maxval=len(data)))
            np.cumsum(sizes, out=ends[1:])
            sparse[name] = csr_array((data, indices, ends), shape=(len(sizes), COLUMNS))
        return cls(sparse, {name: arrays[name] for name in lengths if name in arrays}, lengths)


def _sparse_parts(name: str) -> list[str]:
    return [f"{name}.{part}" for part in ("data", "indices", "sizes")]


def _squared_lengths(block: Any) -> Floats:
    if isinstance(block, np.ndarray):
        return np.asarray(np.einsum("ij,ij->i", block, block, dtype=np.float64))
    lengths = np.zeros(block.shape[0])
    for start in range(0, len(lengths), _ROWS_AT_ONCE):
        ends = block.indptr[start : start + _ROWS_AT_ONCE + 1]
        squares = np.square(block.data[ends[0] : ends[-1]], dtype=np.float64)
        used = np.flatnonzero(np.diff(ends))  # `reduceat` cannot sum an empty row
        lengths[start + used] = np.add.reduceat(squares, ends[used] - ends[0])
    return lengths
