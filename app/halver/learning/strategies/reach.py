"""Reach: of the documents near the boundary, ask about the one that says most about the others.

Simple may spend a label on an oddity. Here the kernel is read as the covariance of the scores,
the labels so far are conditioned on, and the best query is the one whose answer would remove
the most variance from the scores that are still in doubt.
"""

from dataclasses import dataclass

import numpy as np

from halver.learning.arrays import Rows
from halver.learning.model import Model
from halver.learning.strategies.base import Strategy, smallest

_NOISE = 0.1
_DOUBT_WIDTH = 0.15


@dataclass(frozen=True)
class Reach(Strategy):
    contenders: int = 100
    audience: int = 300
    """How many of the documents nearest the boundary an answer's effect is summed over."""
    over_at_labels: int = 200
    """From here on Simple takes over, since the cost of a pick grows with the labels."""

    def rank(self, model: Model, candidates: Rows, count: int) -> Rows:
        svm = model.svm
        if svm.gram is None or len(model.training) >= self.over_at_labels:
            return super().rank(model, candidates, count)
        distances = self.costs(model, candidates)
        nearest = smallest(distances, max(count, self.audience))
        audience = candidates[nearest]
        contenders = audience[: max(count, self.contenders)]

        prior = svm.kernel.gram(audience, np.concatenate([contenders, svm.rows])) + svm.bias
        to_contenders, to_labelled = np.hsplit(prior, [len(contenders)])
        among_labelled = svm.gram + svm.bias + _NOISE * np.eye(len(svm.rows))
        explained = to_labelled @ np.linalg.solve(among_labelled, to_labelled[: len(contenders)].T)
        covariance = to_contenders - explained

        # Relative to the nearest document, so that some doubt is left when all scores are far out.
        squares = distances[nearest] ** 2
        doubt = np.exp((squares.min() - squares) / (2 * _DOUBT_WIDTH**2))
        removed = doubt @ covariance**2 / (covariance.diagonal() + _NOISE)
        return contenders[smallest(-removed * doubt[: len(contenders)], count)]
