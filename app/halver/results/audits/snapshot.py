"""The frozen model's verdicts, and the strata that the sample was drawn from."""

import io
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from halver.learning.arrays import Flags, Floats, Rows


class Snapshot(NamedTuple):
    codes: Rows
    """Each row's verdict: a class's value, as a number."""
    scores: Floats
    covered: Flags
    unlabelled: Rows
    """The rows that could be drawn, in rising order."""
    strata: Rows
    """For each of those."""

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, **self._asdict())
        return file.getvalue()

    @classmethod
    @lru_cache(maxsize=2)
    def from_bytes(cls, content: bytes) -> "Snapshot":
        """Cached, since a large one is slow to unpack. Do not change its arrays."""
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            return cls(**arrays)
