import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import hypergeom

from halver.learning.estimates.audit import design, planning
from halver.learning.estimates.audit.calibration import calibrate
from halver.learning.estimates.audit.estimates import Sample, figures, share


def pool(size=5000, positives=0.03, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.random(size) < positives
    return rng.normal(np.where(truth, 0.4, -0.9), 0.35), truth


def drawn(planned, seed=0, unanswered=0):
    rows = planned.draw(np.random.default_rng(seed))
    return Sample(planned.strata, rows, np.arange(len(rows)) >= unanswered)


def true_figures(predicted, truth):
    hits = (predicted & truth).sum()
    f1 = 2 * hits / (predicted.sum() + truth.sum())
    return hits / predicted.sum(), hits / truth.sum(), f1, truth.mean()


@pytest.mark.parametrize("size", [30, 31, 100, 999, 1000, 5000])
@pytest.mark.parametrize("threshold", [-9, 0, 0.9, 9])
def test_a_design_draws_as_many_as_asked_and_from_every_stratum(size, threshold):
    scores, _ = pool(1000)
    classes = np.random.default_rng(0).geometric(0.1, 1000)
    for planned in (design.by_score(scores, threshold, size), design.by_class(classes, size)):
        sample = drawn(planned)
        assert len(set(sample.rows)) == len(sample.rows) == min(size, 1000)
        assert sample.weights.sum() == pytest.approx(1000)


@pytest.mark.parametrize("found", [0, 1, 20, 50])
def test_in_one_stratum_the_interval_is_the_exact_hypergeometric_one(found):
    sample = Sample(np.zeros(400, dtype=np.intp), np.arange(50), np.ones(50, dtype=bool))
    totals = np.arange(401)
    tails = hypergeom.cdf(found, 400, totals, 50), hypergeom.sf(found - 1, 400, totals, 50)
    allowed = totals[np.minimum(*tails) > 0.025]
    interval = share(sample, np.arange(50) < found)
    assert interval == pytest.approx((found / 50, allowed[0] / 400, allowed[-1] / 400), abs=0.006)


@pytest.mark.parametrize("threshold", [0, -0.3])
def test_the_intervals_hold_the_truth_at_the_audited_threshold_and_at_another(threshold):
    scores, truth = pool()
    planned, predicted = design.by_score(scores, 0, 300), scores > threshold
    true, held = true_figures(predicted, truth), []
    for seed in range(40):
        sample = drawn(planned, seed)
        found = figures(sample, predicted, truth[sample.rows])
        held.append([f.low <= t <= f.high for f, t in zip(found, true, strict=True)])
    assert np.mean(held, axis=0).min() >= 0.9


def test_an_audit_of_everything_is_exact_and_labelled_rows_enter_only_the_share():
    scores, truth = pool(300, 0.2)
    sample = drawn(design.by_score(scores, 0, 300))
    found = figures(sample, scores > 0, truth[sample.rows], known=(90, 100))
    true = [*true_figures(scores > 0, truth)[:3], (truth.sum() + 90) / 400]
    assert np.array(found) == pytest.approx(np.column_stack([true] * 3))


def test_missing_answers_give_no_single_figure_and_allow_for_any_answer():
    scores, truth = pool(positives=0.3)
    planned = design.by_score(scores, 0, 300)
    whole, partial = drawn(planned), drawn(planned, unanswered=20)
    wide = figures(partial, scores > 0, truth[whole.rows])
    assert [interval.value for interval in wide] == [None] * 4
    for guess in (True, False):
        narrow = figures(whole, scores > 0, np.where(partial.answered, truth[whole.rows], guess))
        for outer, inner in zip(wide, narrow, strict=True):
            assert outer.low - 0.005 <= inner.low < inner.high <= outer.high + 0.005


def test_a_model_that_calls_nothing_positive_has_no_precision():
    scores, truth = pool()
    sample = drawn(design.by_score(scores, 9, 200))
    found = figures(sample, scores > 9, truth[sample.rows])
    assert (found.precision, found.recall.value) == ((None, 0, 1), 0)


def test_the_plan_comes_close_to_what_such_a_model_gets():
    scores, truth = pool()
    sample = drawn(design.by_score(scores, 0, 400))
    recall = figures(sample, scores > 0, truth[sample.rows]).recall
    small, planned = (planning.margins_by_score(scores, 0, size) for size in (100, 400))
    assert planned["recall"] == pytest.approx((recall.high - recall.low) / 2, abs=0.05)
    assert small["precision"] > planned["precision"]


def test_calibration_finds_the_curve_from_a_weighted_sample():
    scores, _ = pool(20_000)
    truth = np.random.default_rng(1).random(len(scores)) < expit(4 * scores + 0.5)
    sample = drawn(design.by_score(scores, 0, 4000))
    curve = calibrate(scores[sample.rows], truth[sample.rows], sample.weights)
    assert curve == pytest.approx((4, 0.5), abs=0.4)
    assert calibrate(scores[:100], np.arange(100) < 3, np.ones(100)) is None
