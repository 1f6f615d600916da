"""Looks for the first + and the first −, since there is no SVM without them."""

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.model import Model
from halver.learning.strategies.base import Strategy, smallest

_VARIETY_WINDOW = 16
_VARIETY_MEMORY = 200
_RELEVANT_WINDOW = 200
_REPULSION = 10
"""In standard deviations of the prior."""
_TRUSTED_MISSES = 10
_HINTED_TURNS = 3, 7, 12, 20, 40, 80


class ColdStart(Strategy):
    """A prior leads the way to the first +."""

    uses_model = False
    rank_cost = 1.0

    def rank(self, model: Model, candidates: Rows, count: int) -> Rows:
        labels = model.training.labels
        prior = described = model.training.priors.get(1)
        # Hints may be reversed, so they lead only now and then.
        turns = _HINTED_TURNS if described else (0, 1, *_HINTED_TURNS)
        if (hints := model.training.hints) and len(labels) in turns:
            prior = hints.by_class.get(1)
        # A prior that keeps missing gets only every other turn.
        is_trusted = len(labels) < _TRUSTED_MISSES or len(labels) % 2 == 1 or prior is not described
        if prior and is_trusted and not labels.any():
            window = candidates[smallest(-prior.scores[candidates], _RELEVANT_WINDOW + count)]
            costs = _REPULSION * prior.scores.std() * _familiarity(model, window)
            costs -= prior.scores[window]
        else:  # a small window, because the most unusual documents of a corpus are mostly junk
            window = np.roll(candidates, -_VARIETY_WINDOW * len(labels))[: _VARIETY_WINDOW * count]
            costs = _familiarity(model, window)
        return window[smallest(costs, count)]


def _familiarity(model: Model, rows: Rows) -> Floats:
    """The similarity to the nearest of the latest labelled documents."""
    if not len(seen := model.training.rows[-_VARIETY_MEMORY:]):
        return np.zeros(len(rows))
    return np.asarray(model.pool.kernel.gram(rows, seen).max(axis=1))
