import numpy as np
import pytest

from halver.learning.corpus import text_kernel
from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies import STRATEGIES
from halver.learning.strategies.hybrid import Hybrid
from halver.learning.strategies.random_order import Random
from halver.learning.strategies.simple import Simple
from halver.learning.svm.kernels import LinearKernel
from tests.support.problems import problem


def started(seed=0, labels=2, size=60):
    features, truth = problem(seed, size)
    learner = Learner(Pool(LinearKernel(features)))
    learner.teach(Label(row, bool(truth[row])) for row in range(labels))
    return learner, truth


def ask(learner, strategy, truth):
    row = int(learner.choose(strategy)[0])
    learner.teach([Label(row, bool(truth[row]), queried=True)])
    return row


def test_simple_asks_nearest_the_boundary():
    learner, _ = started(labels=10)
    assert list(learner.choose(Simple(), 3)) == list(
        10 + np.argsort(abs(learner.svm.scores[10:]))[:3]
    )


@pytest.mark.parametrize(("given", "opening"), [(2, 10), (30, 10), (96, 4), (100, 0)])
def test_hybrid_opens_for_ten_queries_or_until_a_hundred_labels(given, opening):
    learner, truth = started(labels=given, size=400)
    hybrid = Hybrid(opening=Random())
    for query in range(13):
        expected = learner.choose(Random() if query < opening else Simple())[0]
        assert ask(learner, hybrid, truth) == expected


def test_queries_count_from_the_first_pair():
    features, _ = problem(0, 400)
    learner = Learner(Pool(LinearKernel(features)))
    learner.teach(Label(row, row == 30, queried=True) for row in range(40))
    assert learner.choose(Hybrid(opening=Random())) == learner.choose(Random())
    learner.teach([Label(40, False, queried=True)])
    assert learner.choose(Hybrid(opening=Random())) == learner.choose(Simple())


def test_before_a_pair_the_documents_are_varied():
    texts = [f"oil price barrel w{n}" for n in range(80)] + [f"wheat crop w{n}" for n in range(20)]
    learner = Learner(Pool(text_kernel(texts)[0]))
    learner.teach([Label(0, False)])
    assert learner.svm is None
    assert learner.choose(Simple())[0] >= 80


def test_unaskable_and_avoided_documents_are_never_chosen():
    features, truth = problem(0, size=6)
    learner = Learner(Pool(LinearKernel(features), askable=np.arange(6) != 2))
    for row in (0, 1):
        learner.teach([Label(row, bool(truth[row]))])
        assert set(learner.choose(Hybrid(), 10, avoid=[3])) == {1, 4, 5} - {row}


def test_forgetting_the_only_positive_leaves_no_model():
    learner, _ = started()
    assert learner.svm is not None
    learner.forget(0)
    assert learner.svm is None


def test_what_ratio_remembers_between_picks_changes_no_pick():
    learner, truth = started(labels=6)
    ratio = STRATEGIES["ratio"].strategy
    for turn in range(8):
        afresh = Learner(Pool(learner.pool.kernel))
        afresh.teach(Label(*label) for label in learner.labels.items())
        assert ask(learner, ratio, truth) == afresh.choose(ratio)[0]
        if turn % 3 == 0:
            learner.forget(2 + turn // 3)
