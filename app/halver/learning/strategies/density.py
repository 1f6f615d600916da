"""For many classes: documents that are uncertain, unlike any labelled one, and like many others.

Uncertainty alone refines the borders between known classes. The other two lead to a group of
documents that has no label yet, which is how a class without an example gets found.
"""

from collections.abc import Sequence

import numpy as np

from halver.learning.arrays import Flags, Floats, Rows
from halver.learning.model import Model
from halver.learning.strategies.base import Strategy, diverse_batch, smallest

_WINDOW = 2500
"""How many documents are scored for a pick, whatever the size of the pool."""
_LABELS_A_STEP = 16
_STEP = 128
"""How far the window moves through the pool, so that every document gets its turn."""
_CONTENDERS = 200
_NOVELTY = 0.5
_DENSITY = 0.7


class DensityWeighted(Strategy):
    many_classes = True

    def query(
        self, model: Model, candidates: Rows, pending: Sequence[int] = (), count: int = 1
    ) -> Rows:
        pool, is_open = model.pool, model.pool.mask(candidates)
        window = _window(pool.order, is_open, len(model.training), count)
        costs = _certain_or_familiar(model, window)
        window, costs = window[is_open[window]], costs[is_open[window]]
        best = np.sort(smallest(costs, max(count, _CONTENDERS)))
        costs = costs[best] - _DENSITY * pool.density(window[best])
        return diverse_batch(pool.kernel, window[best], costs, pending, count)


def _certain_or_familiar(model: Model, window: Rows) -> Floats:
    """The best class's lead, plus the similarity to the nearest labelled document."""
    if not len(model.rows):
        return np.zeros(len(window))
    if (costs := model.costs.get(key := window.tobytes())) is None:
        gram = model.pool.gram(model.rows, window)
        model.costs.clear()
        costs = model.costs[key] = _NOVELTY * gram.max(axis=0) + model.leads(gram, window)
    return costs


def _window(order: Rows, is_open: Flags, labels: int, count: int) -> Rows:
    """The documents to score. Closed ones stay in, so that the kernel matrix seldom changes."""
    start = labels // _LABELS_A_STEP * _STEP
    window = order[np.sort((start + np.arange(min(_WINDOW, len(order)))) % len(order))]
    if np.count_nonzero(is_open[window]) < max(count, _CONTENDERS):
        return order[is_open[order]][: max(count, _WINDOW)]
    return window
