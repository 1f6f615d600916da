"""The stored features of some documents: named blocks, in each of which a row has unit length."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from halver.learning.arrays import Arrays, Floats, Rows, Vectors
from halver.learning.features.terms import COLUMNS

_CSR_PARTS = "data", "indices", "indptr"
_ROWS_AT_ONCE = 1000  # few enough to stay in the processor's cache

Shapes = Mapping[str, tuple[int, ...]]
"""Of the arrays that `Features.to_arrays` gives."""


@dataclass(frozen=True, eq=False)
class Features:
    sparse: Mapping[str, csr_array]
    dense: Mapping[str, Vectors]

    def __len__(self) -> int:
        return len(next(iter(self.dense.values())))

    @property
    def blocks(self) -> dict[str, Any]:
        return {**self.sparse, **self.dense}

    @cached_property
    def squared_lengths(self) -> dict[str, Floats]:
        """1, but for the rounding of single precision, which the exact solvers would notice."""
        return {name: _squared_lengths(block) for name, block in self.blocks.items()}

    def take(self, rows: Rows) -> "Features":
        return Features(
            {name: block[rows] for name, block in self.sparse.items()},
            {name: block[rows] for name, block in self.dense.items()},
        )

    @classmethod
    def assemble(cls, shapes: Sequence[Shapes], chunks: Iterable[Arrays]) -> "Features":
        """The same from each chunk's arrays, of which only one has to be in memory at a time."""
        whole: Arrays = {}
        filled = dict.fromkeys(shapes[0], 0)
        for chunk in chunks:
            whole = whole or {name: _room(name, shapes, chunk[name].dtype) for name in filled}
            for name, start in dict(filled).items():
                part = chunk[name]
                if name.endswith(".indptr"):  # it goes on from the last chunk's final entry
                    part = part + whole[name][start] if start else part
                whole[name][start : start + len(part)] = part
                filled[name] += len(part) - name.endswith(".indptr")
        return cls.from_arrays(whole)

    def to_arrays(self) -> Arrays:
        arrays: Arrays = dict(self.dense)
        for name, block in self.sparse.items():
            arrays |= {f"{name}.{part}": getattr(block, part) for part in _CSR_PARTS}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Features":
        sparse = {}
        for name in [key.removesuffix(".data") for key in arrays if key.endswith(".data")]:
            data, indices, indptr = (arrays[f"{name}.{part}"] for part in _CSR_PARTS)
            sparse[name] = csr_array((data, indices, indptr), shape=(len(indptr) - 1, COLUMNS))
        return cls(sparse, {name: arrays[name] for name in arrays if "." not in name})


def _room(name: str, shapes: Sequence[Shapes], dtype: np.dtype[Any]) -> NDArray[Any]:
    block, _, part = name.partition(".")
    length = sum(each[name][0] for each in shapes)
    if part in ("indices", "indptr"):
        entries = sum(each[f"{block}.data"][0] for each in shapes)
        dtype = np.dtype(np.int32 if entries <= np.iinfo(np.int32).max else np.int64)
    if part == "indptr":
        length -= len(shapes) - 1
    return np.empty((length, *shapes[0][name][1:]), dtype)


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
