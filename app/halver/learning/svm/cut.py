"""Where the classes meet, when the labels were imported or searched for.

An SVM's own 0 follows the labels' balance, which is then not the pool's. So two Gaussians of one
width are fitted to the pool's scores, each held near its class's leave-one-out scores.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from halver.learning.arrays import Flags, Floats, Rows

_SAMPLE = 5000
_FEWEST_UNLABELLED = 50
_PICKS_TO_FADE = 6
_LABELS_READ = 400
_BINS, _STEPS = 200, 25
_MEAN_HOLD, _WIDTH_HOLD, _SHARE_HOLD, _EITHER_CLASS = 0.02, 0.015, 0.04, 0.005
"""What one label counts for, where the whole pool counts for 1."""
_MOST_PLUS = 0.6
_AS_NEAR_AS_PICKS, _AS_FAR_AS_THE_POOL = 0.75, 0.95
"""The labels' mean distance from 0, as a share of the pool's."""
_LONE_QUANTILES, _LONE_HOLDS = (0.4, 0.95), (0.3, 1e-5)
"""For a − and a + that is its class's only example, and so has no left-out score to go by."""


@dataclass(frozen=True, eq=False)
class Placement:
    sample: Rows
    given: Rows
    """The labelled documents that no model picked, in a shuffled order."""
    weight: float
    """Picks near 0 put it right by themselves, so the move fades as they come in."""
    sign: int = 1
    """−1 for the SVM of the − of two classes."""

    @classmethod
    def of(cls, rows: Rows, labels: Rows, is_picked: Flags, order: Rows) -> "Placement | None":
        """None where 0 stays. `order` holds the pool's documents, shuffled."""
        given, sample = rows[~is_picked], order[:_SAMPLE]
        # A run of picks of one class counts for less, but it counts: the move itself may be wrong.
        picks = np.unique(labels[is_picked], return_counts=True)[1]
        found = picks.sum() - picks.max(initial=0) / 2
        spare = max(0, len(given) - len(np.unique(labels)))
        needed = min(0.75 * spare, _PICKS_TO_FADE * spare**0.5)
        if found >= needed or (~np.isin(sample, rows)).sum() < _FEWEST_UNLABELLED:
            return None
        shuffled = np.random.default_rng(0).permutation(np.sort(given))
        return cls(sample, shuffled, float(1 - found / needed))

    def cut(self, rows: Rows, signs: Floats, left_out: Callable[[Rows], Floats]) -> float:
        """The score that is to become 0, for an SVM with these sorted rows and their signs."""
        is_plus = self.sign * signs[np.searchsorted(rows, self.given)] > 0
        minus, plus = self.given[~is_plus][:_LABELS_READ], self.given[is_plus][:_LABELS_READ]
        scores = self.sign * left_out(np.concatenate([self.sample, minus, plus]))
        pool, *sides = np.split(scores, [len(self.sample), len(self.sample) + len(minus)])
        if np.ptp(pool) < 1e-6:
            return 0.0
        cut = _best_cut(pool, sides, is_plus)
        # The misses of one search are so alike that they pass for a rare −, and the rest for +.
        if cut < 0 and np.mean(pool > cut) > _MOST_PLUS:
            return 0.0
        # Imported labels may be an earlier model's picks. They lie near 0, and put it right too.
        distance = max(np.abs(side).mean() for side in sides if len(side)) / np.abs(pool).mean()
        share = float(np.interp(distance, (_AS_NEAR_AS_PICKS, _AS_FAR_AS_THE_POOL), (0, 1)))
        return self.sign * self.weight * share * cut


def _best_cut(pool: Floats, sides: list[Floats], is_plus: Flags) -> float:
    """The cut of the highest expected MCC. `sides` are the left-out scores of the − and the +."""
    counts, edges = np.histogram(pool, _BINS)
    mass, middles = counts / len(pool), (edges[:-1] + edges[1:]) / 2
    chance = _chance_of_plus(pool, sides, is_plus, mass, middles)
    below, missed = np.cumsum(mass)[:-1], np.cumsum(mass * chance)[:-1]
    gains = (below * (mass @ chance) - missed) / np.sqrt(below * (1 - below))
    return float(edges[1:-1][gains >= gains.max() - 1e-12].mean())  # the middle of an empty gap


def _chance_of_plus(
    pool: Floats, sides: list[Floats], is_plus: Flags, mass: Floats, middles: Floats
) -> Floats:
    """For each bin of the pool's scores, by expectation-maximisation."""
    spare = np.array([max(0, len(side) - 1) for side in sides])
    ends = np.quantile(pool, _LONE_QUANTILES)
    held = np.array([s.mean() if len(s) > 1 else end for s, end in zip(sides, ends, strict=True)])
    hold = np.where(spare, _MEAN_HOLD * spare, _LONE_HOLDS)
    if held[1] <= held[0]:
        held, hold = middles[[_BINS // 4, -_BINS // 4]], np.full(2, 1e-5)
    spread = _WIDTH_HOLD * sum(len(side) * side.var() for side in sides if len(side))

    # Labels whose scores are like the pool's may be a random sample, and then their share counts.
    known_share, share_hold = float(is_plus.mean()), 0.0
    if all(map(len, sides)):
        gap = np.dot([1 - known_share, known_share], [side.mean() for side in sides]) - pool.mean()
        count = min(len(is_plus), _LABELS_READ)
        share_hold = _SHARE_HOLD * count * np.exp(-count * gap**2 / (2 * pool.var()))

    means, variance, share = held, pool.var() / 2, 0.5
    for _ in range(_STEPS):
        odds = (means[1] - means[0]) * (middles - means.mean()) / variance
        chance = expit(odds + np.log(share / (1 - share)))
        parts = mass * np.array([1 - chance, chance])
        means = (parts @ middles + hold * held) / (parts.sum(axis=1) + hold)
        squares = (parts * (middles - means[:, None]) ** 2).sum()
        variance = (squares + spread) / (1 + _WIDTH_HOLD * spare.sum()) + 1e-9
        share = parts[1].sum() + _EITHER_CLASS + share_hold * known_share
        share /= 1 + 2 * _EITHER_CLASS + share_hold
    return np.asarray(chance)
