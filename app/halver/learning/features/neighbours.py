"""Draws a document's dense vector towards those of the documents most like it.

Close documents mostly share a label, so one answer then speaks for its neighbourhood. Neighbours
come from a fixed set of anchors, which keeps the cost per document flat and lets new texts in.
"""

import numpy as np
from scipy.sparse import csr_array

from halver.learning.arrays import Rows, Vectors

_NEIGHBOURS = 20
_ROWS_AT_ONCE = 256
_NO_DIRECTION = 1e-4
_GROUP = 10


def unit_length(vectors: Vectors) -> Vectors:
    """A vector that is zero but for rounding gets a fixed direction, since all must be as long."""
    vectors = np.where(np.linalg.norm(vectors, axis=1, keepdims=True) < _NO_DIRECTION, 1, vectors)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), dtype=np.float32)


def smooth(vectors: Vectors, anchors: Vectors) -> Vectors:
    """Both have rows of unit length, and so has the result."""
    return drawn(vectors, neighbours(vectors, anchors) @ anchors)


def drawn(vectors: Vectors, towards: Vectors, share: float = 0.6) -> Vectors:
    return unit_length((1 - share) * vectors + share * towards)


def neighbours(vectors: Vectors, anchors: Vectors, capped: bool = False) -> csr_array:
    """Vectors × anchors: the weights of a mean of each vector's nearest anchors.

    Where they are `capped`, the nearest weighs no more than the next: it may be the text itself.
    """
    count = 1 + min(_NEIGHBOURS, len(anchors) // _NEIGHBOURS)  # in a tiny corpus, all would merge
    nearest = np.empty((len(vectors), count), dtype=np.intp)
    weights = np.empty(nearest.shape, dtype=np.float32)
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        likeness = vectors[part] @ anchors.T
        nearest[part] = _highest(likeness, count)
        weights[part] = np.take_along_axis(likeness, nearest[part], axis=1)
    if capped and count > 1:
        weights = np.minimum(weights, np.sort(weights, axis=1)[:, -2:-1])
    # Weights fall to zero at the edge of the neighbourhood, so a tie there decides nothing.
    weights -= weights.min(axis=1, keepdims=True)
    weights /= weights.sum(axis=1, keepdims=True) + 0.01
    ends = np.arange(len(vectors) + 1) * count
    return csr_array((weights.ravel(), nearest.ravel(), ends), shape=(len(vectors), len(anchors)))


def _highest(values: Vectors, count: int) -> Rows:
    """The columns of each row's highest values, in no order."""
    groups, rest = divmod(values.shape[1], _GROUP)
    if rest or groups < 4 * count:
        return np.argpartition(values, -count, axis=1)[:, -count:]
    # They lie in the groups with the highest maxima, and maxima cost far less than a partition.
    best = _highest(values.reshape(len(values), _GROUP, groups).max(axis=1), count)
    columns = (best[:, :, None] + groups * np.arange(_GROUP)).reshape(len(values), -1)
    among = _highest(np.take_along_axis(values, columns, axis=1), count)
    return np.take_along_axis(columns, among, axis=1)
