"""Picks documents that are in doubt, unlike any labelled one, and typical of many others.

Doubt alone refines the borders between known classes. The other two lead to a group of documents
that no label speaks for yet, which is how a class without an example gets found.
"""

import copy
from typing import Self

import numpy as np

from halver.learning.arrays import Flags, Rows
from halver.learning.learner import Pool
from halver.learning.many_classes.scheme import ClassModel
from halver.learning.many_classes.typicality import Typicality
from halver.learning.spread import pick_apart
from halver.learning.strategies.base import smallest
from halver.learning.svm.gram_cache import HeldGram

_WINDOW = 2500
"""How many documents are scored for a pick, whatever the size of the pool."""
_LABELS_A_STEP = 16
_STEP = 128
"""How far the window moves through the pool, so that every document gets its turn."""
_SHORTLIST = 200
_NOVELTY = 0.5
_TYPICALITY = 0.7
_REPULSION = 1.0


class Selection:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._likeness = HeldGram(pool.kernel)
        self._typicality = Typicality(pool)

    def fork(self) -> Self:
        twin = copy.copy(self)
        twin._likeness = copy.copy(self._likeness)
        return twin

    def window(self, is_open: Flags, labels: int, count: int) -> Rows:
        """The documents to score. Closed ones stay in, so that it seldom changes."""
        order = self._pool.order
        start = labels // _LABELS_A_STEP * _STEP
        window = order[np.sort((start + np.arange(min(_WINDOW, len(order)))) % len(order))]
        if np.count_nonzero(is_open[window]) < max(count, _SHORTLIST):
            return order[is_open[order]][: max(count, _WINDOW)]
        return window

    def choose(
        self,
        model: ClassModel | None,
        labelled: Rows,
        window: Rows,
        is_open: Flags,
        pending: Rows,
        count: int,
    ) -> Rows:
        costs = np.zeros(len(window))
        if len(labelled):
            likeness = self._likeness.gram(labelled, window)
            costs += _NOVELTY * likeness.max(axis=0)
            if model is not None:
                costs += model.leads(likeness)
        window, costs = window[is_open[window]], costs[is_open[window]]
        best = np.sort(smallest(costs, max(count, _SHORTLIST)))
        shortlist = window[best]
        costs = costs[best] - _TYPICALITY * self._typicality.of(shortlist)
        return pick_apart(self._pool.kernel, shortlist, costs / _REPULSION, pending, count)
