import numpy as np
import pytest

from halver.learning.model import fit
from halver.learning.pool import Pool
from halver.learning.strategies import margins
from halver.learning.strategies.margins import MaxMin, Ratio
from halver.learning.svm.binary import SvmSettings
from halver.learning.svm.kernels import LinearKernel
from halver.learning.svm.lookahead import Lookahead
from halver.learning.training_set import TrainingSet
from tests.support.problems import first_labels, problem, reference


def situation(seed, count, nu):
    features, truth = problem(seed, size=count + 25)
    labels = first_labels(truth, count)
    model = fit(TrainingSet.of(labels), Pool(LinearKernel(features)), SvmSettings(nu))
    return features, labels, model, np.arange(count, count + 25)


def refits(features, labels, rows, nu, positive):
    return np.array([reference(features, {**labels, row: positive}, nu)[1] for row in rows])


@pytest.mark.parametrize("nu", [0.01, 0.1])
@pytest.mark.parametrize(("seed", "count"), list(enumerate([2, 3, 6, 12, 25, 40, 70])))
def test_ratio_and_maxmin_rank_as_brute_force_refits_do(seed, count, nu):
    features, labels, model, candidates = situation(seed, count, nu)
    plus, minus = (refits(features, labels, candidates, nu, y) ** -0.5 for y in (True, False))
    expected = {MaxMin: np.minimum(plus, minus), Ratio: np.minimum(plus / minus, minus / plus)}
    for strategy, scores in expected.items():
        chosen = strategy().query(model, candidates, count=5) - count
        assert scores[chosen] == pytest.approx(np.sort(scores)[::-1][:5], rel=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_bounds_enclose_the_refit(seed):
    features, labels, model, candidates = situation(seed, 5 + 9 * seed, 0.05)
    lookahead = Lookahead(model.svm, candidates, model.pool.gram(candidates, model.rows))
    for sign in (1, -1):
        true, bounds = (
            refits(features, labels, candidates, 0.05, sign > 0),
            lookahead.bounds(sign),
        )
        assert [lookahead.exact(index, sign) for index in range(25)] == pytest.approx(true)
        assert (bounds.low <= true * (1 + 1e-7)).all()
        assert (bounds.high >= true * (1 - 1e-7)).all()


def test_past_the_limit_only_candidates_nearest_the_boundary_compete(monkeypatch):
    _, _, model, candidates = situation(0, 12, 0.1)
    monkeypatch.setattr(margins, "candidate_limit", lambda labels: 6)
    nearest = candidates[np.argsort(np.abs(model.svm.scores[candidates]))[:6]]
    ranking = MaxMin(whole_pool=True).rank(model, candidates, 25)
    assert len(ranking) == 25
    assert list(MaxMin().rank(model, candidates, 6)) == [row for row in ranking if row in nearest]
