"""For `find-all`: can "recall is still below the target" be rejected?

The hypergeometric test of Callaghan & Müller-Hansen (2020) takes the last stretch of reading for a
random sample of what was unread. Three things differ here:

- The p-value is adjusted for being looked at after every answer, and the level is halved because
  the best of several stretches is taken.
- Documents that could not all be picked from the start fall into batches, each with its own picks.
  The missed matches are taken to be spread over the batches in the way that is hardest to detect.
- On request, a ranking that has beaten chance gets credit: a non-match then counts for more than
  one. That is an assumption about the unread documents, so the result has no confidence level.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.special import gammaincc, gammaln

from halver.learning.arrays import Flags, Floats, Rows

DEFAULT_TARGET = 0.95
LEVEL = 0.025


class Trust(NamedTuple):
    title: str
    most_credit: float

    @property
    def has_confidence_level(self) -> bool:
        return self.most_credit == 1


DEFAULT_TRUST = "cautious"
TRUSTS = {
    "cautious": Trust("Cautious", 1),
    "standard": Trust("Standard", 1.5),
    "bold": Trust("Bold", 3),
}

_MATCHES_IN_STRETCH = np.array([*range(13), 15, 18, 22, 27, 33, 41, 51, 64, 80, 100])
_FEWEST_FOR_CREDIT = 10
_GRID_STEPS = 64


class Screening(NamedTuple):
    """What the test knows of a review."""

    sequence: Flags
    """The answers to the picks that are evidence, in order. True is a match."""
    batches: Rows
    """The batch of each of those picks."""
    unread: Rows
    """How many documents of each batch."""
    found: int
    """Every match, however it came to light."""
    undecided: int = 0
    """Documents that are likely matches but have no label. Each counts as missed."""

    @classmethod
    def in_one_batch(cls, sequence: Flags, found: int, unread: int, undecided: int = 0) -> Self:
        return cls(sequence, np.zeros(len(sequence), int), np.array([unread]), found, undecided)

    @property
    def batch_count(self) -> int:
        """Those that have picks or unread documents."""
        return len(np.union1d(self.batches, np.flatnonzero(self.unread)))

    def after(self, picks: int) -> "Screening":
        """As it would be with only the first picks."""
        unread = self.unread + np.bincount(self.batches[picks:], minlength=len(self.unread))
        found = self.found - int(self.sequence[picks:].sum())
        return Screening(self.sequence[:picks], self.batches[:picks], unread, found, self.undecided)


class RecallTest(NamedTuple):
    p_value: float
    """How likely so few recent matches would be, if too many were left. Adjusted for repeats."""
    passed_batches: tuple[int, ...] = ()
    """Those that pass by themselves, while reading another would bring the stop nearer."""

    @property
    def may_stop(self) -> bool:
        return self.p_value < LEVEL


def recall_test(
    screening: Screening, target: float = DEFAULT_TARGET, trust: str = DEFAULT_TRUST
) -> RecallTest:
    sequence, batches, unread, found, undecided = screening
    # The fewest matches among the unread that would put recall below the target.
    missed = int(found / target + 1e-9) + 1 - found - undecided
    if missed > unread.sum():
        return RecallTest(0)
    if missed <= 0 or not found:
        return RecallTest(1)

    has_picks = np.bincount(batches, minlength=len(unread)) > 0
    tested = np.flatnonzero(has_picks & (unread > 0))
    rest = missed - int(unread[~has_picks].sum())  # a batch without picks may be all matches
    grid = _grid(rest, len(tested))
    curves, passed = [], []
    for batch in tested.tolist():
        most = min(missed, int(unread[batch]))
        counts = np.append(grid, most)
        p_values = _p_values(sequence[batches == batch], int(unread[batch]), counts, trust)
        curves.append(p_values[:-1])
        # A batch too small to hold them all is held to the same evidence for each match.
        if _adjusted(p_values[-1] ** (missed / most), missed) < LEVEL:
            passed.append(batch)
    p_value, split = _worst_split(curves) if rest > 0 else (1, [])
    p_value = _adjusted(p_value, missed)
    if p_value < LEVEL:
        return RecallTest(p_value)
    if len(passed) == np.count_nonzero(unread):  # then read on where a pick tells the most
        del passed[np.argmax(split / unread[tested])]
    return RecallTest(p_value, tuple(passed))


def assured_recall(screening: Screening, trust: str = DEFAULT_TRUST) -> float:
    """The highest target, in whole percent, at which the advice would be to stop. Else 0."""

    def is_missed(percent: int) -> bool:
        return not recall_test(screening, percent / 100, trust).may_stop

    return bisect_left(range(1, 101), True, key=is_missed) / 100


def _adjusted(p_value: float, missed: int) -> float:
    """Every gap between matches is another chance to stop too early.

    With r matches left, a gap this long has the chance p^(r / missed). This sums those from
    r = missed up. Without it, a review of 1,000 matches in random order errs one time in three.
    """
    return min(1.0, float(p_value / (1 - p_value ** (1 / missed)))) if p_value < 0.5 else 1.0


def _grid(missed: int, batches: int) -> Rows:
    """The numbers of matches to try in one batch, in equal steps up to the number to be split.

    Rounding each batch's matches down to whole steps can only raise its p-value.
    """
    if batches <= 1 or missed <= 0:
        return np.array([max(missed, 0)])
    step = -(-missed // _GRID_STEPS)
    return np.arange(0, max(0, missed - batches * (step - 1)) + step, step)


def _worst_split(curves: Sequence[Floats]) -> tuple[float, list[int]]:
    """The largest p-value over the splits of the grid's steps among the batches, and that split.

    Fisher's method combines the batches that hold any. Their plain product would be no p-value.
    """
    if len(curves) == 1:
        return float(curves[0][-1]), [1]
    steps = np.arange(len(curves[0]))
    others = np.subtract.outer(steps, steps)
    # The largest product so far, by the number of batches that hold any, and the steps they hold.
    products = np.zeros((len(curves) + 1, len(steps)))
    products[0, 0] = 1
    choices = []
    for curve in curves:
        options = np.roll(products, 1, axis=0)[:, others] * np.where(others >= 0, curve, 0)
        options[:, :, 0] = products
        choices.append(options.argmax(axis=2))
        products = options.max(axis=2)
    with np.errstate(divide="ignore"):
        p_values = gammaincc(np.arange(len(products)).clip(1), -np.log(products[:, -1]))

    holding, left, split = int(p_values.argmax()), len(steps) - 1, []
    for choice in reversed(choices):
        split.append(own := int(choice[holding, left]))
        holding, left = holding - (own > 0), left - own
    return float(p_values.max()), split[::-1]


def _p_values(sequence: Flags, unread: int, counts: Rows, trust: str) -> Floats:
    """Of one batch, at its best stretch, if each of `counts` matches were unread.

    The last count sets the credit.
    """
    places = np.flatnonzero(sequence)
    lift = _lift(places, len(sequence), unread, int(counts[-1]))
    credit = np.clip(lift, 1, TRUSTS[trust].most_credit)
    matches = np.unique(np.minimum(_MATCHES_IN_STRETCH, len(places)))
    lengths = len(sequence) - 1 - np.append(places[::-1], -1)[matches]
    read = matches + np.floor(credit * (lengths - matches))

    # The hypergeometric distribution's lower tail: a term for each number of matches up to those
    # seen in a stretch, with all stretches side by side.
    stretch = np.repeat(np.arange(len(matches)), matches + 1)
    starts = np.cumsum(matches + 1) - matches - 1
    seen = np.arange(len(stretch)) - starts[stretch]
    missed = np.minimum(counts, unread)[:, None]
    among_unread = _log_choose(unread, missed + np.arange(matches.max() + 1))
    logs = _log_choose(read[stretch], seen) + among_unread[:, matches[stretch] - seen]
    terms = np.exp(logs - _log_choose(read + unread, missed + matches)[:, stretch])
    p_values = np.add.reduceat(terms, starts, axis=1).min(axis=1)
    return np.where(counts > unread, 0, np.minimum(p_values, 1))


def _lift(places: Rows, read: int, unread: int, missed: int) -> float:
    """How many times sooner than by chance the later half of the matches came.

    The matches that may have been missed count against it, as not having come yet.
    """
    if len(places) < _FEWEST_FOR_CREDIT:
        return 1
    start, later = places[len(places) // 2 - 1], places[len(places) // 2 :]
    span = read + unread - start
    waiting = -np.log1p(-(later - start) / span).sum() - missed * np.log((unread + 1) / span)
    return float(len(later) / waiting)


def _log_choose(n: Floats | int, k: Rows) -> Floats:
    """−∞ where k exceeds n."""
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
