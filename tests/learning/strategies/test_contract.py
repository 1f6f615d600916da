"""What every strategy of the server must do. A new one is covered by its registry line."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from halver.learning.goals import kernel_for
from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies import STRATEGIES, strategy_for
from halver.learning.svm.kernels import LinearKernel

pytestmark = [
    pytest.mark.parametrize("name", STRATEGIES),
    pytest.mark.parametrize("classes", [2, 4]),
]


@pytest.fixture
def strategy(name, classes):
    return strategy_for(name, many_classes=classes > 2)


@pytest.fixture
def taught(story_corpus, classes):
    def taught(count, askable=None):
        learner = Learner(Pool(kernel_for(story_corpus.features)[0], askable))
        learner.teach(Label(row, row % classes) for row in range(count))
        return learner

    return taught


@pytest.mark.parametrize("labels", [0, 1, 8])
@pytest.mark.parametrize("pending", [[], [20, 21]])
def test_it_gives_each_open_document_once_and_no_other(strategy, taught, labels, pending):
    learner = taught(labels, askable=np.arange(240) < 30)
    picks = learner.choose(strategy, 99, avoid={10, 11}, pending=pending).tolist()
    assert sorted(picks) == sorted(set(range(labels, 30)) - {10, 11, *pending})
    assert not len(learner.choose(strategy, avoid=range(30), pending=pending))


@pytest.mark.parametrize("pending", [[], [20, 21]])
def test_a_batch_begins_with_the_single_pick(strategy, taught, pending):
    batch = taught(8).choose(strategy, 4, pending=pending)
    assert len(batch) == 4
    assert batch[:1].tolist() == taught(8).choose(strategy, pending=pending).tolist()


def test_a_query_changes_neither_the_model_nor_the_candidates(strategy, taught):
    model, candidates = taught(8).model, np.arange(8, 240)
    scores, first = model.svm.scores.copy(), strategy.query(model, candidates, [3], 3)
    assert strategy.query(model, candidates, [3], 3).tolist() == first.tolist()
    assert candidates.tolist() == list(range(8, 240))
    assert model.svm.scores.tolist() == scores.tolist()


def test_ties_fall_in_the_pools_order(strategy, classes):
    learner = Learner(Pool(LinearKernel(csr_array(np.eye(20)))))
    learner.teach(Label(row, row) for row in range(classes))
    expected = [row for row in learner.pool.order if row >= classes][:4]
    assert learner.choose(strategy, 4).tolist() == expected
