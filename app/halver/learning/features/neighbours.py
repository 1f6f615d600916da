"""Draws a document's dense vector towards those of the documents most like it.

Close documents mostly share a label, so one answer then speaks for its neighbourhood. Neighbours
come from a fixed set of anchors, which keeps the cost per document flat and lets new texts in.
"""

import numpy as np

from halver.learning.arrays import Rows, Vectors

_NEIGHBOURS = 20
_NEIGHBOURS_SHARE = 0.6
_ROWS_AT_ONCE = 256
_NO_DIRECTION = 1e-4
_GROUP = 10


def unit_length(vectors: Vectors) -> Vectors:
    """A vector that is zero but for rounding gets a fixed direction, since all must be as long."""
    vectors = np.where(np.linalg.norm(vectors, axis=1, keepdims=True) < _NO_DIRECTION, 1, vectors)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), dtype=np.float32)


def smooth(vectors: Vectors, anchors: Vectors) -> Vectors:
    """Both have rows of unit length, and so has the result."""
    count = min(_NEIGHBOURS, len(anchors) // _NEIGHBOURS)  # in a tiny corpus, all would merge
    if not count:
        return vectors
    means = np.empty_like(vectors)
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        likeness = vectors[part] @ anchors.T
        nearest = _highest(likeness, count + 1)
        # Weights fall to zero at the edge of the neighbourhood, so a tie there decides nothing.
        weights = np.take_along_axis(likeness, nearest, axis=1)
        weights -= weights.min(axis=1, keepdims=True)
        weights /= weights.sum(axis=1, keepdims=True) + 0.01
        means[part] = np.einsum("ij,ijk->ik", weights, anchors[nearest])
    return unit_length((1 - _NEIGHBOURS_SHARE) * vectors + _NEIGHBOURS_SHARE * means)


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
