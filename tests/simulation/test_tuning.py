import numpy as np
import pytest
from scipy.sparse import csr_array

from halver.learning.goals import GOALS
from halver.learning.learner import Label
from halver.learning.svm.binary import SvmSettings
from halver.learning.svm.kernels import LinearKernel
from halver.simulation.kernels import KERNELS, ShapedKernel
from halver.simulation.methods import method_named
from halver.simulation.tuning import ESTIMATES, cross_validation, default_c, leave_one_out, search
from tests.simulation.stories import drawn
from tests.support.problems import first_labels, fit_svm, problem


def left_out_one_by_one(kernel, labels, settings):
    rests = ({r: y for r, y in labels.items() if r != row} for row in labels)
    scores = [fit_svm(kernel, rest, settings).scores[row] for row, rest in enumerate(rests)]
    return np.where(list(labels.values()), scores, np.negative(scores))


def test_default_c_is_one_over_the_mean_squared_length():
    assert default_c(LinearKernel(csr_array([[1.0, 0], [0, 3.0]]))) == pytest.approx(1 / 5)


def test_fast_leave_one_out_is_exact_while_every_label_is_a_support_vector():
    features, truth = problem(0)
    kernel, labels, soft = LinearKernel(features), first_labels(truth, 30), SvmSettings(nu=10)
    assert leave_one_out(kernel, labels, soft) == pytest.approx(
        left_out_one_by_one(kernel, labels, soft)
    )


def test_fast_leave_one_out_is_close_otherwise():
    features, truth = problem(1, noise=0)
    kernel, labels, settings = LinearKernel(features), first_labels(truth, 60), SvmSettings(0.05)
    assert (fit_svm(kernel, labels, settings).alpha == 0).sum() > 10
    fast, slow = (way(kernel, labels, settings) for way in (leave_one_out, left_out_one_by_one))
    assert np.mean((fast > 0) == (slow > 0)) >= 0.95


def test_five_folds_of_five_labels_leave_one_out():
    features, _ = problem(0)
    kernel, labels = LinearKernel(features), dict(enumerate([True, False, True, False, False]))
    assert cross_validation(kernel, labels, SvmSettings()) == pytest.approx(
        left_out_one_by_one(kernel, labels, SvmSettings())
    )


@pytest.mark.parametrize("estimate", ESTIMATES.values())
def test_search_finds_the_degree_that_the_classes_need(estimate):
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 60)
    linear = LinearKernel(csr_array(np.column_stack([np.cos(angles), np.sin(angles)])))
    kernels = {
        degree: ShapedKernel(linear, KERNELS["polynomial"].shape, degree) for degree in (1, 2)
    }
    opposite_quarters = dict(enumerate((np.sin(2 * angles) > 0).tolist()))
    tuned = search(kernels, opposite_quarters, estimate)
    assert tuned.parameter == 2
    assert tuned.error < 0.1


def settings_after(count, **changes):
    run = drawn(**changes)
    student = method_named("random").start(run)
    student.teach([Label(row, bool(run.truth[row])) for row in range(count)])
    return run, student.learner


@pytest.mark.parametrize(
    ("c", "nu"), [(None, GOALS["classify"].settings.nu), (4, 0.125), ("auto", 0.5)]
)
def test_plans_c_and_class_weights_reach_the_svm(c, nu):
    _, learner = settings_after(2, c=c, balanced=True)
    assert learner.settings.nu == pytest.approx(nu)
    assert learner.settings.balanced


def test_hard_margin_leaves_no_label_inside_it():
    _, learner = settings_after(30, c="hard")
    assert (learner.svm.signs * learner.svm.scores[:30]).min() == pytest.approx(1, abs=0.01)


def test_simulation_goes_on_with_the_choice_of_its_latest_search():
    run, learner = settings_after(50, c="loo", kernel="rbf")
    kernels = {gamma: run.pool(gamma).kernel for gamma in run.plan.kernel_parameters}
    tuned = search(kernels, first_labels(run.truth, 40))
    assert learner.pool is run.pool(tuned.parameter)
    assert learner.settings.nu == pytest.approx(1 / (2 * tuned.c))
    assert len(learner.labels) == 50
