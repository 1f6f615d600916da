"""Crammer & Singer (2001): one problem, in which each example's class must beat every other."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from sklearn.svm import LinearSVC

from halver.learning.arrays import Floats
from halver.learning.model import Model
from halver.learning.pool import Pool
from halver.learning.svm.binary import SvmSettings
from halver.learning.training_set import TrainingSet


@dataclass(frozen=True, eq=False, kw_only=True)
class CrammerSingerModel(Model):
    weights: Floats
    """Labels × classes."""
    bias: float

    def class_scores(self, gram: Floats) -> Floats:
        return np.asarray((self.weights.T @ gram).T + self.bias * self.weights.sum(axis=0))


def fit_crammer_singer(
    training: TrainingSet, pool: Pool, settings: SvmSettings, warm_start: Model | None = None
) -> Model:
    """A hard margin in K + bias + νI, like the other methods, so that C means the same."""
    by_row = training[np.argsort(training.rows)]
    if len(training.classes) < 2:
        return Model(pool, training, by_row.rows)
    gram = pool.kernel.gram(by_row.rows, by_row.rows) + settings.bias
    # LIBLINEAR takes no kernel, but the lines of this factor have it as their dot products.
    factor = cholesky(gram + settings.nu * np.eye(len(gram)), lower=True)
    never_reached = len(factor) / settings.nu
    svm = LinearSVC(
        C=never_reached, multi_class="crammer_singer", fit_intercept=False, tol=0.02, random_state=0
    )
    with warnings.catch_warnings():
        # A run starts with about as many classes as labels, which scikit-learn finds odd.
        warnings.filterwarnings("ignore", "The number of unique classes")
        lines = svm.fit(factor, by_row.labels).coef_
    if len(lines) == 1:  # of two classes, scikit-learn keeps only the difference
        lines = np.vstack([-lines, lines]) / 2
    weights = solve_triangular(factor.T, lines.T)
    return CrammerSingerModel(pool, training, by_row.rows, weights=weights, bias=settings.bias)
