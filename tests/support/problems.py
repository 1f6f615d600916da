"""Seeded random learning problems, and scikit-learn's solution of them."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from halver.learning.model import fit
from halver.learning.pool import Pool
from halver.learning.training_set import TrainingSet


def problem(seed, size=60, dimensions=12, noise=0.1):
    """Unit-length features and their true classes. Row 0 is positive and row 1 negative."""
    rng = np.random.default_rng(seed)
    features = rng.random((size, dimensions)) * (rng.random((size, dimensions)) < 0.4)
    features[np.arange(size), rng.integers(dimensions, size=size)] += rng.random(size)
    features = normalize(features)
    scores = features @ rng.normal(size=dimensions)
    truth = (scores > np.quantile(scores, 0.6)) ^ (rng.random(size) < noise)
    truth[:2] = True, False
    return csr_array(features), truth


def first_labels(truth, count):
    return {row: bool(truth[row]) for row in range(count)}


def fit_svm(kernel, labels, settings):
    return fit(TrainingSet.of(labels), Pool(kernel), settings).svm


def reference(features, labels, nu, class_weight=None):
    """scikit-learn's scores for the whole pool, and its ‖w‖² with the slack included."""
    rows, classes = list(labels), np.array(list(labels.values()))
    dense = features.toarray()
    model = LinearSVC(C=1 / (2 * nu), class_weight=class_weight, dual=False, tol=1e-12)
    scores = model.fit(dense[rows], classes).decision_function(dense)
    slack = np.maximum(0, 1 - np.where(classes, 1, -1) * scores[rows])
    return scores, (model.coef_**2).sum() + model.intercept_[0] ** 2 + slack @ slack / nu
