import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies.reach import Reach
from halver.learning.strategies.simple import Simple
from halver.learning.svm.kernels import LinearKernel
from tests.support.problems import problem


def started(features, labels):
    learner = Learner(Pool(LinearKernel(csr_array(features))))
    learner.teach(Label(row, bool(positive)) for row, positive in enumerate(labels))
    return learner


def test_it_prefers_a_crowd_near_the_boundary_to_a_loner_on_it():
    plus, minus, loner, crowd = np.eye(4)
    features = normalize([plus, minus, loner, *[crowd + 0.05 * plus] * 10])
    learner = started(features, [True, False])
    assert learner.choose(Simple())[0] == 2
    assert learner.choose(Reach())[0] > 2


def test_it_passes_over_a_crowd_that_the_model_is_sure_of():
    plus, minus, loner, crowd = np.eye(4)
    features = normalize([plus, minus, loner, *[crowd + 2 * plus] * 10])
    assert started(features, [True, False]).choose(Reach())[0] == 2


def test_with_many_labels_it_is_simple():
    features, truth = problem(0, size=400)
    learner = started(features, truth[:20])
    nearest = list(learner.choose(Simple(), 5))
    assert list(learner.choose(Reach(over_at_labels=20), 5)) == nearest
    assert list(learner.choose(Reach(over_at_labels=21), 5)) != nearest


def test_a_batch_may_be_larger_than_the_audience():
    features, truth = problem(0, size=400)
    assert len(set(started(features, truth[:4]).choose(Reach(), 350))) == 350
