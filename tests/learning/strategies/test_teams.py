import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies import STRATEGIES
from halver.learning.svm.kernels import LinearKernel
from halver.learning.svm.prior import Prior

COPIES = 3
SIZE = 60 * COPIES


def learner_of_copies(labels=10, prior=None):
    """Rows 3n, 3n + 1 and 3n + 2 are the same document."""
    vectors = normalize(np.random.default_rng(0).normal(size=(SIZE // COPIES, 40)))
    features = np.repeat(vectors, COPIES, axis=0)
    learner = Learner(Pool(LinearKernel(csr_array(features))), prior=prior)
    learner.teach(Label(row, features[row, 0] > 0) for row in range(0, labels * COPIES, COPIES))
    return learner


def hand_out(learner, name, people):
    pending = []
    for _ in range(people):
        pending += learner.choose(STRATEGIES[name].strategy, 1, (), pending).tolist()
    return pending


@pytest.mark.parametrize("name", ["random", "likeliest"])
def test_orders_that_mean_something_are_kept(name):
    learner = learner_of_copies()
    assert hand_out(learner, name, 8) == learner.choose(STRATEGIES[name].strategy, 8).tolist()


@pytest.mark.parametrize("name", ["simple", "hybrid", "ratio", "maxmin"])
def test_people_get_different_documents_near_the_boundary(name):
    learner = learner_of_copies()
    assert len(set(learner.choose(STRATEGIES[name].strategy, 6) // COPIES)) == 2
    pending = hand_out(learner, name, 6)
    assert len({row // COPIES for row in pending}) == 6
    distances = np.abs(learner.svm.scores)
    assert distances[pending].max() < np.median(distances)


def test_before_a_model_picks_fit_the_description_and_differ():
    learner = learner_of_copies(0, Prior(np.repeat(np.linspace(1, 0, SIZE // COPIES), COPIES)))
    originals = {row // COPIES for row in hand_out(learner, "hybrid", 4)}
    assert len(originals) == 4
    assert max(originals) < 8


@pytest.mark.parametrize("name", ["ratio", "maxmin", "hybrid", "reach"])
def test_the_chosen_strategy_ranks_while_a_colleague_holds_a_document(name):
    features = np.zeros((81, 21))
    features[:80, :20] = normalize(np.random.default_rng(0).normal(size=(80, 20)))
    features[80, 20] = 1  # the colleague's, which is like no other
    learner, strategy = Learner(Pool(LinearKernel(csr_array(features)))), STRATEGIES[name].strategy
    learner.teach(Label(row, features[row, 0] > 0) for row in range(8))
    unlike_simple = 0
    for _ in range(10):
        (row,) = learner.choose(strategy, 1, (), [80])
        assert row == learner.choose(strategy, 1, [80])[0]
        unlike_simple += row != learner.choose(STRATEGIES["simple"].strategy, 1, [80])[0]
        learner.teach([Label(row, features[row, 0] > 0, queried=True)])
    assert unlike_simple
