import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from halver.learning.goals import kernel_for
from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies import MANY_CLASS_STRATEGY as STRATEGY
from halver.learning.strategies import density
from halver.learning.strategies.random_order import Random
from halver.learning.strategies.simple import Simple
from halver.learning.svm.kernels import LinearKernel
from halver.learning.training_set import TrainingSet
from tests.support.limits import limit_exact_labels


def groups(sizes, noise=0.25, seed=0):
    """A cloud of unit vectors for each size, and each vector's class."""
    rng = np.random.default_rng(seed)
    codes = np.repeat(np.arange(len(sizes)), sizes)
    vectors = np.eye(30)[codes] + noise * rng.normal(size=(len(codes), 30))
    return csr_array(normalize(vectors)), codes.tolist()


def taught(kernel, truth, rows):
    learner = Learner(Pool(kernel))
    learner.teach(Label(row, truth[row]) for row in rows)
    return learner


def answer(learner, truth, times):
    for _ in range(times):
        (row,) = learner.choose(STRATEGY).tolist()
        learner.teach([Label(row, truth[row])])


def scores(learner):
    return np.column_stack([svm.scores for svm in learner.model.svms.values()])


def test_there_is_no_svm_until_two_classes_have_an_example(story_corpus):
    learner = taught(kernel_for(story_corpus.features)[0], [7] * 4, range(4))
    assert learner.model.svms == {}
    learner.teach([Label(4, 2)])
    assert list(learner.model.svms) == [2, 7]
    learner.forget(4)
    assert learner.model.svms == {}


def test_a_strategy_for_two_classes_refuses_three():
    features, truth = groups([2, 2, 2])
    with pytest.raises(ValueError, match="two classes"):
        taught(LinearKernel(features), truth, [0, 2, 4]).choose(Simple())


def test_scores_equal_scikit_learns_after_corrections():
    features, truth = groups([60] * 5, noise=0.5)
    learner = taught(LinearKernel(features), truth, range(0, 300, 3))
    answer(learner, truth, 15)
    learner.teach([Label(3, 4), Label(6, 12)])
    learner.forget(9)
    reference = LinearSVC(C=5, tol=1e-9, max_iter=10**5, dual=False)
    reference.fit(features[list(learner.labels)], list(learner.labels.values()))
    assert list(learner.model.svms) == reference.classes_.tolist()
    np.testing.assert_allclose(scores(learner), reference.decision_function(features), atol=1e-4)


def test_picks_depend_on_the_labels_and_not_on_the_way_there(monkeypatch):
    monkeypatch.setattr(density, "_WINDOW", 300)
    limit_exact_labels(monkeypatch, 30)
    features, truth = groups([150] * 4)
    running = taught(LinearKernel(features), truth, [])
    for _ in range(5):
        answer(running, truth, 9)
        restarted = taught(LinearKernel(features), truth, running.labels)
        first, second = (each.choose(STRATEGY, 3, pending=[5]) for each in (restarted, running))
        assert first.tolist() == second.tolist()


def test_rare_classes_get_found():
    features, truth = groups([400, 400, 400, 8, 8, 8], noise=0.12)
    learner = taught(LinearKernel(features), truth, [])
    at_random = {truth[row] for row in learner.choose(Random(), 20)}
    answer(learner, truth, 20)
    assert len(set(learner.labels.values())) == 6 > len(at_random)


def test_the_window_reaches_a_class_at_the_far_end_of_a_large_pool(monkeypatch):
    monkeypatch.setattr(density, "_WINDOW", 300)
    features, truth = groups([300, 300, 3], noise=0.1)
    learner = taught(LinearKernel(features), truth, [])
    learner.pool.order = np.append(learner.pool.order[learner.pool.order < 600], [600, 601, 602])
    answer(learner, truth, 60)
    assert 2 in learner.labels.values()


def test_people_at_once_get_documents_of_different_groups():
    features, truth = groups([40] * 8, noise=0.1)
    learner = taught(LinearKernel(features), truth, [0, 40])
    pending = []
    for _ in range(6):
        pending += learner.choose(STRATEGY, pending=pending).tolist()
    assert len({truth[row] for row in pending}) == 6
    assert learner.choose(STRATEGY, 6).tolist() == pending


@pytest.mark.parametrize("limit", [10, 1000])
@pytest.mark.parametrize("classes", [2, 4])
def test_models_rest_on_every_label_and_score_new_texts(
    story_corpus, stories, monkeypatch, limit, classes
):
    kernel, _ = kernel_for(story_corpus.features)
    truth = [row % classes for row in range(240)]
    exact = scores(taught(kernel, truth, range(40)))
    limit_exact_labels(monkeypatch, limit)
    learner = taught(kernel, truth, range(40))
    np.testing.assert_allclose(scores(learner), exact, atol=0.01)
    np.testing.assert_allclose(learner.model.best_classes()[1], exact.max(axis=1), atol=0.01)
    fresh = story_corpus.featurizer.transform(stories[100:110])
    values = np.column_stack([svm.linear().scores(fresh) for svm in learner.model.svms.values()])
    np.testing.assert_allclose(values, exact[100:110], atol=0.01)


def test_the_latest_labels_of_each_class_keep_a_rare_class_whole():
    training = TrainingSet.of(dict(enumerate(groups([2, 50, 38])[1])))
    assert training.latest_of_each_class(8).tolist() == [0, 1, 49, 50, 51, 87, 88, 89]
