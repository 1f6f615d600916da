"""Hands people who label at once documents that are unlike each other.

After Brinker (2003): out of the strategy's best documents, take the one with the best sum of
rank and distance from the nearest document that is already being asked about.
"""

from collections.abc import Collection, Sequence

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.learner import Learner
from halver.learning.strategies.base import Situation, Strategy, smallest
from halver.learning.strategies.likeliest import Likeliest
from halver.learning.strategies.random_order import Random
from halver.learning.svm.kernels import Kernel

_CONTENDERS = 32
_RANK_COST = 0.2


def choose_apart(
    learner: Learner, strategy: Strategy, avoid: Collection[int], pending: Sequence[int]
) -> Rows:
    """One document, or none if none is left. `pending` are on other people's screens."""
    taken = [*avoid, *pending]
    if (svm := learner.svm) is not None:
        return choose_apart_in(learner.situation(svm, learner.candidates(taken)), strategy, pending)
    if not _spreads(strategy, pending):
        return learner.choose(strategy, 1, taken)
    best_first = learner.choose(strategy, _CONTENDERS, taken)
    costs = np.arange(len(best_first)) / _CONTENDERS
    return pick_apart(learner.pool.kernel, best_first, costs, np.array(pending, dtype=np.intp), 1)


def choose_apart_in(situation: Situation, strategy: Strategy, pending: Sequence[int]) -> Rows:
    if not len(situation.candidates):
        return situation.candidates
    if not _spreads(strategy, pending):
        return strategy.choose(situation, 1)
    best_first = strategy.choose(situation, _CONTENDERS)
    costs = _RANK_COST * np.arange(len(best_first)) / _CONTENDERS
    return pick_apart(situation.svm.kernel, best_first, costs, np.array(pending, dtype=np.intp), 1)


def _spreads(strategy: Strategy, pending: Sequence[int]) -> bool:
    return len(pending) > 0 and not isinstance(strategy, Random | Likeliest)


def pick_apart(kernel: Kernel, rows: Rows, costs: Floats, pending: Rows, count: int) -> Rows:
    """One by one, the rows with the least cost plus likeness to a pending or picked document."""
    if not len(rows):
        return rows
    likeness = np.zeros(len(rows))
    if len(pending):
        likeness = np.maximum(likeness, kernel.gram(rows, pending).max(axis=1))
    picked: list[int] = []
    for _ in range(min(count, len(rows))):
        if picked:
            likeness = np.maximum(likeness, kernel.gram(rows, rows[picked[-1:]])[:, 0])
        totals = costs + likeness
        totals[picked] = np.inf
        picked.append(int(smallest(totals, 1)[0]))
    return rows[picked]
