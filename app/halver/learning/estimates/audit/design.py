"""Which documents an audit asks about."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from halver.learning.arrays import Flags, Floats, Rows

SMALLEST_AUDIT = 30
_FEWEST_IN_STRATUM = 8
"""Fewer answers than this say too little about a stratum's spread."""
_LEAST_FOR_A_SIDE = 0.15
_NARROWEST_BAND = 0.01


class Design(NamedTuple):
    strata: Rows
    """Each document's stratum."""
    takes: Rows
    """How many documents to draw from each stratum."""

    def draw(self, rng: np.random.Generator) -> Rows:
        """Shuffled, so that a document's turn gives no hint of its stratum."""
        drawn = [
            rng.choice(np.flatnonzero(self.strata == stratum), take, replace=False)
            for stratum, take in enumerate(self.takes)
        ]
        return rng.permutation(np.concatenate(drawn))


def by_score(scores: Floats, threshold: float, size: int) -> Design:
    """Up to three bands on each side of the threshold, the narrowest next to it.

    The rarer verdict gets more than its share, for precision's sake. Most of the rest goes to the
    far band all the same, since a few positives hidden there decide the recall.
    """
    sides: list[Flags] = [side for side in (scores > threshold, scores <= threshold) if side.any()]
    counts = np.array([side.sum() for side in sides])
    shares = np.clip(counts**0.5 / (counts**0.5).sum(), _LEAST_FOR_A_SIDE, 1 - _LEAST_FOR_A_SIDE)
    strata, takes = np.zeros(len(scores), dtype=np.intp), list[int]()
    for side, take in zip(sides, _allot(size, shares, counts), strict=True):
        rows = np.flatnonzero(side)
        near = max(len(scores) - len(rows), round(_NARROWEST_BAND * len(scores)))
        bands = _bands(len(rows), near, take)
        nearest_first = rows[np.argsort(np.abs(scores[rows] - threshold), kind="stable")]
        strata[nearest_first] = len(takes) + np.repeat(np.arange(len(bands)), bands)
        takes += _allot(take, bands ** (2 / 3), bands).tolist()
    return Design(strata, np.array(takes))


def by_class(verdicts: Rows, size: int) -> Design:
    """A stratum for each class. Those too small for one of their own share one."""
    _, strata, counts = np.unique(verdicts, return_inverse=True, return_counts=True)
    weights = counts**0.5
    is_small = size * weights / weights.sum() < _FEWEST_IN_STRATUM
    merged = np.unique(np.where(is_small, -1, np.arange(len(counts))), return_inverse=True)[1]
    strata = merged[strata]
    return Design(strata, _allot(size, np.bincount(merged, weights), np.bincount(strata)))


def _bands(count: int, near: int, take: int) -> Rows:
    if take < 3 * _FEWEST_IN_STRATUM:
        return np.array([count])
    first = max(1, min(near, count // 3))
    second = min(3 * first, count // 3)
    return np.array([first, second, count - first - second])


def _allot(total: int, weights: ArrayLike, limits: Rows) -> Rows:
    """Whole numbers in proportion to the weights, above a floor and within the limits."""
    takes = np.minimum(limits, max(1, min(_FEWEST_IN_STRATUM, total // len(limits))))
    for _ in range(min(total, int(limits.sum())) - int(takes.sum())):
        takes[np.argmax(np.where(takes < limits, np.divide(weights, takes + 0.5), 0))] += 1
    return np.asarray(takes)
