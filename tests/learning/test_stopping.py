from itertools import product

import numpy as np
import pytest
from scipy.stats import combine_pvalues, hypergeom
from sklearn.metrics import cohen_kappa_score

from benchmarks.estimates.batches import review
from benchmarks.estimates.many_matches import stops_too_early
from halver.learning.stopping import settling
from halver.learning.stopping.recall import TRUSTS, Screening, recall_test


def adjusted(p_value, missed):
    return min(1, p_value / (1 - p_value ** (1 / missed)))


def read(answers, count, **changes):
    seen = answers[:count]
    return Screening.in_one_batch(seen, int(seen.sum()), len(answers) - count, **changes)


def well_ranked(matches=60, size=1000):
    return np.arange(size) < matches


def first_stop(answers, **settings):
    counts = range(1, len(answers) + 1)
    return next(n for n in counts if recall_test(read(answers, n), **settings).may_stop)


@pytest.mark.parametrize("count", [150, 300, 380])
def test_without_credit_it_is_the_hypergeometric_test_at_its_best_stretch(count):
    answers = np.random.default_rng(0).random(400) < 0.3 * np.exp(-np.arange(400) / 35)
    found = answers[:count].sum()
    assert 0 < found <= 12
    total = int(found / 0.8) + 1
    expected = min(
        hypergeom.cdf(answers[s:count].sum(), 400 - s, total - answers[:s].sum(), count - s)
        for s in range(count)
    )
    assert recall_test(read(answers, count), 0.8, "cautious").p_value == pytest.approx(
        adjusted(expected, total - found)
    )


def test_more_trust_and_a_lower_target_each_stop_sooner():
    cautious, standard, bold = (first_stop(well_ranked(), trust=trust) for trust in TRUSTS)
    assert 60 < bold < standard < cautious < 1000
    assert first_stop(well_ranked(), target=0.8) < cautious


def test_a_ranking_no_better_than_chance_earns_next_to_no_credit():
    answers = np.arange(2000) % 20 == 19
    assert first_stop(answers, trust="bold") > 0.99 * first_stop(answers)
    assert first_stop(well_ranked(), trust="bold") < 0.7 * first_stop(well_ranked())


def test_undecided_documents_count_as_missed_matches():
    chances = [recall_test(read(well_ranked(), 700, undecided=n)).p_value for n in range(5)]
    assert chances == sorted(set(chances))
    assert chances[-1] == 1


def test_matches_found_outside_the_sequence_prove_nothing_about_the_unread():
    assert not recall_test(
        Screening.in_one_batch(np.zeros(0, dtype=bool), found=500, unread=1000)
    ).may_stop
    assert recall_test(
        Screening.in_one_batch(np.zeros(0, dtype=bool), found=500, unread=20)
    ).may_stop


def test_nobody_is_told_to_stop_before_a_first_match():
    assert not recall_test(read(np.zeros(1000, dtype=bool), 999)).may_stop


def fisher(p_values):
    return combine_pvalues(p_values).pvalue


def without_matches(read, unread, found):
    batches = np.repeat(np.arange(len(read)), read)
    return Screening(np.zeros(len(batches), dtype=bool), batches, np.array(unread), found)


@pytest.mark.parametrize(
    ("read", "unread", "found"),
    [
        ([300, 40], [200, 60], 100),
        ([300, 2, 0], [200, 3, 2], 100),
        ([50, 90, 4], [60, 100, 1], 200),
        ([80, 0], [100, 0], 40),
    ],
)
def test_batches_get_the_split_of_missed_matches_that_is_hardest_to_detect(read, unread, found):
    missed = int(found / 0.95) + 1 - found
    splits = [s for s in product(range(missed + 1), repeat=len(read)) if sum(s) == missed]
    expected = max(
        fisher(
            [
                hypergeom.pmf(0, r + u, m, r)
                for r, u, m in zip(read, unread, s, strict=True)
                if m and r
            ]
        )
        for s in splits
        if all(m <= u if r else m == u for r, u, m in zip(read, unread, s, strict=True))
    )
    assert recall_test(without_matches(read, unread, found)).p_value == pytest.approx(
        adjusted(expected, missed)
    )


def test_the_coarse_grid_for_many_missed_matches_errs_a_little_and_on_the_safe_side():
    exact = max(
        fisher([hypergeom.pmf(0, 9450, first, 450), hypergeom.pmf(0, 7360, 211 - first, 360)])
        for first in range(1, 211)
    )
    exact = adjusted(exact, 211)
    assert (
        exact <= recall_test(without_matches([450, 360], [9000, 7000], 4000)).p_value < 1.5 * exact
    )


def test_a_batch_with_enough_evidence_is_named_while_another_lacks_it():
    assert recall_test(without_matches([300, 5], [200, 60], 100)).passed_batches == (0,)
    assert recall_test(without_matches([500, 150], [200, 60], 100)).may_stop
    both_pass = recall_test(without_matches([230, 7], [200, 2], 100))
    assert (both_pass.may_stop, both_pass.passed_batches) == (False, (0,))
    assert recall_test(without_matches([230, 1], [200, 3], 100)).passed_batches == (0,)


@pytest.mark.parametrize("batches", [1, 2, 5])
def test_in_random_order_it_stops_too_early_in_at_most_one_review_of_twenty(batches):
    rng = np.random.default_rng(0)
    early, unread = np.mean([review(80, 40, batches, rng) for _ in range(80)], axis=0)
    assert early <= 0.05
    assert unread > 0


@pytest.mark.parametrize("matches", [101, 401])
def test_many_matches_give_it_no_more_chances_to_stop_too_early(matches):
    rng = np.random.default_rng(0)
    assert np.mean([stops_too_early(matches, rng) for _ in range(150)]) <= 0.05


def test_kappa_is_that_of_scikit_learn():
    before, noise = np.random.default_rng(0).integers(4, size=(2, 300))
    after = np.where(np.arange(300) % 5, before, noise)
    assert settling.kappa(before, after) == pytest.approx(cohen_kappa_score(before, after))


def test_a_model_that_sees_one_class_has_not_settled():
    nothing = np.zeros(100, dtype=np.intp)
    assert not settling.has_settled([settling.kappa(nothing, nothing)] * 3)
    assert not settling.has_settled([1, 1])
    assert settling.has_settled([0.5, 0.98, 1, 1])
