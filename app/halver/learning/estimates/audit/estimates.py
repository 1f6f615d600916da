"""Precision, recall, F1 and a class's share, with 95% intervals, from an audit.

The intervals are Monte Carlo quantiles of beta-binomial counts, after Webber (2013).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from halver.learning.arrays import Flags, Floats, Rows
from halver.learning.estimates.audit.counts import Cells, fewest, most

TAIL = 0.025


class Interval(NamedTuple):
    value: float | None
    """None where a single figure would be biased, or has nothing to rest on."""
    low: float
    high: float


class Figures(NamedTuple):
    precision: Interval
    recall: Interval
    f1: Interval
    share: Interval


@dataclass(frozen=True, eq=False)
class Sample:
    strata: Rows
    """The stratum of every document, drawn or not."""
    rows: Rows
    """Those that were drawn."""
    answered: Flags
    """For each of `rows`. The intervals allow for any answer where there is none."""

    @property
    def weights(self) -> Floats:
        """How many documents each drawn one stands for."""
        own = self.strata[self.rows]
        return np.asarray(np.bincount(self.strata)[own] / np.bincount(own)[own])


def figures(
    sample: Sample, predicted: Flags, actual: Flags | Floats, known: tuple[int, int] = (0, 0)
) -> Figures:
    """Of one class. `predicted` is for every document, and `actual` for the drawn ones.

    `known` counts the documents outside the audit's reach, in the class and in all. They enter
    the share alone: a model deserves no credit for documents that it was trained on.
    """
    rng = np.random.default_rng(0)
    cells, totals = _cells(sample, predicted, actual)
    is_yes = np.arange(len(totals)) % 2 == 1
    yes, no = cells.only(is_yes), cells.only(~is_yes)

    def ratios(hits: Floats, misses: Floats) -> Floats:
        """A line each for precision, recall and F1. Not a number where one is undefined."""
        claimed = predicted.sum()
        with np.errstate(invalid="ignore"):
            return np.array(
                [hits / claimed, hits / (hits + misses), 2 * hits / (claimed + hits + misses)]
            )

    lows = np.nan_to_num(ratios(fewest(yes, rng), most(no, rng)), nan=0)
    highs = np.nan_to_num(ratios(most(yes, rng), fewest(no, rng)), nan=1)
    values = ratios(totals[is_yes].sum(), totals[~is_yes].sum())
    if not sample.answered.all() or any(s.sizes.any() and not s.drawn.any() for s in (yes, no)):
        values[:] = np.nan
    precision, recall, f1 = map(_interval, values, lows, highs)
    return Figures(precision, recall, f1, share(sample, actual, known))


def share(sample: Sample, actual: Flags | Floats, known: tuple[int, int] = (0, 0)) -> Interval:
    """How common something is. With `actual` saying which verdicts were right, the accuracy."""
    rng = np.random.default_rng(0)
    cells, totals = _cells(sample, np.zeros(len(sample.strata), dtype=bool), actual)
    found, size = known[0], known[1] + len(sample.strata)
    value = (found + totals.sum()) / size if sample.answered.all() else np.nan
    return _interval(value, (found + fewest(cells, rng)) / size, (found + most(cells, rng)) / size)


def _cells(sample: Sample, predicted: Flags, actual: Flags | Floats) -> tuple[Cells, Floats]:
    """Each stratum split by verdict, no before yes, and the estimated positives in each part."""
    of_document, count = 2 * sample.strata + predicted, 2 * int(sample.strata.max() + 1)
    of_drawn = of_document[sample.rows]
    sizes, drawn = np.bincount(of_document, minlength=count), np.bincount(of_drawn, minlength=count)
    found, unanswered = (
        np.bincount(of_drawn, weights, count).astype(np.float64)
        for weights in (actual * sample.answered, ~sample.answered)
    )
    of_stratum = (found[::2] + found[1::2]) / np.maximum(1, drawn[::2] + drawn[1::2])
    rates = np.where(drawn > 0, found / np.maximum(1, drawn), np.repeat(of_stratum, 2))
    return Cells(sizes, drawn, found, unanswered), np.asarray(sizes * rates)


def _interval(value: float, lows: Floats, highs: Floats) -> Interval:
    low = float(np.quantile(lows, TAIL, method="lower"))
    high = float(np.quantile(highs, 1 - TAIL, method="higher"))
    if np.isnan(value):
        return Interval(None, low, high)
    return Interval(float(value), min(low, float(value)), max(high, float(value)))
