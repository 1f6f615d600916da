"""Turns scores into probabilities, by a logistic curve fitted to an audit's answers."""

from typing import NamedTuple

from scipy.special import expit

from halver.learning.arrays import Flags, Floats

FEWEST_OF_EACH = 10
_FAINT_PENALTY = 100
"""Only keeps the curve finite where the scores part the answers perfectly."""


class Calibration(NamedTuple):
    slope: float
    intercept: float

    def probabilities(self, scores: Floats) -> Floats:
        found: Floats = expit(self.slope * scores + self.intercept)
        return found


def calibrate(scores: Floats, actual: Flags, weights: Floats) -> Calibration | None:
    """None with too few answers of either kind to place a curve."""
    from sklearn.linear_model import LogisticRegression  # slow to import

    if min(actual.sum(), (~actual).sum()) < FEWEST_OF_EACH:
        return None
    spread = float(scores.std()) or 1.0
    curve = LogisticRegression(C=_FAINT_PENALTY, tol=1e-8, max_iter=1000)
    curve.fit(scores[:, None] / spread, actual, sample_weight=weights / weights.mean())
    return Calibration(float(curve.coef_[0, 0]) / spread, float(curve.intercept_[0]))
