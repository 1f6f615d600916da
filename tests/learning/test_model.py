from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from halver.learning.goals import kernel_for
from halver.learning.model import fit
from halver.learning.pool import Pool
from halver.learning.svm.binary import SvmSettings
from halver.learning.svm.kernels import LinearKernel
from halver.learning.svm.prior import Prior
from halver.learning.training_set import TrainingSet
from tests.support.problems import problem


def primal_scores(features, signs, weights, prior, nu=0.1):
    """The squared hinge on prior + w·x + b, minimised by a general solver."""
    points = np.column_stack([features.toarray(), np.ones(features.shape[0])])
    labelled = points[: len(signs)]

    def objective(w):
        slack = np.maximum(0, 1 - signs * (labelled @ w + prior[: len(signs)]))
        return w @ w + weights @ slack**2 / nu, 2 * w - 2 / nu * (
            weights * slack * signs
        ) @ labelled

    return prior + points @ minimize(objective, np.zeros(points.shape[1]), jac=True, tol=1e-10).x


@pytest.mark.parametrize("exact_labels", [10, 1000])
@pytest.mark.parametrize("classes", [2, 3])
def test_weights_and_priors_give_the_primal_solution(classes, exact_labels, monkeypatch):
    monkeypatch.setattr("halver.learning.model.EXACT_LABELS", exact_labels)
    features, rng = problem(0)[0], np.random.default_rng(0)
    labels, weights = rng.integers(classes, size=40), rng.uniform(0.2, 3, 40)
    prior, last = rng.normal(size=60), classes - 1
    training = TrainingSet(np.arange(40), labels, np.ones(40, bool), weights, {last: Prior(prior)})
    model = fit(training[rng.permutation(40)], Pool(LinearKernel(features)), SvmSettings())
    first_prior = -prior if classes == 2 else np.zeros(60)
    for label, its_prior in ((0, first_prior), (last, prior)):
        expected = primal_scores(features, np.where(labels == label, 1, -1), weights, its_prior)
        assert model.svms[label].scores == pytest.approx(expected, abs=1e-3)


def test_weights_count_with_many_labels_of_many_classes(story_corpus, monkeypatch):
    pool, settings = Pool(kernel_for(story_corpus.features)[0]), SvmSettings()
    training = TrainingSet.of({row: row % 3 for row in range(60)})
    training = replace(training, weights=np.linspace(0.1, 3, 60))
    exact = fit(training, pool, settings).svm.scores
    monkeypatch.setattr("halver.learning.model.EXACT_LABELS", 10)
    assert fit(training, pool, settings).svm.scores == pytest.approx(exact, abs=0.01)


def test_a_warm_start_is_left_as_it_was(story_corpus):
    pool, labels = Pool(kernel_for(story_corpus.features)[0]), {row: row % 4 for row in range(12)}
    first = fit(TrainingSet.of(labels), pool, SvmSettings())
    before = [(svm.alpha.tolist(), svm.gram.tolist()) for svm in first.svms.values()]
    later = fit(TrainingSet.of(labels | {3: 0, 20: 3}), pool, SvmSettings(), first)
    assert [(svm.alpha.tolist(), svm.gram.tolist()) for svm in first.svms.values()] == before
    assert later.svm.scores[20] > first.svm.scores[20] + 0.5
