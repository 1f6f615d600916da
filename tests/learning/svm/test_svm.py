from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from halver.learning.corpus import text_kernel
from halver.learning.goals import GOALS
from halver.learning.model import EXACT_LABELS, fit
from halver.learning.pool import Pool
from halver.learning.svm.binary import SvmSettings
from halver.learning.svm.dual import FitError
from halver.learning.svm.kernels import LinearKernel
from halver.learning.training_set import TrainingSet
from tests.support.corpus import is_oil, stories
from tests.support.problems import first_labels, fit_svm, problem, reference


@pytest.mark.parametrize("nu", [0.01, 0.1, 1])
@pytest.mark.parametrize("seed", range(8))
def test_solution_is_scikit_learns(seed, nu):
    features, truth = problem(seed)
    labels = first_labels(truth, 5 + 6 * seed)
    svm = fit_svm(LinearKernel(features), labels, SvmSettings(nu))
    scores, squared_norm = reference(features, labels, nu)
    assert svm.scores == pytest.approx(scores, abs=1e-4)
    assert svm.margin == pytest.approx(squared_norm**-0.5, rel=1e-6)


def test_balanced_classes_are_scikit_learns():
    features, truth = problem(0)
    labels = first_labels(truth, 31)
    svm = fit_svm(LinearKernel(features), labels, SvmSettings(balanced=True))
    assert svm.scores == pytest.approx(reference(features, labels, 0.1, "balanced")[0], abs=1e-4)


def test_solver_for_many_labels_takes_over_with_the_same_solution():
    features, truth = problem(1, size=EXACT_LABELS + 50, dimensions=200)
    pool, model = Pool(LinearKernel(features)), None
    for count in (EXACT_LABELS, EXACT_LABELS + 1, EXACT_LABELS + 30, EXACT_LABELS - 1):
        labels = first_labels(truth, count)
        model = fit(TrainingSet.of(labels), pool, SvmSettings(), model)
        assert model.svm.scores == pytest.approx(reference(features, labels, 0.1)[0], abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_an_update_equals_a_fresh_fit(seed):
    features, truth = problem(seed)
    kernel, rng = LinearKernel(features), np.random.default_rng(seed)
    labels, model = first_labels(truth, 2), None
    for row in rng.integers(2, 40, size=80).tolist():
        if row in labels and rng.random() < 0.5:
            del labels[row]
        else:
            labels[row] = bool(rng.random() < 0.5)
        model = fit(TrainingSet.of(labels), Pool(kernel), SvmSettings(), model)
        fresh = fit_svm(kernel, labels, SvmSettings())
        assert model.svm.scores == pytest.approx(fresh.scores, abs=1e-9)


def test_contradictory_labels_meet_at_the_boundary():
    svm = fit_svm(LinearKernel(csr_array(np.ones((2, 1)))), {0: True, 1: False}, SvmSettings())
    assert svm.scores == pytest.approx([0, 0], abs=1e-9)
    assert svm.margin == pytest.approx(20**-0.5)


def test_broken_features_are_an_error_and_not_a_model():
    kernel = LinearKernel(csr_array(np.array([[np.nan], [1.0]])))
    with pytest.raises(FitError):
        fit_svm(kernel, {0: True, 1: False}, SvmSettings())


def test_weighted_positives_match_scikit_learns_class_weights():
    features, truth = problem(0)
    labels = first_labels(truth, 30)
    share = truth[:30].mean()
    weights = {True: 0.9 / share, False: 0.1 / (1 - share)}
    expected, _ = reference(features, labels, 2, weights)
    settings = SvmSettings(nu=2, balanced=True, positive_weight=9)
    assert fit_svm(LinearKernel(features), labels, settings).scores == pytest.approx(
        expected, abs=1e-5
    )


@pytest.mark.parametrize("goal", GOALS)
def test_both_solvers_agree_on_the_products_features_with_noisy_labels(goal, monkeypatch):
    kernel, settings = text_kernel(stories(300), goal)
    noise = np.random.default_rng(0).random(250) < 0.15
    labels = {row: is_oil(row) != flipped for row, flipped in enumerate(noise.tolist())}
    exact = fit_svm(kernel, labels, settings)
    monkeypatch.setattr("halver.learning.model.EXACT_LABELS", 0)
    assert fit_svm(kernel, labels, settings).scores == pytest.approx(exact.scores, abs=1e-3)


def test_find_all_calls_the_positives_positive_and_not_everything():
    kernel, settings = text_kernel(stories(200), "find-all")
    labels = {row: is_oil(row) for row in range(40)}
    scores, plain = (
        fit_svm(kernel, labels, replace(settings, recentred=on)).scores for on in (True, False)
    )
    assert np.mean((scores > 0) == [is_oil(row) for row in range(200)]) > 0.9
    assert np.ptp(scores - plain) < 1e-9
