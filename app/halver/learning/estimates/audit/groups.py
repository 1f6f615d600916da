"""Each class's share within groups of documents, from a sample that knew nothing of the groups.

A group's count is what people answered, plus the verdicts on its other documents, corrected by the
weighted errors among its own drawn ones: the difference estimator, in its ratio form. The errors
of each verdict get a Clopper-Pearson interval at their effective sample size (Korn & Graubard), so
a group in which no error was seen still gets a wide one. No bound borrows from another group.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from halver.learning.arrays import Flags, Floats, Rows
from halver.learning.estimates.audit.estimates import TAIL, Interval

NO_CLASS = -1


class Seen(NamedTuple):
    """The documents that people were asked about: an audit's sample, and the earlier labels."""

    rows: Rows
    answers: Rows
    """`NO_CLASS` where there is none. The intervals then allow for any."""
    weights: Floats
    """How many documents each stands for, itself included. 1 for an earlier label."""

    def among(self, is_kept: Flags) -> "Seen":
        """For the kept documents alone, numbered again. Any part of a random sample is one."""
        own = is_kept[self.rows]
        return Seen(np.cumsum(is_kept)[self.rows[own]] - 1, self.answers[own], self.weights[own])


class Totals(NamedTuple):
    """Counts of documents, with 95% bounds."""

    value: Floats
    low: Floats
    high: Floats
    certain: Floats
    """Those that people saw."""

    def summed(self) -> "Totals":
        """Along the last axis, as independent parts: their distances add in quadrature."""
        value = self.value.sum(axis=-1)
        low = value - np.linalg.norm(self.value - self.low, axis=-1)
        high = value + np.linalg.norm(self.high - self.value, axis=-1)
        return Totals(value, low, high, self.certain.sum(axis=-1))


def shares(groups: Rows, verdicts: Rows, seen: Seen, class_count: int) -> list[list[Interval]]:
    """By group, then by class. Both are numbered from 0, and no group is empty."""
    sizes = crossed(groups, verdicts, (int(groups.max()) + 1, class_count))
    rows, by_class = sizes.sum(axis=1), []
    for code, claimed in enumerate(sizes.T):
        cells = 2 * groups[seen.rows] + (verdicts[seen.rows] == code)
        sides = np.column_stack([rows - claimed, claimed])
        by_class.append(totals(sides, cells, seen.answers == code, seen))
    value, low, high, certain = np.array(by_class).transpose(1, 2, 0)
    # Each class was estimated by itself. Together they must make up the group.
    guessed, unseen = value - certain, rows - certain.sum(axis=1)
    value = certain + guessed * (unseen / np.maximum(guessed.sum(axis=1), 1e-12))[:, None]
    return [
        [part_of(seen, size, *counts) for counts in zip(*line, strict=True)]
        for size, *line in zip(rows, value, low, high, strict=True)
    ]


def totals(sizes: Rows, cells: Rows, is_found: Flags, seen: Seen) -> Totals:
    """How many documents of a kind each group holds.

    `sizes` has a line for each group: its documents not expected to be of the kind, and those that
    are. `cells` places each seen document in that table, flattened.
    """

    def add(values: Flags | Floats) -> Floats:
        return np.bincount(cells, values, sizes.size).reshape(sizes.shape).astype(np.float64)

    others, is_open = seen.weights - 1, seen.answers == NO_CLASS
    unseen, weight = sizes - add(np.ones(len(cells))), add(others)
    has_sample, certain = weight > 0, add(is_found)
    found = add(others * is_found)
    # Without a drawn document, a cell is like the same cell of all groups, or else as expected.
    pooled = _ratio(found.sum(axis=0), weight.sum(axis=0), np.array([0.0, 1.0]))
    rate = _ratio(found, weight, pooled)
    # The second term makes it a prediction of the unseen documents' count, and not of a mean.
    size = 1 / (_ratio(add(others**2), weight**2, 1) + 1 / np.maximum(1, unseen))
    against = _ratio(add(others * ~(is_found | is_open)), weight, 0)
    low, high = _least(rate * has_sample, size), 1 - _least(against, size)
    return Totals(
        certain + unseen * rate,
        certain + np.floor(unseen * low),
        certain + add(is_open) + np.ceil(unseen * high),
        certain,
    ).summed()


def crossed(lines: Rows, columns: Rows, shape: tuple[int, int]) -> Rows:
    """How often each pair occurs."""
    return np.bincount(lines * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)


def part_of(seen: Seen, size: float, value: float, low: float, high: float) -> Interval:
    """A count as a share. A missing answer leaves only its bounds."""
    if not size:
        return Interval(None, 0, 1)
    value, low, high = (min(1.0, max(0.0, float(each / size))) for each in (value, low, high))
    if seen.answers.min(initial=0) == NO_CLASS:
        return Interval(None, low, high)
    return Interval(value, min(low, value), max(high, value))


def _least(rate: Floats, size: Floats) -> Floats:
    bound = betaincinv(np.maximum(rate * size, 1e-9), (1 - rate) * size + 1, TAIL)
    return np.where(rate > 0, bound, 0)


def _ratio(part: Floats, whole: Floats, otherwise: Floats | float) -> Floats:
    return np.where(whole > 0, part / np.where(whole > 0, whole, 1), otherwise)
