from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import entropy
from sklearn.linear_model import Perceptron
from sklearn.naive_bayes import MultinomialNB

from halver.errors import UserError
from halver.learning.corpus import text_kernel
from halver.learning.goals import GOALS
from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies import STRATEGIES
from halver.simulation import Plan, simulate
from halver.simulation.methods import method_named
from halver.simulation.methods.bayes_committee import disagreement, log_density
from halver.simulation.methods.perceptron import passes
from tests.simulation.stories import DOCUMENTS, IS_OIL, TOPICS, drawn
from tests.support.problems import problem


def taught(name, run, count=2):
    student = method_named(name).start(run)
    student.teach([Label(row, bool(run.truth[row])) for row in range(count)])
    return student


@pytest.mark.parametrize("name", STRATEGIES)
def test_simulation_asks_and_scores_as_the_servers_learner_does(name):
    run = drawn()
    student, learner = taught(name, run, 8), Learner(run.pool(1), GOALS["classify"].settings)
    learner.teach(Label(row, bool(run.truth[row])) for row in range(8))
    assert list(student.choose(3)) == list(learner.choose(STRATEGIES[name].strategy, 3))
    assert student.scores()[run.rows] == pytest.approx(learner.svm.scores)


@pytest.mark.parametrize(("opening", "start"), [("ratio", 2), ("maxmin", 2), ("maxmin", 100)])
def test_hybrid_opens_as_its_name_says(opening, start):
    run = drawn(test_share=0)
    student = taught(f"hybrid-{opening}-3", run, start)
    for expected in [opening] * 3 + ["simple"] * 3:
        batch = student.choose(10).tolist()
        assert batch == student.learner.choose(STRATEGIES[expected].strategy, 10).tolist()
        student.teach([Label(batch[0], bool(run.truth[batch[0]]), queried=True)])


def test_balanced_random_evens_out_the_classes():
    run = drawn()
    asked = [*range(10), *taught("balanced-random", run, 10).choose(20)]
    assert run.truth[:10].sum() < 5
    assert run.truth[asked].sum() == 15


def test_naive_bayes_scores_are_scikit_learns():
    run = drawn()
    positives = run.truth[:30].sum()
    prior = np.array([31 - positives, positives + 1]) / 32
    model = MultinomialNB(class_prior=prior).fit(run.counts[run.rows[:30]], run.truth[:30])
    minus, plus = model.predict_log_proba(run.counts).T
    assert taught("bayes-committee", run, 30).scores() == pytest.approx(plus - minus)


def test_disagreement_is_the_mean_divergence_from_the_mean():
    beliefs = np.array([[0.1, 0.5, 1.0], [0.9, 0.5, 0.0], [0.4, 0.5, 1.0]])
    both = np.stack([beliefs, 1 - beliefs])
    expected = entropy(both, both.mean(axis=1, keepdims=True)).mean(axis=0)
    assert disagreement(beliefs) == pytest.approx(expected)


def test_density_follows_the_divergence_of_every_pair():
    counts = DOCUMENTS.counts[:30].toarray()
    counts = counts[:, counts.any(axis=0)]
    shares = counts / counts.sum(axis=1, keepdims=True)
    smoothed = (shares + counts.sum(axis=0) / counts.sum()) / 2
    expected = np.array([-3 * entropy(shares, own[None], axis=1).mean() for own in smoothed])
    found = log_density(csr_array(counts))
    assert found - found[0] == pytest.approx(expected - expected[0])


def test_winnow_doubles_or_halves_after_a_mistake_and_not_otherwise():
    run = drawn()
    student, row = taught("winnow-committee", run), run.rows[5]
    for _ in range(5):
        student.teach([Label(5, True)])
    settled = student.scores()[row]
    student.teach([Label(5, True)])
    assert student.scores()[row] == settled > 0
    student.teach([Label(5, False)])
    assert student.scores()[row] + 1 == pytest.approx((settled + 1) / 2)


def test_perceptron_is_scikit_learns():
    features, truth = problem(0)
    dense, signs = features.toarray(), np.where(truth, 1.0, -1.0)
    *_, weights = islice(passes(dense @ dense.T + 1, signs), 3)
    model = Perceptron(eta0=0.1, shuffle=False, max_iter=3, tol=None).fit(dense, signs)
    assert weights @ dense == pytest.approx(model.coef_[0])
    assert weights.sum() == pytest.approx(model.intercept_[0])


@pytest.mark.parametrize("name", ["best", "hybrid-simple-3", "simple+", "perceptron+tsvm"])
def test_unknown_name_is_refused_with_the_choices(name):
    with pytest.raises(UserError, match="choose from"):
        method_named(name)


@pytest.mark.parametrize("goal", GOALS)
def test_default_features_and_settings_are_the_servers_for_the_goal(goal):
    kernel, settings = text_kernel(DOCUMENTS.texts, goal)
    rows = np.arange(10)
    assert DOCUMENTS.kernel(goal=goal).gram(rows, rows) == pytest.approx(kernel.gram(rows, rows))
    assert taught("simple", drawn(goal=goal)).learner.settings == settings


@pytest.mark.parametrize("goal", GOALS)
def test_a_prompt_gives_the_prior_that_the_server_would(goal):
    run = drawn(goal=goal, test_share=0)
    prior = DOCUMENTS.corpus.prior(DOCUMENTS.texts[0], goal)
    kernel, settings = text_kernel(DOCUMENTS.texts, goal)
    run = replace(run.experiment, kernels={1: kernel}, prior=prior).draw(0)
    student = taught("simple", run, 8)
    learner = Learner(Pool(kernel), replace(settings, recentred=False), prior)
    learner.teach(Label(int(run.rows[row]), bool(run.truth[row])) for row in range(8))
    assert student.scores() == pytest.approx(learner.svm.scores, abs=1e-4)


def test_a_prompt_that_fits_the_positives_gives_a_head_start():
    plans = [
        Plan(["random"], "find-all", prompt, labels=3, runs=4, random_reach=1)
        for prompt in (TOPICS["oil"], TOPICS["ships"])
    ]
    curves = [simulate(DOCUMENTS, IS_OIL, plan, jobs=1).curves["random"] for plan in plans]
    assert curves[0].at("breakeven", 3).mean() > curves[1].at("breakeven", 3).mean()
