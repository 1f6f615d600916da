import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from halver.learning.goals import kernel_for
from halver.learning.learner import Pool
from halver.learning.many_classes import ManyClassLearner, learner, selection
from halver.learning.svm.binary import SvmSettings
from halver.learning.svm.kernels import LinearKernel


def groups(sizes, noise=0.25, seed=0):
    """A cloud of unit vectors for each size, and each vector's class."""
    rng = np.random.default_rng(seed)
    codes = np.repeat(np.arange(len(sizes)), sizes)
    vectors = np.eye(30)[codes] + noise * rng.normal(size=(len(codes), 30))
    return csr_array(normalize(vectors)), [f"class {code:02}" for code in codes]


def taught(kernel, truth, rows, askable=None):
    student = ManyClassLearner(Pool(kernel, askable), SvmSettings())
    for row in rows:
        student.teach(row, truth[row])
    return student


def answer(student, truth, times):
    for _ in range(times):
        (row,) = student.choose().tolist()
        student.teach(row, truth[row])


def test_there_is_no_model_until_two_classes_have_an_example(story_corpus):
    student = taught(kernel_for(story_corpus.features)[0], "aaaa", range(4))
    assert student.scores() is None
    assert student.linear_models() == {}
    student.teach(4, "b")
    assert student.scores().classes == ["a", "b"]
    student.forget(4)
    assert student.scores() is None


def test_scores_equal_scikit_learns_after_corrections():
    features, truth = groups([60] * 5, noise=0.5)
    student = taught(LinearKernel(features), truth, range(0, 300, 3))
    answer(student, truth, 15)
    student.teach(3, "class 04")
    student.teach(6, "a new class")
    student.forget(9)
    reference = LinearSVC(C=5, tol=1e-9, max_iter=10**5, dual=False)
    reference.fit(features[list(student.labels)], list(student.labels.values()))
    classes, values = student.scores()
    assert classes == reference.classes_.tolist()
    np.testing.assert_allclose(values, reference.decision_function(features), atol=1e-4)


def test_picks_depend_on_the_labels_and_not_on_the_way_there(monkeypatch):
    monkeypatch.setattr(selection, "_WINDOW", 300)
    monkeypatch.setattr(learner, "HELD_LABELS", 30)
    features, truth = groups([150] * 4)
    running = taught(LinearKernel(features), truth, [])
    for _ in range(5):
        answer(running, truth, 9)
        restarted = taught(LinearKernel(features), truth, running.labels)
        assert restarted.choose(3, pending=[5]).tolist() == running.choose(3, pending=[5]).tolist()


def test_rare_classes_get_found():
    features, truth = groups([400, 400, 400, 8, 8, 8], noise=0.12)
    student = taught(LinearKernel(features), truth, [])
    at_random = {truth[row] for row in student.choose(20, at_random=True)}
    answer(student, truth, 20)
    assert len(set(student.labels.values())) == 6 > len(at_random)


def test_the_window_reaches_a_class_at_the_far_end_of_a_large_pool(monkeypatch):
    monkeypatch.setattr(selection, "_WINDOW", 300)
    features, truth = groups([300, 300, 3], noise=0.1)
    student = taught(LinearKernel(features), truth, [])
    student.pool.order = np.append(student.pool.order[student.pool.order < 600], [600, 601, 602])
    answer(student, truth, 60)
    assert "class 02" in student.labels.values()


def test_people_at_once_get_documents_of_different_groups():
    features, truth = groups([40] * 8, noise=0.1)
    student = taught(LinearKernel(features), truth, [0, 40])
    pending = []
    for _ in range(6):
        pending += student.choose(pending=pending).tolist()
    assert len({truth[row] for row in pending}) == 6
    assert student.choose(6).tolist() == pending


@pytest.mark.parametrize("at_random", [False, True])
def test_only_open_documents_are_picked(at_random):
    features, truth = groups([4, 4, 4])
    student = taught(LinearKernel(features), truth, [0, 4], askable=np.arange(12) < 10)
    picks = student.choose(20, avoid={1, 2}, pending=[3], at_random=at_random)
    assert sorted(picks) == [5, 6, 7, 8, 9]
    assert not len(student.choose(avoid=range(12), at_random=at_random))


def test_ties_and_random_picks_follow_the_pools_order():
    student = taught(LinearKernel(csr_array(np.ones((20, 1)))), "ab", [0, 1])
    expected = [row for row in student.pool.order if row > 1][:4]
    assert student.choose(4).tolist() == expected
    assert student.choose(4, at_random=True).tolist() == expected


@pytest.mark.parametrize("held", [10, 1000])
@pytest.mark.parametrize("classes", [2, 4])
def test_models_rest_on_every_label_and_score_new_texts(
    story_corpus, stories, monkeypatch, held, classes
):
    kernel, _ = kernel_for(story_corpus.features)
    truth = [str(row % classes) for row in range(240)]
    exact = taught(kernel, truth, range(40)).scores()
    monkeypatch.setattr(learner, "HELD_LABELS", held)
    student = taught(kernel, truth, range(40))
    np.testing.assert_allclose(student.scores().values, exact.values, atol=0.01)
    fresh = story_corpus.featurizer.transform(stories[100:110])
    models = student.linear_models()
    values = np.column_stack([models[name].scores(fresh) for name in exact.classes])
    np.testing.assert_allclose(values, exact.values[100:110], atol=0.01)


def test_past_the_limit_picks_keep_rare_classes_and_scores_keep_everything(monkeypatch):
    features, truth = groups([2, 50, 50])
    exact = taught(LinearKernel(features), truth, range(90)).scores()
    monkeypatch.setattr(learner, "HELD_LABELS", 8)
    student = taught(LinearKernel(features), truth, range(90))
    assert student.fitted.rows.tolist() == [0, 1, 49, 50, 51, 87, 88, 89]
    assert student.choose()[0] >= 90
    np.testing.assert_allclose(student.scores().values, exact.values, atol=1e-8)
